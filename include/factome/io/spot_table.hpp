#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/text.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/lines.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace factome::io {

/// The table of spots in a scanner's file. Scanners put any number of free-form lines above it, so
/// its header is found by the names of its columns, and gives the separator.
class SpotTable {
 public:
  using Choices = std::initializer_list<std::string_view>;

  /// @param format What to call such a file in a message.
  /// @param marks Lower-case names that only the header holds.
  SpotTable(const Path& path, std::string_view format, Choices marks) : lines_(path) {
    while (const auto line = lines_.next()) {
      if (take_header(*line, marks)) return;
      if (lines_.number() > most_lines_above) break;
      above_.emplace_back(*line);
    }
    Check{lines_.name()}.fail("has no header with the columns ",
                              genome::examples(Names(marks.begin(), marks.end())),
                              "; give a whole ", format, " file");
  }

  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] const Names& header() const { return header_; }

  /// The cells of each line above the header, from its first that holds anything.
  [[nodiscard]] std::vector<Names> preamble() const {
    std::vector<Names> rows;
    Cells cells;
    for (std::string line : above_) {
      if (!split(line, separator_, cells)) continue;
      const auto first = std::find_if_not(cells.begin(), cells.end(), is_empty);
      if (first != cells.end()) rows.emplace_back(first, cells.end());
    }
    return rows;
  }

  /// The column with the first of these names that there is, in any letter case.
  [[nodiscard]] std::optional<Index> find(Choices names) const {
    for (const std::string_view wanted : names) {
      const auto found = std::find(lower_header_.begin(), lower_header_.end(), lower_case(wanted));
      if (found != lower_header_.end()) return found - lower_header_.begin();
    }
    return std::nullopt;
  }

  [[nodiscard]] Index column(Choices names) const {
    const auto found = find(names);
    if (!found) {
      fail("the header has no column \"", *names.begin(), "\"; export the file again, with it");
    }
    return *found;
  }

  /// Moves to the next row; false at the end of the file, or at a row that starts with `last`.
  bool next(std::string_view last = {}) {
    while (const auto line = lines_.next()) {
      line_ = *line;
      if (!split(line_, separator_, cells_)) {
        fail("a quoted cell does not end where the cell does; close the quote, or if the file is",
             " cut short, copy it again");
      }
      const auto first = std::find_if_not(cells_.begin(), cells_.end(), is_empty);
      if (first == cells_.end()) continue;
      reached_last_ = *first == last;
      if (reached_last_) break;
      if (cells_.size() < header_.size()) {
        fail("the row has ", cells_.size(), " of ", header_.size(),
             " cells, so the file is cut short or damaged; copy it again");
      }
      if (!std::all_of(cells_.begin() + std::ssize(header_), cells_.end(), is_empty)) {
        fail("the row has more cells than the header has names; quote any text with a separator");
      }
      ++rows_;
      return true;
    }
    if (rows_ == 0) fail("no spots follow the header, so the file is cut short; copy it again");
    return false;
  }

  [[nodiscard]] bool reached_last() const { return reached_last_; }

  /// Empty without the column.
  [[nodiscard]] std::string_view cell(std::optional<Index> column) const {
    return column ? cells_[*column] : std::string_view();
  }

  /// NaN for missing, and for the "Error" that GenePix writes.
  [[nodiscard]] double number(Index column) const {
    const std::string_view cell = cells_[column];
    const auto value = parse_number(cell);
    if (value && std::isfinite(*value)) return *value;
    if (is_missing(cell) || cell == "Error") return missing_value<>;
    refuse(column, "a number; write it with a decimal point, and without thousands separators");
  }

  [[nodiscard]] Index whole_number(Index column) const {
    const double value = parse_number(cells_[column]).value_or(0.5);
    if (!(std::abs(value) <= largest_whole_number) || value != std::round(value)) {
      refuse(column, "a whole number of at most six digits; export or copy the file again");
    }
    return static_cast<Index>(value);
  }

  /// 0 without the column.
  [[nodiscard]] Index flag(std::optional<Index> column) const {
    return column ? whole_number(*column) : 0;
  }

  /// One number that sorts as the rows and then the columns of a grid of blocks do.
  [[nodiscard]] Index block_key(Index row_column, Index column_column, Index field = 0) const {
    constexpr Index base = 2 * Index{largest_whole_number} + 1;
    return (field * base + whole_number(row_column)) * base + whole_number(column_column);
  }

  template <Printable... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    Check{lines_.place(lines_.number())}.fail(parts...);
  }

 private:
  static constexpr Index most_lines_above = 10'000;
  static constexpr int largest_whole_number = 999'999;

  static bool is_empty(std::string_view cell) { return cell.empty(); }

  [[noreturn]] void refuse(Index column, std::string_view wanted) const {
    fail("column \"", header_[column], "\" holds \"", cells_[column].substr(0, 60),
         "\", which is not ", wanted);
  }

  bool take_header(std::string_view line, Choices marks) {
    for (const char separator : {'\t', ',', ';'}) {
      line_ = line;
      if (!split(line_, separator, cells_)) continue;
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      lower_header_.clear();
      for (const std::string_view cell : cells_) lower_header_.push_back(lower_case(cell));
      if (std::all_of(marks.begin(), marks.end(), [&](auto mark) { return find({mark}); })) {
        header_.assign(cells_.begin(), cells_.end());
        separator_ = separator;
        return true;
      }
    }
    return false;
  }

  LineReader lines_;
  Names above_;
  Names header_;
  Names lower_header_;
  char separator_ = '\t';
  std::string line_;
  Cells cells_;
  Index rows_ = 0;
  bool reached_last_ = false;
};

}  // namespace factome::io
