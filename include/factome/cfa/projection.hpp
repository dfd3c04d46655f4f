#pragma once

#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <functional>

// Every pass over the genes multiplies their rows by a few directions among the arrays.

namespace factome::cfa::detail {

/// Gets some rows of the values and their product with the directions. Both may end in padding.
using TileVisitor = std::function<void(tiles::Rows, const MatrixView<double>&, Matrix<double>&)>;

inline void project_tiles(const Matrix<double>& values, tiles::Rows chunk,
                          const Matrix<double>& directions, const TileVisitor& visit) {
  Matrix<double> product = tiles::buffer<double>(chunk, directions.cols());
  const auto project = [&](tiles::Rows rows, const MatrixView<double>& tile) {
    tiles::multiply<double>(tile, directions, product);
    visit(rows, tile, product);
  };
  // The processor can follow a few columns where they lie. More, or a ragged end, are copied first.
  const Index in_place = values.cols() > 32 ? 0 : chunk.count - chunk.count % tiles::strip_rows<double>;
  for (const tiles::Rows rows : tiles::split({chunk.first, in_place}, tiles::tile_rows<double>)) {
    project(rows, values.middleRows(rows.first, rows.count));
  }
  tiles::for_each_tile<double>(values, Vector<double>::Zero(values.cols()),
                               {chunk.first + in_place, chunk.count - in_place}, project);
}

// Small matrices with a row for each array. Each product is written once, since every new kind of
// Eigen expression is slow to compile.

inline Matrix<double> times(const Matrix<double>& left, const Matrix<double>& right) {
  return left * right;
}

inline Matrix<double> transpose_times(const Matrix<double>& left, const Matrix<double>& right) {
  return times(left.transpose(), right);
}

inline Matrix<double> times_transpose(const Matrix<double>& left, const Matrix<double>& right) {
  return times(left, right.transpose());
}

/// What is left of `columns` outside the span of an orthonormal basis.
inline Matrix<double> outside(const Matrix<double>& basis, const Matrix<double>& columns) {
  return columns - times(basis, transpose_times(basis, columns));
}

inline Matrix<double> divide_rows(const Matrix<double>& matrix, const Vector<double>& divisors) {
  return matrix.array().colwise() / divisors.array();
}

inline Matrix<double> divide_both(const Matrix<double>& symmetric, const Vector<double>& divisors) {
  return divide_rows(divide_rows(symmetric, divisors).transpose(), divisors);
}

inline Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> both(left.rows(), left.cols() + right.cols());
  both.leftCols(left.cols()) = left;
  if (right.cols() > 0) both.rightCols(right.cols()) = right;
  return both;
}

inline Matrix<double> pick_columns(const Matrix<double>& matrix, const Indices& columns) {
  Matrix<double> picked(matrix.rows(), std::ssize(columns));
  for (Index place = 0; place < picked.cols(); ++place)
    picked.col(place) = matrix.col(columns[place]);
  return picked;
}

}  // namespace factome::cfa::detail
