#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/median.hpp>
#include <factome/farms/intensities.hpp>
#include <vector>

// Normalisation by one factor for each array.

namespace factome::farms {
namespace detail {

/// Changes nothing unless every array can be scaled.
inline void scale_arrays(const Check& check, Intensities values, const Vector<double>& means,
                         double target, int threads) {
  for (Index array = 0; array < means.size(); ++array) {
    if (!(means(array) > 0))
      check.fail_in(array, "has a mean of ", means(array),
                    ", so it cannot be scaled; give raw intensities, or a floor");
  }
  check.between("target", target, 1e-100, 1e100);
  parallel_each(values.cols(), threads,
                [&](Index array) { values.col(array) *= target / means(array); });
}

}  // namespace detail

/// Scales each array to the mean `target`, by default that of the first array, and returns it.
/// @param means Of the arrays. affy takes them over all cells of the chip; empty for those of
/// `values`.
inline double normalise_constant(Intensities values, Vector<double> means = {},
                                 double target = missing_value<>, const Execution& execution = {}) {
  const Check check{"farms::normalise_constant"};
  detail::check_shape(check, values);
  const bool given = means.size() > 0;
  if (!given) means.resize(values.cols());
  check.in_range("the number of means", means.size(), values.cols(), values.cols());
  parallel_each(values.cols(), execution.threads, [&](Index array) {
    detail::check_array(check, values, array, detail::Sign::any);
    if (!given) means(array) = mean_of(column_of(values, array));
  });
  if (std::isnan(target)) target = means(0);
  detail::scale_arrays(check, values, means, target, execution.threads);
  return target;
}

/// Scales each array's signals so that their mean, less 2% at each end, is `target`, as MAS 5 does.
inline void scale_signals(Intensities signals, double target = 500,
                          const Execution& execution = {}) {
  const Check check{"farms::scale_signals"};
  detail::check_intensities(check, signals, detail::Sign::any, execution.threads);
  const Index trimmed = signals.rows() / 50;
  Vector<double> means(signals.cols());
  parallel_each(signals.cols(), execution.threads, [&](Index array) {
    std::vector<double> values(signals.col(array).begin(), signals.col(array).end());
    const auto first = values.begin() + trimmed;
    const auto last = values.end() - trimmed;
    std::nth_element(values.begin(), first, values.end());
    std::nth_element(first, last, values.end());
    means(array) = mean_of({first, last});
  });
  detail::scale_arrays(check, signals, means, target, execution.threads);
}

}  // namespace factome::farms
