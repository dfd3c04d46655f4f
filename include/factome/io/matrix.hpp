#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/table_reader.hpp>
#include <factome/io/table_writer.hpp>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace factome::io {

/// A matrix, and where it stood in its file.
template <std::floating_point Scalar = double>
struct MatrixFile : LabelledMatrix<Scalar> {
  Indices lines;          ///< Of each feature, counting from 1.
  Index title_lines = 0;  ///< Passed over above the header.
};

namespace detail {

inline bool is_value(const std::string& cell) { return is_number(cell) || is_missing(cell); }
inline bool is_fraction(const std::string& cell) {
  return cell.find_first_of("-.,") != std::string::npos;
}

inline Names sample_names(const TableReader& table) {
  Names samples(table.header().begin() + 1, table.header().end());
  if (samples.empty()) {
    table.rows().fail("found only one column; give ids and then a column for each sample,",
                      " separated by tabs, commas or semicolons");
  }
  const genome::NameIndex index(samples);
  const auto repeated = std::find_if(samples.begin(), samples.end(), [&](const std::string& name) {
    return index.rows(name).size() > 1;
  });
  if (!names_ids(table.header().front()) && !table.header().front().empty() &&
      std::all_of(samples.begin(), samples.end(), is_value) &&
      (repeated != samples.end() || std::any_of(samples.begin(), samples.end(), is_fraction))) {
    table.rows().fail("found values where the header should be;",
                      " put a line with \"id\" and the name of every sample above them");
  }
  if (repeated != samples.end()) {
    table.rows().fail("sample \"", *repeated, "\" occurs twice; rename or remove one of them");
  }
  return samples;
}

/// Ids may be numbers, but not fractions and not a few numbers over and over.
inline void check_ids(const TableReader& table, const Names& ids) {
  if (ids.empty()) table.rows().fail("no rows follow the header; check that the file is whole");
  if (!std::all_of(ids.begin(), ids.end(), is_value)) return;
  const std::unordered_set<std::string_view> distinct(ids.begin(), ids.end());
  if (2 * distinct.size() <= ids.size() ||
      (!names_ids(table.header().front()) && std::any_of(ids.begin(), ids.end(), is_fraction))) {
    table.rows().fail_on(table.header_line(), "the first column, \"", table.header().front(),
                         "\", holds values (", genome::examples(ids),
                         ") and not ids; put a column of ids before it");
  }
}

}  // namespace detail

/// Reads ids in the first column and a column of numbers for each sample. Repeated ids are kept.
/// @throws InvalidInput naming the file, the line, the cause and the remedy.
template <std::floating_point Scalar = double>
[[nodiscard]] MatrixFile<Scalar> read_matrix(const Path& path) {
  TableReader table(path);
  MatrixFile<Scalar> matrix;
  matrix.samples = detail::sample_names(table);
  matrix.title_lines = table.title_lines();
  const Index samples = std::ssize(matrix.samples);

  // The number of rows is unknown, so they are gathered in slabs that transpose within the cache.
  const Index slab_rows = std::max(Index{16}, 32'768 / samples);
  std::vector<Matrix<Scalar>> slabs;
  NumberReader numbers(table);
  for (Cells cells; table.next(cells);) {
    if (cells.front().empty()) table.rows().fail("the row has no id; give it one, or remove it");
    if (genome::is_one_of(cells.front(), {"total", "totals", "grand total"})) {
      table.rows().fail("\"", cells.front(), "\" looks like a row of totals; remove or rename it");
    }
    const Index row = std::ssize(matrix.features) % slab_rows;
    if (row == 0) slabs.emplace_back(samples, slab_rows);
    for (Index column = 1; column <= samples; ++column) {
      slabs.back()(column - 1, row) = static_cast<Scalar>(numbers.read(cells[column], column));
    }
    matrix.features.push_back(cell_text(cells.front()));
    matrix.lines.push_back(table.rows().line());
  }
  numbers.finish();
  detail::check_ids(table, matrix.features);

  matrix.values.resize(std::ssize(matrix.features), samples);
  for (Index first = 0; Matrix<Scalar> & slab : slabs) {
    const Index rows = std::min(slab_rows, matrix.values.rows() - first);
    matrix.values.middleRows(first, rows) = std::exchange(slab, {}).leftCols(rows).transpose();
    first += rows;
  }
  return matrix;
}

/// Writes a matrix in the form that `read_matrix` reads.
template <RealMatrix Values>
void write_matrix(const Path& path, const Values& values, const Names& features,
                  const Names& samples) {
  if (values.rows() != std::ssize(features) || values.cols() != std::ssize(samples)) {
    Check{"io::write_matrix"}.fail("the matrix is ", values.rows(), " x ", values.cols(),
                                   " and has ", features.size(), " x ", samples.size(),
                                   " names; name every row and column");
  }
  const MatrixView<typename Values::Scalar> view(values);
  TableWriter table(path);
  table.row("id", samples);
  for (Index row = 0; row < view.rows(); ++row) table.row(features[row], view.row(row));
  table.close();
}

}  // namespace factome::io
