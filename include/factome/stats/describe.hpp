#pragma once
#include <array>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <vector>

namespace factome::stats {

/// The 5th, 25th, 50th, 75th and 95th percentile.
using BoxSummary = std::array<double, 5>;

/// For each column, of its finite values; NaN if it has none.
[[nodiscard]] inline std::vector<BoxSummary> box_summaries(const MatrixView<double>& values) {
  std::vector<BoxSummary> boxes(values.cols(), {0.05, 0.25, 0.5, 0.75, 0.95});
  for (Index column = 0; column < values.cols(); ++column) {
    std::vector<double> finite(values.col(column).begin(), values.col(column).end());
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    for (double& entry : boxes[column])
      entry = finite.empty() ? missing_value<> : quantile_in_place(finite, entry);
  }
  return boxes;
}

/// Each value less the median of its row: for logarithms, the "relative log expression".
[[nodiscard]] inline Matrix<double> relative_to_row_medians(Matrix<double> values) {
  for (auto row : values.rowwise()) row.array() -= median({row.begin(), row.end()});
  return values;
}

/// For each row its mean and its standard deviation, without NaN: rows x 2.
[[nodiscard]] inline Matrix<double> row_means_and_sds(const MatrixView<double>& values) {
  Matrix<double> moments = Matrix<double>::Zero(values.rows(), 2);
  std::vector<double> counts(values.rows());
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index row = 0; row < values.rows(); ++row) {
      const double gap = values(row, column) - moments(row, 0);
      if (std::isnan(gap)) continue;
      moments(row, 0) += gap / ++counts[row];
      moments(row, 1) += gap * (values(row, column) - moments(row, 0));
    }
  }
  for (Index row = 0; row < values.rows(); ++row) {
    if (counts[row] == 0) moments(row, 0) = missing_value<>;
    moments(row, 1) =
        counts[row] < 2 ? missing_value<> : std::sqrt(moments(row, 1) / (counts[row] - 1));
  }
  return moments;
}

}  // namespace factome::stats
