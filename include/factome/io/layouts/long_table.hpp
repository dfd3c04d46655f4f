#pragma once
#include <cmath>
#include <factome/io/matrix_file.hpp>
#include <string>
#include <unordered_map>
#include <vector>

// cBioPortal's long layout: a line for each gene and sample.

namespace factome::io::detail {

struct LongColumns {
  Index sample;
  Index value;
};

inline std::optional<LongColumns> long_columns(const TableReader& table) {
  const auto sample = table.find({"sample_id"});
  const auto value = table.find({"value"});
  if (!sample || !value || sample == 0 || value == 0) return std::nullopt;
  return LongColumns{*sample, *value};
}

/// Pairs that have no line are missing.
template <std::floating_point Scalar>
MatrixFile<Scalar> read_long_table(TableReader& table, LongColumns columns) {
  struct Entry {
    Index row;
    Index column;
    Index line;
    Scalar value;
  };
  MatrixFile<Scalar> matrix;
  std::vector<Entry> entries;
  std::unordered_map<std::string, Index> rows;
  std::unordered_map<std::string, Index> samples;
  NumberReader numbers(table);
  const AnnotationColumns described = AnnotationColumns::by_name(table);
  AnnotationReader annotation(table, described);
  for (Cells cells; table.next(cells);) {
    const auto [row, new_row] = rows.try_emplace(
        text(cells[0], '\t', cells[described.second_id.value_or(0)]), std::ssize(rows));
    if (new_row) {
      annotation.add(cells, matrix.annotation);
      matrix.lines.push_back(table.rows().line());
    }
    const auto [sample, new_sample] =
        samples.try_emplace(cell_text(cells[columns.sample]), std::ssize(samples));
    if (new_sample) matrix.samples.push_back(sample->first);
    if (sample->first.empty() || matrix.annotation.ids.back().empty())
      table.rows().fail("the row lacks its id or its sample; give them, or remove it");
    entries.push_back({row->second, sample->second, table.rows().line(),
                       static_cast<Scalar>(numbers.read(cells[columns.value], columns.value))});
  }
  numbers.finish();
  annotation.finish();
  if (std::ssize(rows) * std::ssize(samples) > std::min(max_cells, 1000 * std::ssize(entries))) {
    table.rows().fail(
        "fewer than one in a thousand pairs of gene and sample have a line; list every pair, or "
        "give a matrix");
  }
  matrix.features = matrix.annotation.ids;
  matrix.values.setConstant(std::ssize(rows), std::ssize(samples), missing_value<Scalar>);
  for (const Entry& entry : entries) {
    Scalar& value = matrix.values(entry.row, entry.column);
    if (!std::isnan(value) && value != entry.value) {
      table.rows().fail_on(entry.line, '"', matrix.features[entry.row],
                           "\" has a second, different value in sample \"",
                           matrix.samples[entry.column], "\"; keep one line");
    }
    value = entry.value;
  }
  matrix.layout = "long table";
  return matrix;
}

}  // namespace factome::io::detail
