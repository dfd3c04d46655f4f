#pragma once
#include <concepts>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <utility>
#include <vector>

namespace factome {

/// `items[chosen[0]]`, `items[chosen[1]]`, ...
template <std::copyable Item>
[[nodiscard]] std::vector<Item> pick(const std::vector<Item>& items, const Indices& chosen) {
  std::vector<Item> picked;
  picked.reserve(chosen.size());
  for (const Index index : chosen) picked.push_back(items[index]);
  return picked;
}

/// The chosen rows and columns of a matrix. A row or a column of -1 is all NaN.
[[nodiscard]] inline Matrix<double> pick(const MatrixView<double>& matrix, const Indices& rows,
                                         const Indices& columns, int threads = 1) {
  Matrix<double> picked = large_matrix(std::ssize(rows), std::ssize(columns), threads);
  parallel_each(picked.cols(), threads, [&](Index column) {
    const Index source = columns[column];
    for (Index row = 0; row < picked.rows(); ++row)
      picked(row, column) =
          source < 0 || rows[row] < 0 ? missing_value<> : matrix(rows[row], source);
  });
  return picked;
}

/// The chosen rows of a matrix.
[[nodiscard]] inline Matrix<double> pick_rows(const MatrixView<double>& matrix, const Indices& rows,
                                              int threads = 1) {
  return pick(matrix, rows, all_indices(matrix.cols()), threads);
}

/// The chosen columns of a matrix.
[[nodiscard]] inline Matrix<double> pick_columns(const MatrixView<double>& matrix,
                                                 const Indices& columns) {
  Matrix<double> picked = large_matrix(matrix.rows(), std::ssize(columns));
  for (Index place = 0; place < picked.cols(); ++place)
    picked.col(place) = matrix.col(columns[place]);
  return picked;
}

/// As `pick`, of a matrix that is given up. Nothing is copied if all stays in its place.
[[nodiscard]] inline Matrix<double> rearranged(Matrix<double> matrix, const Indices& rows,
                                               const Indices& columns, int threads) {
  if (rows == all_indices(matrix.rows()) && columns == all_indices(matrix.cols())) return matrix;
  return pick(matrix, rows, columns, threads);
}

}  // namespace factome
