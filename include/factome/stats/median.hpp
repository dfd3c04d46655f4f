#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <vector>

namespace factome::stats {

using factome::median;

/// Takes from each column its median difference from the rows' medians. Unlike the column's own
/// median, that does not depend on which rows it lacks. Constant rows stay as they are.
inline void centre_columns(Matrix<double>& values) {
  Vector<double> typical(values.rows());
  for (Index row = 0; row < values.rows(); ++row) {
    const double middle = median({values.row(row).begin(), values.row(row).end()});
    const bool varies = ((values.row(row).array() - middle).abs() > 0).any();
    typical(row) = varies ? middle : missing_value<>;
  }
  for (Index column = 0; column < values.cols(); ++column) {
    const Vector<double> differences = values.col(column) - typical;
    const double offset = median({differences.begin(), differences.end()});
    for (Index row = 0; row < values.rows(); ++row) {
      if (!std::isnan(differences(row))) values(row, column) -= offset;
    }
  }
}

}  // namespace factome::stats
