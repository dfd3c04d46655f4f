#pragma once
#include <algorithm>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/table_reader.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace factome::io {

/// A table of attributes, as text: a row for each sample, and their ids in the first column.
struct SampleTable {
  std::string origin;
  Names header;
  std::vector<Names> columns;
  Indices lines;  ///< Of each row, counting from 1.
  Index header_line = 1;

  [[nodiscard]] Index size() const { return std::ssize(lines); }
  [[nodiscard]] const Names& ids() const { return columns.front(); }

  template <Printable... Parts>
  [[noreturn]] void fail_at(Index row, const Parts&... parts) const {
    Check{text(origin, ':', lines[row])}.fail(parts...);
  }

  /// The column of this name, in any letter case.
  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const std::string lower = genome::lower_case(name);
    for (Index column = 0; column < std::ssize(header); ++column) {
      if (genome::lower_case(header[column]) == lower) return column;
    }
    return std::nullopt;
  }

  /// @throws InvalidInput if there is no such column.
  [[nodiscard]] const Names& column(std::string_view name) const {
    const auto found = find(name);
    if (!found) {
      Check{text(origin, ':', header_line)}.fail(
          "no column is called \"", name, "\"; name one of ",
          genome::examples({header.begin() + (header.size() > 1 ? 1 : 0), header.end()}));
    }
    return columns[*found];
  }

  /// A column with a value in every row. "null" and the like are names here, as of a genotype.
  [[nodiscard]] const Names& labels(std::string_view name) const {
    const Names& cells = column(name);
    for (Index row = 0; row < size(); ++row) {
      if (is_missing(cells[row]) && !genome::is_one_of(cells[row], {"null"})) {
        fail_at(row, "column \"", name, "\" has no value; give one, or remove the row");
      }
    }
    return cells;
  }

  /// A column with a finite number in every row.
  [[nodiscard]] Vector<double> numbers(std::string_view name) const {
    const Names& cells = labels(name);
    Vector<double> values(size());
    for (Index row = 0; row < size(); ++row) {
      values(row) = parse_number(cells[row]).value_or(missing_value<>);
      if (!std::isfinite(values(row))) {
        fail_at(row, "column \"", name, "\" holds \"", cells[row],
                "\"; write a plain number, with a decimal point");
      }
    }
    return values;
  }
};

/// The chosen rows, in the given order.
[[nodiscard]] inline SampleTable keep_rows(SampleTable table, const Indices& rows) {
  for (Names& column : table.columns) column = pick(column, rows);
  table.lines = pick(table.lines, rows);
  return table;
}

[[nodiscard]] inline SampleTable read_sample_table(const Path& path) {
  TableReader reader(path);
  SampleTable table{path.string(),
                    reader.header(),
                    std::vector<Names>(reader.header().size()),
                    {},
                    reader.header_line()};
  for (Cells cells; reader.next(cells);) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      table.columns[column].push_back(cell_text(cells[column]));
    }
    table.lines.push_back(reader.rows().line());
  }
  return table;
}

/// One column of a table of sample attributes, by sample id; missing values are left out.
/// @param name Of the column, in any letter case.
[[nodiscard]] inline std::map<std::string, std::string> read_sample_column(
    const Path& path, const std::string& name) {
  const SampleTable table = read_sample_table(path);
  const Names& cells = table.column(name);
  std::map<std::string, std::string> values;
  for (Index row = 0; row < table.size(); ++row) {
    if (is_missing(cells[row])) continue;
    if (values.try_emplace(table.ids()[row], cells[row]).first->second != cells[row]) {
      table.fail_at(row, "sample \"", table.ids()[row],
                    "\" occurs twice with different values; keep one row");
    }
  }
  return values;
}

}  // namespace factome::io
