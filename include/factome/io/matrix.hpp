#pragma once
#include <factome/core/execution.hpp>
#include <factome/genome/chromosomes.hpp>
#include <factome/io/layouts/gct.hpp>
#include <factome/io/layouts/long_table.hpp>
#include <factome/io/layouts/seg.hpp>
#include <factome/io/layouts/series_matrix.hpp>
#include <factome/io/matrix_file.hpp>
#include <factome/io/table_writer.hpp>
#include <utility>

namespace factome::io {
namespace detail {

template <std::floating_point Scalar>
MatrixFile<Scalar> read_any_layout(RowReader rows, const Execution& execution) {
  if (is_gct(rows)) return read_gct<Scalar>(std::move(rows), execution);
  if (is_series_matrix(rows)) return read_series_matrix<Scalar>(std::move(rows), execution);
  if (is_seg(rows))
    Check{rows.name()}.fail(
        "holds segments, where a matrix is needed; give a column for each sample");
  TableReader table(std::move(rows));
  if (const auto columns = long_columns(table)) return read_long_table<Scalar>(table, *columns);
  return read_annotated_body<Scalar>(table, execution);
}

}  // namespace detail

/// Reads a delimited table, with or without columns of annotation, a GCT file, a GEO series matrix
/// or cBioPortal's long table; the content tells which. Repeated ids are kept.
/// After cancellation the result is empty.
/// @throws InvalidInput naming the file, the line, the cause and the remedy.
template <std::floating_point Scalar = double>
[[nodiscard]] MatrixFile<Scalar> read_matrix(RowReader rows,
                                             genome::Numbering numbering = genome::Numbering::human,
                                             const Execution& execution = {}) try {
  const std::string top = rows.first_place();
  MatrixFile<Scalar> matrix = detail::read_any_layout<Scalar>(std::move(rows), execution);
  if (matrix.features.empty())
    Check{top}.fail("no rows follow the header; check that the file is whole");
  genome::name_numbered(matrix.annotation.loci, numbering);
  return matrix;
} catch (const factome::detail::Cancelled&) {
  return {};
}

template <std::floating_point Scalar = double>
[[nodiscard]] MatrixFile<Scalar> read_matrix(const Path& path,
                                             genome::Numbering numbering = genome::Numbering::human,
                                             const Execution& execution = {}) {
  return read_matrix<Scalar>(RowReader(path, Shape::rectangular), numbering, execution);
}

/// Writes a matrix as a plain table.
template <RealMatrix Values>
void write_matrix(const Path& path, const Values& values, const Names& features,
                  const Names& samples, const Execution& execution = {}) {
  if (values.rows() != std::ssize(features) || values.cols() != std::ssize(samples)) {
    Check{"io::write_matrix"}.fail("the matrix is ", values.rows(), " x ", values.cols(),
                                   " and has ", features.size(), " x ", samples.size(),
                                   " names; name every row and column");
  }
  TableWriter table(path);
  table.row("id", samples);
  table.rows<typename Values::Scalar>(features, values, execution);
  table.close();
}

}  // namespace factome::io
