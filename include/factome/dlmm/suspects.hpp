#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/profile.hpp>
#include <vector>

// An event of a few dozen probes needs both of its breakpoints at once, and on a dense array random
// proposals may never hit it. So the windows that stand out are listed first, and proposed often.

namespace factome::dlmm::detail {

/// How far a window stands out from its surroundings: a squared t statistic times the variance.
inline double contrast(const Profile& profile, Range window, Totals around) {
  const Totals inside = profile.totals(window.begin, window.end);
  const double excess = inside.sum * around.count - around.sum * inside.count;
  return excess * excess /
         std::max(1.0, inside.count * (around.count - inside.count) * around.count);
}

inline Range surroundings(Range window, Range chromosome) {
  const Index flank = 3 * window.size() + 4;
  return {std::max(chromosome.begin, window.begin - flank),
          std::min(chromosome.end, window.end + flank)};
}

/// Moves each end to its best place nearby.
inline Range sharpen(const Profile& profile, Range window, Range chromosome) {
  const Range region = surroundings(window, chromosome);
  const Totals around = profile.totals(region.begin, region.end);
  const Index reach = 1 + window.size() / 2;
  double best = contrast(profile, window, around);
  for (Index Range::* const end : {&Range::begin, &Range::end}) {
    Range moved = window;
    const Index first = std::max(region.begin + 1, window.*end - reach);
    const Index last = std::min(region.end - 1, window.*end + reach);
    for (moved.*end = first; moved.*end <= last; ++(moved.*end)) {
      const double height = moved.size() > 0 ? contrast(profile, moved, around) : 0;
      if (height > best) {
        best = height;
        window = moved;
      }
    }
  }
  return window;
}

/// The windows inside a chromosome that stand out by about three standard errors, at any width.
inline std::vector<Range> suspect_windows(const Profile& profile, Range chromosome,
                                          double noise_variance) {
  std::vector<Range> suspects;
  for (Index width = 1; width + 2 <= std::min(chromosome.size(), Index{1000});
       width += std::max(Index{1}, width * 3 / 4)) {
    Range peak;
    double peak_height = 0;
    for (Index begin = chromosome.begin + 1; begin + width < chromosome.end;
         begin += 1 + width / 4) {
      const Range window{begin, begin + width};
      const Range region = surroundings(window, chromosome);
      const double height = contrast(profile, window, profile.totals(region.begin, region.end));
      if (height <= 9 * noise_variance) continue;
      if (peak_height > 0 && begin >= peak.end) {
        suspects.push_back(sharpen(profile, peak, chromosome));
        peak_height = 0;
      }
      if (height > peak_height) {
        peak = window;
        peak_height = height;
      }
    }
    if (peak_height > 0) suspects.push_back(sharpen(profile, peak, chromosome));
  }
  std::sort(suspects.begin(), suspects.end());
  suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());
  return suspects;
}

}  // namespace factome::dlmm::detail
