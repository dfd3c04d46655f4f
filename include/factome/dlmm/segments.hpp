#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <factome/dlmm/tally.hpp>
#include <numeric>
#include <queue>
#include <utility>
#include <vector>

// One segmentation and hard calls, for users and programs that cannot take probabilities.

namespace factome::dlmm::detail {

inline int hard_call(const ProbeMeans& means, double baseline, double min_level) {
  if (means.gain > 0.5 && means.level - baseline >= min_level) return 1;
  return means.aberrant - means.gain > 0.5 && baseline - means.level >= min_level ? -1 : 0;
}

/// The breakpoint probability of one chromosome that no reported cut has claimed yet.
class UnclaimedMass {
 public:
  static constexpr Index reach = 10;

  UnclaimedMass(const std::vector<ProbeMeans>& means, Range chromosome)
      : mass_(chromosome.size() + 2 * reach) {
    for (Index probe = chromosome.begin; probe < chromosome.end; ++probe)
      mass_[probe - chromosome.begin + reach] = means[probe].breakpoint;
  }

  [[nodiscard]] double within_reach(Index place) const {
    return std::accumulate(mass_.begin() + place, mass_.begin() + place + 2 * reach + 1, 0.0);
  }

  /// The nearest probability of up to 1, a little discounted by its distance. That puts a sharp
  /// breakpoint at its peak, and a diffuse one where most of it is within reach.
  double worth(Index place, bool claim) {
    double wanted = 1;
    double sum = 0;
    for (Index step = 0; step <= 2 * reach; ++step) {
      const Index distance = (step + 1) / 2;
      double& mass = mass_[place + reach + (step % 2 == 0 ? distance : -distance)];
      const double taken = std::min(wanted, mass);
      wanted -= taken;
      sum += taken * (1 - 0.01 * static_cast<double>(distance));
      if (claim) mass -= taken;
    }
    return sum;
  }

 private:
  std::vector<double> mass_;  ///< Padded with zeros.
};

/// Cuts where the probability within ten probes reaches one half, best first. Each cut claims only
/// a probability of 1, so that both ends of a short event are found.
inline Indices likely_cuts(const std::vector<ProbeMeans>& means, Range chromosome) {
  UnclaimedMass mass(means, chromosome);
  std::priority_queue<std::pair<double, Index>> candidates;
  const auto consider = [&](Index place) {
    if (mass.within_reach(place) >= 0.5) candidates.emplace(mass.worth(place, false), place);
  };
  for (Index place = 1; place < chromosome.size(); ++place) {
    if (means[chromosome.begin + place].breakpoint > 0) consider(place);
  }
  Indices cuts;
  while (!candidates.empty()) {
    const auto [worth, place] = candidates.top();
    candidates.pop();
    if (mass.worth(place, false) < worth) {
      consider(place);
    } else {
      mass.worth(place, true);
      cuts.push_back(chromosome.begin + place);
    }
  }
  std::sort(cuts.begin(), cuts.end());
  return cuts;
}

inline ProbeMeans average(const std::vector<ProbeMeans>& means, Range range) {
  ProbeMeans sum;
  for (Index probe = range.begin; probe < range.end; ++probe) {
    sum = {sum.aberrant + means[probe].aberrant, sum.gain + means[probe].gain,
           sum.level + means[probe].level};
  }
  const auto count = static_cast<double>(range.size());
  return {sum.aberrant / count, sum.gain / count, sum.level / count};
}

inline void add_segments(const std::vector<ProbeMeans>& means, Range chromosome, double min_level,
                         SampleFit& fit) {
  Indices ends = likely_cuts(means, chromosome);
  ends.push_back(chromosome.end);
  for (Index begin = chromosome.begin; const Index end : ends) {
    const Range range{std::exchange(begin, end), end};
    const ProbeMeans mean = average(means, range);
    fit.segments.push_back({range, mean.level, hard_call(mean, fit.baseline(), min_level)});
  }
}

}  // namespace factome::dlmm::detail
