#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <utility>

namespace factome {

/// The leading principal axes V of a covariance matrix, with their variances l.
struct Whitening {
  Vector<double> variances;  ///< Descending.
  Matrix<double> whiten;     ///< V diag(l)^-1/2: data times this has the identity as covariance.
  Matrix<double> colour;     ///< V diag(l)^1/2.

  [[nodiscard]] Index rank() const { return variances.size(); }
};

/// At most `count` axes, each with a positive first entry. Those whose variance is not above both
/// `tolerance` times the largest and `least_variance` are left out.
[[nodiscard]] inline Whitening whitening(Matrix<double> covariance, Index count, double tolerance,
                                         double least_variance = 0, int threads = 1) {
  const auto [values, vectors] = leading_eigen(std::move(covariance), count, threads);
  Index rank = 0;
  while (rank < values.size() && values(rank) > std::max(tolerance * values(0), least_variance)) {
    ++rank;
  }
  Whitening axes{values.head(rank), vectors.leftCols(rank), vectors.leftCols(rank)};
  for (Index axis = 0; axis < rank; ++axis) {
    Index first = 0;  // The entry of a constant column is rounding error, and has no sign.
    while (first + 1 < vectors.rows() && std::abs(vectors(first, axis)) < 1e-9) ++first;
    const double spread = std::copysign(std::sqrt(values(axis)), vectors(first, axis));
    axes.whiten.col(axis) /= spread;
    axes.colour.col(axis) *= spread;
  }
  return axes;
}

}  // namespace factome
