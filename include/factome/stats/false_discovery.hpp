#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <vector>

namespace factome::stats {

/// The share of false discoveries expected among `observed` ones, if `permutations` null data sets
/// gave `null` in all. One more is counted, as in a permutation p-value.
[[nodiscard]] inline double permutation_fdr(Index observed, Index null, Index permutations) {
  if (observed == 0) return 1;
  return std::min(1.0,
                  static_cast<double>(null + 1) / static_cast<double>(permutations * observed));
}

/// q-values of large statistics, against those of all features in permuted data.
/// NaN where the statistic is NaN or there are no permutations.
/// @param null Features x permutations.
[[nodiscard]] inline Vector<double> permutation_q_values(const VectorView<double>& observed,
                                                         const Matrix<double>& null) {
  Vector<double> q = Vector<double>::Constant(observed.size(), missing_value<>);
  if (null.cols() == 0) return q;
  std::vector<double> pool(null.data(), null.data() + null.size());
  std::erase_if(pool, [](double value) { return std::isnan(value); });
  std::sort(pool.begin(), pool.end());

  const Indices order = descending_order(observed);
  double least = 1;
  for (Index rank = observed.size() - 1; rank >= 0; --rank) {
    const double value = observed(order[rank]);
    if (std::isnan(value)) continue;
    const Index as_large = pool.end() - std::lower_bound(pool.begin(), pool.end(), value);
    least = std::min(least, permutation_fdr(rank + 1, as_large, null.cols()));
    q(order[rank]) = least;
  }
  return q;
}

}  // namespace factome::stats
