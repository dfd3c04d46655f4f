#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/chain.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <utility>
#include <vector>

namespace factome::dlmm::detail {

/// Posterior means at one probe.
struct ProbeMeans {
  double aberrant = 0;
  double gain = 0;
  double level = 0;
  double breakpoint = 0;
};

/// Sums over sweeps, kept as differences between neighbours, so that a sweep costs one entry for
/// each piece and not for each probe. It sums probabilities rather than drawn states, which has
/// less error.
class Tally {
 public:
  explicit Tally(Index probes) : steps_(probes + 1) {}

  void add(const std::vector<Draw>& draws) {
    for (const Draw& draw : draws) {
      ProbeMeans& begin = steps_[draw.range.begin];
      ProbeMeans& end = steps_[draw.range.end];
      begin = {begin.aberrant + draw.aberrant_chance, begin.gain + draw.gain_chance,
               begin.level + draw.level, begin.breakpoint + 1};
      end = {end.aberrant - draw.aberrant_chance, end.gain - draw.gain_chance,
             end.level - draw.level, end.breakpoint};
    }
    ++sweeps_;
  }

  /// Calls `use(probe, means)` for every probe in order, and empties the tally.
  template <std::invocable<Index, ProbeMeans> Use>
  void drain(const Use& use) {
    const double scale = 1 / std::exchange(sweeps_, 0);
    ProbeMeans sum;
    for (Index probe = 0; probe + 1 < std::ssize(steps_); ++probe) {
      const ProbeMeans step = std::exchange(steps_[probe], {});
      sum = {sum.aberrant + step.aberrant, sum.gain + step.gain, sum.level + step.level};
      use(probe, ProbeMeans{sum.aberrant * scale, sum.gain * scale, sum.level * scale,
                            step.breakpoint * scale});
    }
  }

 private:
  std::vector<ProbeMeans> steps_;
  double sweeps_ = 0;
};

/// Whether this is one of `kept` steps that are spread evenly over `steps`, and how many times.
constexpr Index times_kept(Index step, Index steps, Index kept) {
  return (step + 1) * kept / steps - step * kept / steps;
}

inline StateDraw aberrant_runs(const std::vector<Draw>& draws, double baseline) {
  StateDraw runs;
  for (const Draw& draw : draws) {
    if (!draw.aberrant) continue;
    runs.push_back({static_cast<std::int32_t>(draw.range.begin),
                    static_cast<std::int32_t>(draw.range.end), draw.level > baseline});
  }
  return runs;
}

/// In the order of `Quantity`.
inline std::array<double, quantity_names.size()> quantities(const Parameters& parameters,
                                                            const std::vector<Draw>& draws) {
  double probes = 0;
  double aberrant = 0;
  for (const Draw& draw : draws) {
    probes += draw.count;
    aberrant += draw.count * draw.aberrant_chance;
  }
  return {parameters.baseline,
          std::sqrt(parameters.noise_variance),
          std::sqrt(parameters.normal_variance),
          parameters.aberrant_share,
          static_cast<double>(draws.size()),
          aberrant / probes};
}

}  // namespace factome::dlmm::detail
