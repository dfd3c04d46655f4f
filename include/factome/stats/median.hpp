#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <vector>

namespace factome::stats {

/// The median of the values that are not NaN; NaN if there are none.
[[nodiscard]] inline double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return missing_value<>;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

/// Takes from each column its median difference from the rows' medians. Unlike the column's own
/// median, that does not depend on which rows it lacks.
inline void centre_columns(Matrix<double>& values) {
  Vector<double> typical(values.rows());
  for (Index row = 0; row < values.rows(); ++row) {
    typical(row) = median({values.row(row).begin(), values.row(row).end()});
  }
  for (Index column = 0; column < values.cols(); ++column) {
    const Vector<double> differences = values.col(column) - typical;
    values.col(column).array() -= median({differences.begin(), differences.end()});
  }
}

}  // namespace factome::stats
