#pragma once
#include <factome/farms/set_block.hpp>

namespace factome::farms {
namespace detail {

/// One step of Tukey's biweight from the median.
inline Lanes biweight_step(SetBlock& block, const Lanes* values, LaneList& distances) {
  const Lanes middle = block.median_over_probes(values);
  distances.resize(block.probes());
  for (Index probe = 0; probe < block.probes(); ++probe)
    distances[probe] = (values[probe] - middle).abs();
  const Lanes scale = (5 * block.median_over_probes(distances.data()) + 1e-4).inverse();
  Lanes sum = Lanes::Zero();
  Lanes total = Lanes::Zero();
  for (Index probe = 0; probe < block.probes(); ++probe) {
    const Lanes weight = (1 - (distances[probe] * scale).square()).max(0).square();
    sum += weight * values[probe];
    total += weight;
  }
  return sum / total;
}

}  // namespace detail

/// Tukey's biweight mean of each set in each array, as in MAS 5: sets x arrays.
/// @param logs Log2 intensities, probes x arrays, set by set.
[[nodiscard]] inline Matrix<double> biweight(const MatrixView<double>& logs, const Indices& sizes,
                                             const Execution& execution = {}) {
  return detail::summarise_arrays(
      Check{"farms::biweight"}, logs, sizes, execution,
      [distances = detail::LaneList()](detail::SetBlock& block, Lanes* values) mutable {
        return detail::biweight_step(block, values, distances);
      });
}

}  // namespace factome::farms
