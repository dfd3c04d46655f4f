#pragma once
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/radix_sort.hpp>

namespace factome::stats {

/// Ranks from 1; tied values share their mean rank.
/// @throws InvalidInput for NaN.
[[nodiscard]] inline Vector<double> ranks(const VectorView<double>& values) {
  if (values.hasNaN()) Check{"stats::ranks"}.fail("a value is NaN; leave out the missing ones");
  RadixSorter sorter;
  sorter.sort(span_of(values));
  const auto sorted = sorter.sorted();
  Vector<double> ranked(values.size());
  for (Index first = 0, end = 0; first < values.size(); first = end) {
    end = first + 1;
    while (end < values.size() && sorted[end] == sorted[first]) ++end;
    for (Index tied = first; tied < end; ++tied) {
      ranked(sorter.order()[tied]) = static_cast<double>(first + end + 1) / 2;
    }
  }
  return ranked;
}

/// Pearson's correlation; NaN if either side is constant or empty.
[[nodiscard]] inline double pearson(const VectorView<double>& x, const VectorView<double>& y) {
  if (x.size() != y.size()) {
    Check{"stats::pearson"}.fail("x has ", x.size(), " values and y has ", y.size(),
                                 "; give them in pairs");
  }
  if (x.size() == 0) return missing_value<>;
  const auto centred_x = x.array() - x.mean();
  const auto centred_y = y.array() - y.mean();
  return (centred_x * centred_y).sum() /
         std::sqrt(centred_x.square().sum() * centred_y.square().sum());
}

/// Spearman's rank correlation; NaN if either side is constant or empty. No value may be NaN.
[[nodiscard]] inline double spearman(const VectorView<double>& x, const VectorView<double>& y) {
  return pearson(ranks(x), ranks(y));
}

}  // namespace factome::stats
