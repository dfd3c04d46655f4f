#pragma once
#include <algorithm>
#include <cmath>
#include <concepts>
#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <utility>
#include <vector>

namespace factome {

/// Each row's mean without its NaN, from one column after another.
template <std::floating_point Scalar>
class RowMeans {
 public:
  explicit RowMeans(Index rows)
      : sums_(Vector<double>::Zero(rows)), observed_(rows), counts_(rows) {}

  void add(const Scalar* column) {
    const Index rows = sums_.size();
    // As one loop, these two are not vectorised.
    for (Index row = 0; row < rows; ++row) {
      counts_[row] += std::isnan(column[row]) ? 0 : 1;
      observed_(row) = std::isnan(column[row]) ? 0 : column[row];
    }
    for (Index row = 0; row < rows; ++row) sums_(row) += observed_(row);
  }

  /// 0 for a row without values.
  [[nodiscard]] Vector<double> finish() && {
    for (Index row = 0; row < sums_.size(); ++row) sums_(row) /= std::max(1, counts_[row]);
    return std::move(sums_);
  }

 private:
  Vector<double> sums_;
  Vector<Scalar> observed_;
  std::vector<int> counts_;
};

/// The same of a whole block.
template <std::floating_point Scalar>
[[nodiscard]] Vector<double> row_means(const MatrixView<Scalar>& block) {
  RowMeans<Scalar> means(block.rows());
  for (Index column = 0; column < block.cols(); ++column) means.add(block.col(column).data());
  return std::move(means).finish();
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
void fill_and_centre_column(Scalar* column, const Vector<Scalar>& means, bool centre) {
  const Scalar share = centre ? 1 : 0;
  for (Index row = 0; row < means.size(); ++row) {
    const Scalar mean = means(row);
    column[row] = (std::isnan(column[row]) ? mean : column[row]) - share * mean;
  }
}

/// The same for each column of a block.
template <std::floating_point Scalar>
void fill_and_centre(Eigen::Ref<Matrix<Scalar>> block, const VectorView<double>& means,
                     bool centre) {
  const Vector<Scalar> narrow = means.cast<Scalar>();
  for (Index column = 0; column < block.cols(); ++column)
    fill_and_centre_column(block.col(column).data(), narrow, centre);
}

}  // namespace factome
