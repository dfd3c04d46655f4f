#pragma once
#include <algorithm>
#include <cmath>
#include <concepts>
#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <vector>

namespace factome {

/// Each row's mean without its NaN; 0 if nothing is left.
template <std::floating_point Scalar>
[[nodiscard]] Vector<double> row_means(const MatrixView<Scalar>& block) {
  Vector<double> sums = Vector<double>::Zero(block.rows());
  Vector<Scalar> observed(block.rows());
  std::vector<int> counts(block.rows());
  for (Index column = 0; column < block.cols(); ++column) {
    // As one loop, these two are not vectorised.
    const Scalar* const values = block.col(column).data();
    for (Index row = 0; row < block.rows(); ++row) {
      counts[row] += std::isnan(values[row]) ? 0 : 1;
      observed(row) = std::isnan(values[row]) ? 0 : values[row];
    }
    for (Index row = 0; row < block.rows(); ++row) sums(row) += observed(row);
  }
  for (Index row = 0; row < block.rows(); ++row) sums(row) /= std::max(1, counts[row]);
  return sums;
}

/// The same for a tall matrix, whose sums would not stay in the cache.
[[nodiscard]] inline Vector<double> row_means(const Matrix<double>& tall, int threads) {
  Vector<double> means(tall.rows());
  tiles::for_each_chunk(tall.rows(), threads, [&](tiles::Rows rows) {
    means.segment(rows.first, rows.count) =
        row_means<double>(tall.middleRows(rows.first, rows.count));
  });
  return means;
}

/// Gives missing values their row's mean, and takes the mean away if `centre` is set.
template <std::floating_point Scalar>
void fill_and_centre(Eigen::Ref<Matrix<Scalar>> block, const VectorView<double>& means,
                     bool centre) {
  const Vector<Scalar> fills = means.cast<Scalar>();
  const Scalar share = centre ? 1 : 0;
  for (Index column = 0; column < block.cols(); ++column) {
    Scalar* const values = block.col(column).data();
    for (Index row = 0; row < block.rows(); ++row) {
      const Scalar fill = fills(row);
      values[row] = (std::isnan(values[row]) ? fill : values[row]) - share * fill;
    }
  }
}

}  // namespace factome
