#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io/annotation_columns.hpp>
#include <factome/io/limits.hpp>
#include <factome/io/matrix_builder.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/table_reader.hpp>
#include <string>
#include <unordered_set>
#include <utility>

// The body of a matrix, which all layouts but the long one share.

namespace factome::io {

/// A matrix, and what else its file said.
template <std::floating_point Scalar = double>
struct MatrixFile : LabelledMatrix<Scalar> {
  Indices lines;                  ///< Of each feature, counting from 1.
  Index title_lines = 0;          ///< Passed over above the header.
  genome::Annotation annotation;  ///< From columns of the file itself; empty if it has none.
  std::string_view layout = "table";

  /// The features, with whatever the file says of them.
  [[nodiscard]] genome::Annotation described() const {
    return annotation.ids.empty() ? genome::unannotated(this->features) : annotation;
  }
};

namespace detail {

inline bool is_value(const std::string& cell) { return is_number(cell) || is_missing(cell); }
inline bool is_fraction(const std::string& cell) {
  return cell.find_first_of("-.,") != std::string::npos;
}

inline Names sample_names(const TableReader& table, const Indices& columns) {
  Names samples = pick(table.header(), columns);
  if (samples.empty()) {
    table.rows().fail(
        table.header().size() == 1 ? "found only one column" : "found only annotation",
        "; give ids and then a column for each sample, separated by tabs, commas or semicolons");
  }
  const genome::NameIndex index(samples);
  const auto repeated = std::find_if(samples.begin(), samples.end(), [&](const std::string& name) {
    return index.rows(name).size() > 1;
  });
  if (!names_ids(table.header().front()) && !table.header().front().empty() &&
      std::all_of(samples.begin(), samples.end(), is_value) &&
      (repeated != samples.end() || std::any_of(samples.begin(), samples.end(), is_fraction))) {
    table.rows().fail(
        R"(found values where the header should be; put a line with "id" and the name of every sample above them)");
  }
  if (repeated != samples.end())
    table.rows().fail("sample \"", *repeated, "\" occurs twice; rename or remove one of them");
  for (const std::string& name : samples) {
    if (names_total(name))
      table.rows().fail('"', name, "\" looks like a column of totals; remove or rename it");
  }
  return samples;
}

/// Ids may be numbers, but not fractions and not a few numbers over and over.
inline void check_ids(const TableReader& table, const Names& ids) {
  if (!std::all_of(ids.begin(), ids.end(), is_value) || ids.empty()) return;
  const bool named = names_ids(table.header().front());
  if (named && table.header().front().size() > 2) return;
  const std::unordered_set<std::string_view> distinct(ids.begin(), ids.end());
  if (2 * distinct.size() <= ids.size() ||
      (!named && std::any_of(ids.begin(), ids.end(), is_fraction))) {
    table.rows().fail_on(table.header_line(), "the first column, \"", table.header().front(),
                         "\", holds values (", genome::examples(ids),
                         ") and not ids; put a column of ids before it");
  }
}

/// The rows that are left in a table, of which there may be none.
/// @param columns Those that hold samples, ascending.
template <std::floating_point Scalar>
MatrixFile<Scalar> read_body(TableReader& table, const Indices& columns,
                             const AnnotationColumns& described) {
  MatrixFile<Scalar> matrix;
  matrix.samples = sample_names(table, columns);
  matrix.title_lines = table.title_lines();
  const Index count = std::ssize(columns);
  const bool trailing = columns.front() + count == std::ssize(table.header());
  MatrixBuilder<Scalar> builder(count);
  NumberReader numbers(table);
  AnnotationReader annotation(table, described);
  const auto read_quickly = [&](std::string_view rest) {
    return trailing && numbers.read_plain(rest, std::span(builder.next_row(), count));
  };
  for (Cells cells; table.next(cells, columns.front(), read_quickly); builder.keep_row()) {
    // TCGA's level 3 files have a second line of header.
    if (matrix.features.empty() &&
        genome::is_one_of(cells.front(),
                          {"composite element ref", "compositeelement ref", "gene_id"}) &&
        !table.next(cells)) {
      break;
    }
    if (described.any()) annotation.add(cells, matrix.annotation);
    const std::string& id = matrix.features.emplace_back(
        described.any() ? matrix.annotation.ids.back() : cell_text(cells.front()));
    if (id.empty()) table.rows().fail("the row has no id; give it one, or remove it");
    if (names_total(id))
      table.rows().fail('"', id, "\" looks like a row of totals; remove or rename it");
    if (std::ssize(matrix.features) > max_cells / count)
      table.rows().fail("the matrix has over 4 billion cells; split it by samples");
    for (Index sample = 0; sample < count && std::ssize(cells) > columns.front(); ++sample) {
      builder.next_row()[sample] =
          static_cast<Scalar>(numbers.read(cells[columns[sample]], columns[sample]));
    }
    matrix.lines.push_back(table.rows().line());
  }
  numbers.finish();
  annotation.finish();
  check_ids(table, matrix.features);
  matrix.values = std::move(builder).finish();
  if (may_hide_thousands(std::span<const Scalar>(matrix.values.data(), matrix.values.size())))
    Check{table.rows().name()}.fail(hidden_thousands);
  return matrix;
}

/// Ids, columns of annotation that are known by their names, and samples.
template <std::floating_point Scalar>
MatrixFile<Scalar> read_annotated_body(TableReader& table) {
  Indices columns = all_indices(std::ssize(table.header()));
  std::erase_if(columns, [&](Index column) {
    return column == 0 || names_annotation(table.header()[column]);
  });
  return read_body<Scalar>(table, columns, AnnotationColumns::by_name(table));
}

}  // namespace detail
}  // namespace factome::io
