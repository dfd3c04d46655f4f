#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/clean.hpp>
#include <factome/dlmm/profile.hpp>
#include <numeric>
#include <vector>

// Where nearly half of a genome is aberrant, the model cannot tell which level is normal, and a
// chain stays at whichever it finds first. So a rule without random numbers picks the level.

namespace factome::dlmm::detail {

struct Baseline {
  double level = 0;
  double reach = 0;        ///< How far from `level` a value still belongs to it.
  bool ambiguous = false;  ///< Another level is nearly as common.
};

/// Means of overlapping windows of probes, ascending.
inline std::vector<double> window_means(const Profile& profile,
                                        const std::vector<Range>& chromosomes, Index window) {
  // A few thousand windows fix the levels well enough.
  const Index stride =
      std::max({Index{1}, window / 4, static_cast<Index>(profile.observed()) / 5000});
  std::vector<double> means;
  for (const Range range : chromosomes) {
    for (Index centre = range.begin; centre < range.end; centre += stride) {
      const Index begin = std::max(range.begin, std::min(centre - window / 2, range.end - window));
      const Totals totals = profile.totals(begin, std::min(range.end, begin + window));
      if (totals.count > 0) means.push_back(totals.sum / totals.count);
    }
  }
  std::sort(means.begin(), means.end());
  return means;
}

/// The places of the most values that fit into an interval of this width.
inline Range densest(const std::vector<double>& sorted, double width) {
  Range best;
  for (Range range; range.begin < std::ssize(sorted); ++range.begin) {
    while (range.end < std::ssize(sorted) && sorted[range.end] <= sorted[range.begin] + width)
      ++range.end;
    if (range.size() > best.size()) best = range;
  }
  return best;
}

/// The densest interval is placed only roughly; a few steps of mean shift centre it.
inline double settle(const std::vector<double>& sorted, double level, double reach) {
  for (int step = 0; step < 3; ++step) {
    const auto first = std::lower_bound(sorted.begin(), sorted.end(), level - reach);
    const auto last = std::upper_bound(first, sorted.end(), level + reach);
    level = std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
  }
  return level;
}

/// The commonest level of the smoothed profile; or, among levels that are at least two thirds as
/// common, the one nearest to 0.
inline Baseline find_baseline(const Profile& profile, const CleanSample& sample, double normal_sd) {
  const double wanted = std::pow(sample.noise / normal_sd, 2) * 2;
  const double window = std::ceil(std::clamp(wanted, 1.0, std::max(1.0, profile.observed() / 50)));
  const double reach = 1.5 * std::max(normal_sd, sample.noise / std::sqrt(window));
  std::vector<double> means = window_means(profile, sample.chromosomes, static_cast<Index>(window));
  if (means.empty()) return {sample.median, reach, false};

  std::vector<double> levels;
  const Index commonest = densest(means, 2 * reach).size();
  for (Range mode; 3 * (mode = densest(means, 2 * reach)).size() >= 2 * commonest;) {
    const double level =
        levels.emplace_back(settle(means, means[mode.begin + mode.size() / 2], reach));
    std::erase_if(means, [&](double mean) { return std::abs(mean - level) <= 2 * reach; });
  }
  // Among few windows, two levels can be common by chance.
  const bool ambiguous = levels.size() > 1 && commonest >= 20;
  const auto nearer_zero = [](double a, double b) { return std::abs(a) < std::abs(b); };
  return {*std::min_element(levels.begin(), levels.end(), nearer_zero), reach, ambiguous};
}

}  // namespace factome::dlmm::detail
