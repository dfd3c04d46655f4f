#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <vector>

namespace factome::stats {

/// Takes from each column its median difference from the rows' medians. Unlike the column's own
/// median, that does not depend on which rows it lacks. Constant rows stay as they are.
/// After cancellation some columns are not centred.
inline void centre_columns(Matrix<double>& values, const Execution& execution = {}) {
  Vector<double> typical(values.rows());
  const bool finished = parallel_for(values.rows(), execution, [&](Index row, Monitor&) {
    const Vector<double> cells = values.row(row);
    const double middle = median({cells.begin(), cells.end()});
    const bool varies = ((cells.array() - middle).abs() > 0).any();
    typical(row) = varies ? middle : missing_value<>;
  });
  if (!finished) return;
  parallel_for(values.cols(), execution, [&](Index column, Monitor&) {
    const Vector<double> differences = values.col(column) - typical;
    const double offset = median({differences.begin(), differences.end()});
    for (Index row = 0; row < values.rows(); ++row) {
      if (!std::isnan(differences(row))) values(row, column) -= offset;
    }
  });
}

}  // namespace factome::stats
