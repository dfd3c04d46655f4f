#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/farms/intensities.hpp>
#include <numeric>
#include <vector>

// Normalisation by one factor for each array.

namespace factome::farms {
namespace detail {

inline void scale_array(Intensities values, Index array, double mean, double target,
                        const Check& check) {
  if (!(mean > 0))
    check.fail_in(array, "has a mean of ", mean,
                  ", so it cannot be scaled; give raw intensities, or a floor");
  values.col(array) *= target / mean;
}

}  // namespace detail

/// Scales each array to the mean `target`, by default that of the first array, and returns it.
/// @param means Of the arrays. affy takes them over all cells of the chip; empty for those of
/// `values`.
inline double normalise_constant(Intensities values, Vector<double> means = {},
                                 double target = missing_value<>) {
  const Check check{"farms::normalise_constant"};
  detail::check_intensities(check, values, detail::Sign::any);
  if (means.size() == 0) {
    means.resize(values.cols());
    for (Index array = 0; array < means.size(); ++array) {
      means(array) = std::accumulate(values.col(array).begin(), values.col(array).end(), 0.0) /
                     static_cast<double>(values.rows());
    }
  }
  check.in_range("the number of means", means.size(), values.cols(), values.cols());
  if (std::isnan(target)) target = means(0);
  for (Index array = 0; array < values.cols(); ++array)
    detail::scale_array(values, array, means(array), target, check);
  return target;
}

/// Scales each array's signals so that their mean, less 2% at each end, is `target`, as MAS 5 does.
inline void scale_signals(Intensities signals, double target = 500) {
  const Check check{"farms::scale_signals"};
  detail::check_intensities(check, signals, detail::Sign::any);
  const Index trimmed = signals.rows() / 50;
  for (Index array = 0; array < signals.cols(); ++array) {
    std::vector<double> values(signals.col(array).begin(), signals.col(array).end());
    const auto first = values.begin() + trimmed;
    const auto last = values.end() - trimmed;
    std::nth_element(values.begin(), first, values.end());
    std::nth_element(first, last, values.end());
    detail::scale_array(signals, array,
                        std::accumulate(first, last, 0.0) / static_cast<double>(last - first),
                        target, check);
  }
}

}  // namespace factome::farms
