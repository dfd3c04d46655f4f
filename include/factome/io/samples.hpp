#pragma once
#include <algorithm>
#include <factome/core/pick.hpp>
#include <factome/core/text.hpp>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/layouts/series_matrix.hpp>
#include <factome/io/table_reader.hpp>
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
    const std::string lower = lower_case(name);
    for (Index column = 0; column < std::ssize(header); ++column) {
      if (lower_case(header[column]) == lower) return column;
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

  /// @throws InvalidInput if the numbers of the column may have been written with thousands
  /// separators.
  void check_numbers(std::string_view name, const Vector<double>& values) const {
    if (may_hide_thousands(std::span<const double>(values.data(), values.size())))
      Check{origin}.fail("column \"", name, "\" ", hidden_thousands);
  }

  /// A column with a value in every row. "null" and the like are names here, as of a genotype.
  [[nodiscard]] const Names& labels(std::string_view name) const {
    const Names& cells = column(name);
    for (Index row = 0; row < size(); ++row) {
      if (is_missing(cells[row]) && !is_one_of(cells[row], {"null"})) {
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
    check_numbers(name, values);
    return values;
  }
};

/// The chosen rows, in the given order.
[[nodiscard]] inline SampleTable keep_rows(SampleTable table, const Indices& rows) {
  for (Names& column : table.columns) column = pick(column, rows);
  table.lines = pick(table.lines, rows);
  return table;
}

namespace detail {

/// Adds an empty column if there is none of this name.
inline Index column_for(const std::string& name, SampleTable& table) {
  if (const auto known = table.find(name)) return *known;
  if (table.header.size() == 1000)
    Check{table.origin}.fail(
        "names over 1,000 characteristics of its samples; give a table of those that you need");
  table.header.push_back(name);
  table.columns.emplace_back(table.size());
  return std::ssize(table.header) - 1;
}

/// "!Sample_title" becomes the column "title", and the characteristic "age: 58" the column "age".
inline SampleTable series_samples(RowReader rows) {
  const std::vector<Names> notes = read_series_notes(rows);
  const auto ids = std::find_if(notes.begin(), notes.end(), [](const Names& note) {
    return note.front() == "!Sample_geo_accession";
  });
  if (ids == notes.end())
    Check{rows.name()}.fail("has no line !Sample_geo_accession; download it again");
  const std::size_t count = ids->size() - 1;
  SampleTable table{rows.name(), {"id"}, {Names(ids->begin() + 1, ids->end())}, Indices(count, 1)};
  for (const Names& note : notes) {
    const bool pairs = note.front().starts_with("!Sample_characteristics");
    if (!pairs && note.front() != "!Sample_title" &&
        !note.front().starts_with("!Sample_source_name"))
      continue;
    for (std::size_t sample = 0; sample < std::min(count, note.size() - 1); ++sample) {
      const std::string& cell = note[sample + 1];
      const std::size_t colon = pairs ? cell.find(": ") : std::string::npos;
      const std::string name =
          colon == std::string::npos ? note.front().substr(8) : cell.substr(0, colon);
      if (cell.empty()) continue;
      const Index column = column_for(name, table);
      if (column > 0)
        table.columns[column][sample] = colon == std::string::npos ? cell : cell.substr(colon + 2);
    }
  }
  return table;
}

}  // namespace detail

/// Reads a delimited table, or the samples' notes in a GEO series matrix.
[[nodiscard]] inline SampleTable read_sample_table(const Path& path) {
  RowReader rows(path, Shape::rectangular);
  if (detail::is_series_matrix(rows)) return detail::series_samples(std::move(rows));
  TableReader reader(std::move(rows));
  SampleTable table{path.string(),
                    reader.header(),
                    std::vector<Names>(reader.header().size()),
                    {},
                    reader.header_line()};
  for (Cells cells; reader.next(cells);) {
    for (std::size_t column = 0; column < cells.size(); ++column)
      table.columns[column].push_back(cell_text(cells[column]));
    table.lines.push_back(reader.rows().line());
  }
  // cBioPortal's table of samples starts with their patients.
  if (const auto samples = table.find("sample_id"); samples && table.find("patient_id") == 0) {
    std::swap(table.header.front(), table.header[*samples]);
    std::swap(table.columns.front(), table.columns[*samples]);
  }
  return table;
}

}  // namespace factome::io
