#pragma once
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/short_decimal.hpp>
#include <factome/io/table_reader.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace factome::io {

/// Whether values read as 558 and 1.19 were written 558 and 1.190 for 1,190: whole numbers of three
/// digits beside fractions of three decimals at most, which are mostly small but never below 1.
template <std::floating_point Scalar>
[[nodiscard]] bool may_hide_thousands(std::span<const Scalar> values) {
  std::size_t hundreds = 0;
  std::size_t small_fractions = 0;
  std::size_t fractions = 0;
  for (const double value : values) {
    const bool whole = value == std::rint(value);
    if (value < 0 || value >= 1000 ||
        (!whole && (value < 1 || std::abs(1000 * value - std::rint(1000 * value)) > 0.05)))
      return false;
    hundreds += whole && value >= 100 ? 1 : 0;
    fractions += !whole && value >= 1 ? 1 : 0;
    small_fractions += !whole && value < 20 ? 1 : 0;
  }
  return 2 * small_fractions > fractions && 10 * hundreds >= values.size();
}

inline constexpr std::string_view hidden_thousands =
    "has whole numbers up to 999 beside numbers such as 1.234, whose mark may stand for thousands; "
    "write them without separators, or all with decimals";

/// Reads all the cells of `rest` if they are plain numbers, empty or NA. Anything else is left to
/// `NumberReader`.
template <std::floating_point Scalar>
[[nodiscard, gnu::flatten]] bool read_plain_numbers(std::string_view rest, char separator,
                                                    std::span<Scalar> values) {
  const char* at = rest.data();
  const char* const end = at + rest.size();
  for (Scalar& value : values) {
    double number = missing_value<>;
    if (const char* after =
            end - at > 9 ? detail::parse_short_decimal(at, separator, number) : nullptr) {
      at = after;
    } else if (end - at >= 2 && at[0] == 'N' && at[1] == 'A') {
      at += 2;
    } else if (separator == ' ' || (at != end && *at != separator)) {
      const auto parsed = fast_float::from_chars(at, end, number);
      if (parsed.ec != std::errc{} || !std::isfinite(number)) return false;
      at = parsed.ptr;
    }
    value = static_cast<Scalar>(number);
    if (at == end) return &value == &values.back();
    if (*at++ != separator) return false;
  }
  return at == end;
}

/// Reads the numeric cells of one table, with a decimal point or a decimal comma but never both.
class NumberReader {
 public:
  explicit NumberReader(const TableReader& table) : table_(table) {}

  /// NaN for a missing value.
  double read(std::string_view cell, Index column) {
    std::optional<double> value = parse_number(cell);
    if (value && std::isfinite(*value)) {
      if (!point_ && cell.find('.') != std::string_view::npos) point_ = sighting(cell, column);
      return *value;
    }
    if (is_missing(cell)) return missing_value<>;
    if (value) {
      if (infinities_++ == 0) infinite_ = sighting(cell, column);
      return missing_value<>;
    }
    value = parse_number(cell, ',');
    if (!value || !std::isfinite(*value)) {
      fail(sighting(cell, column),
           "which is not a number; write plain numbers, and NA for missing");
    }
    if (!comma_) comma_ = sighting(cell, column);
    comma_is_decimal_ = comma_is_decimal_ || !could_group_thousands(cell);
    return *value;
  }

  /// Whether cells that are plain numbers may bypass `read`. The table's first decimal point may
  /// not, as its place may be needed for a message.
  [[nodiscard]] bool may_bypass(std::string_view cells) const {
    return point_ || cells.find('.') == std::string_view::npos;
  }

  /// To be called after the last cell: only then is it known what a comma meant.
  void finish() const {
    if (infinite_) {
      fail(*infinite_, "which is not finite (infinite cells in all: ", infinities_,
           "); write NA for missing, and add a floor before taking logarithms");
    }
    if (!comma_) return;
    if (point_) {
      fail(*comma_, "while line ", point_->line, " has \"", point_->cell,
           "\"; use one decimal mark throughout, and no thousands separators");
    }
    if (!comma_is_decimal_ && table_.rows().separator() != ';') {
      fail(*comma_, "whose comma may mark decimals or thousands; use a decimal point,",
           " and no thousands separators");
    }
  }

 private:
  struct Sighting {
    Index line;
    Index column;
    std::string cell;
  };

  static bool could_group_thousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0';
  }

  [[nodiscard]] Sighting sighting(std::string_view cell, Index column) const {
    return {table_.rows().line(), column, std::string(cell.substr(0, 60))};
  }

  template <Printable... Parts>
  [[noreturn]] void fail(const Sighting& seen, const Parts&... parts) const {
    table_.rows().fail_on(seen.line, "column \"", table_.header()[seen.column], "\" holds \"",
                          seen.cell, "\", ", parts...);
  }

  const TableReader& table_;
  std::optional<Sighting> point_;
  std::optional<Sighting> comma_;
  bool comma_is_decimal_ = false;
  std::optional<Sighting> infinite_;
  Index infinities_ = 0;
};

}  // namespace factome::io
