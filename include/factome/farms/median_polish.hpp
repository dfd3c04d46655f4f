#pragma once
#include <array>
#include <cmath>
#include <factome/farms/set_block.hpp>

namespace factome::farms {

struct Polish {
  Matrix<double> expression;     ///< Sets x arrays.
  Vector<double> probe_effects;  ///< Their median in each set is 0.
};

namespace detail {

inline void polish_block(SetBlock& block, Polish& result) {
  constexpr int max_rounds = 10;
  const Index probes = block.probes();
  LaneList steps(probes);
  LaneList probe_effects(probes, Lanes::Zero());
  LaneList array_effects(block.arrays(), Lanes::Zero());
  Lanes last_total = Lanes::Zero();
  Lanes running = Lanes::Ones();  // Steps of finished sets are multiplied by 0.
  for (int round = 0; round < max_rounds && running.sum() > 0; ++round) {
    for (Index probe = 0; probe < probes; ++probe)
      probe_effects[probe] += steps[probe] = running * block.median_over_arrays(probe);
    Lanes total = Lanes::Zero();
    for (Index array = 0; array < block.arrays(); ++array) {
      Lanes* const residuals = block.array(array);
      for (Index probe = 0; probe < probes; ++probe) residuals[probe] -= steps[probe];
      const Lanes step = running * block.median_over_probes(residuals);
      array_effects[array] += step;
      Lanes sum = Lanes::Zero();  // Apart from the total, so that it stays in a register.
      for (Index probe = 0; probe < probes; ++probe) sum += (residuals[probe] -= step).abs();
      total += sum;
    }
    running *= (total > 0 && (1 - last_total / total).abs() >= 0.01).cast<double>();
    last_total = total;
  }
  const Lanes level = block.median_over_probes(probe_effects.data());
  for (Lanes& effect : probe_effects) effect -= level;
  block.scatter(probe_effects.data(), result.probe_effects.data());
  for (Index array = 0; array < block.arrays(); ++array)
    block.store(array_effects[array] + level, result.expression.col(array).data());
}

}  // namespace detail

/// Tukey's median polish of each set, with the order of steps and the stopping rule of RMA.
/// @param logs Log2 intensities, probes x arrays, set by set.
[[nodiscard]] inline Polish median_polish(const MatrixView<double>& logs, const Indices& sizes,
                                          const Execution& execution = {}) {
  Polish result{Matrix<double>(std::ssize(sizes), logs.cols()), Vector<double>(logs.rows())};
  detail::for_each_block(Check{"farms::median_polish"}, logs, sizes, execution,
                         [&](detail::SetBlock& block) { detail::polish_block(block, result); });
  return result;
}

}  // namespace factome::farms
