#pragma once
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/table_reader.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace factome::io {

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
      fail(sighting(cell, column), "which is not finite; write NA for missing, and add a floor",
           " before taking logarithms");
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

  /// To be called after the last cell: only then is it known what a comma meant.
  void finish() const {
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
};

}  // namespace factome::io
