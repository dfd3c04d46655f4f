#pragma once
#include <factome/farms/set_block.hpp>
#include <span>

namespace factome::farms {
namespace detail {

inline Lanes trimmed_mean(std::span<const Lanes> values) {
  // Distances from the first value keep the sums of squares accurate.
  const Lanes& origin = values.front();
  Lanes sum = Lanes::Zero();
  Lanes squares = Lanes::Zero();
  Lanes least = Lanes::Zero();
  Lanes most = Lanes::Zero();
  for (const Lanes& value : values) {
    sum += value - origin;
    squares += (value - origin).square();
    least = least.min(value - origin);
    most = most.max(value - origin);
  }
  const auto count = static_cast<double>(values.size());
  if (count < 4) return origin + sum / count;
  const Lanes mean = (sum - least - most) / (count - 2);
  const Lanes variance =
      (squares - least.square() - most.square() - (count - 2) * mean.square()) / (count - 3);
  const Lanes limit = 9 * variance.max(0) + 1e-12 * squares;  // Rounding must not exclude them all.
  Lanes kept = Lanes::Zero();
  sum.setZero();
  for (const Lanes& value : values) {
    const Lanes inside = ((value - origin - mean).square() <= limit).cast<double>();
    sum += inside * value;
    kept += inside;
  }
  return sum / kept;
}

}  // namespace detail

/// MAS 4's summary of each set in each array: the mean of the values within three standard
/// deviations, where mean and deviation leave out the two extremes. Sets x arrays.
/// @param values Usually PM - MM, not logged.
[[nodiscard]] inline Matrix<double> average_difference(const MatrixView<double>& values,
                                                       const Indices& sizes,
                                                       const Execution& execution = {}) {
  return detail::summarise_arrays(Check{"farms::average_difference"}, values, sizes, execution,
                                  [](detail::SetBlock& block, const Lanes* probes) {
                                    return detail::trimmed_mean({probes, probes + block.probes()});
                                  });
}

/// The median of each set in each array, which is what affy computes under the name "avgdiff".
[[nodiscard]] inline Matrix<double> set_medians(const MatrixView<double>& values,
                                                const Indices& sizes,
                                                const Execution& execution = {}) {
  return detail::summarise_arrays(Check{"farms::set_medians"}, values, sizes, execution,
                                  [](detail::SetBlock& block, const Lanes* probes) {
                                    return block.median_over_probes(probes);
                                  });
}

}  // namespace factome::farms
