#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/dlmm/profile.hpp>
#include <numbers>
#include <utility>
#include <vector>

namespace factome::dlmm::detail {

/// With fewer, an outlier cannot be told from an event.
inline constexpr Index least_probes = 3;

/// No measurement is a thousandfold from the median. Such values mark bins without reads.
inline constexpr double wild_distance = 10;

/// Less hides events of two probes altogether; more lets single outliers become events.
inline constexpr double clip_deviations = 3.2;

/// Averaging segments over genes can leave this where values should be equal.
inline constexpr double rounding_error = 1e-6;

/// One sample, ready for the sampler.
struct CleanSample {
  Vector<double> values;           ///< NaN outside `chromosomes`.
  std::vector<Range> chromosomes;  ///< Those with enough observed probes.
  double median = missing_value<>;
  double noise = 0;  ///< From differences between neighbours; 0 if most are equal.
  double least = infinity;
  double most = -infinity;
  Index wild = 0;
  Index clipped = 0;
};

inline Indices observed_probes(const Vector<double>& values, Range range) {
  Indices probes;
  probes.reserve(range.size());
  for (Index probe = range.begin; probe < range.end; ++probe) {
    if (!std::isnan(values(probe))) probes.push_back(probe);
  }
  return probes;
}

inline double median_of_five(const double* x) {
  const double low = std::max(std::min(x[0], x[1]), std::min(x[2], x[3]));
  const double high = std::min(std::max(x[0], x[1]), std::max(x[2], x[3]));
  return std::max(std::min(low, high), std::min(std::max(low, high), x[4]));
}

/// Limits each value to the median of its five nearest, plus or minus `reach`; counts the changes.
inline Index clip_outliers(Vector<double>& values, const Indices& probes, double reach) {
  const Index count = std::ssize(probes);
  std::vector<double> original(count);
  for (Index place = 0; place < count; ++place) original[place] = values(probes[place]);
  Index clipped = 0;
  for (Index place = 0; place < count; ++place) {
    const double centre =
        count < 5 ? median(original)
                  : median_of_five(&original[std::clamp(place - 2, Index{0}, count - 5)]);
    values(probes[place]) = std::clamp(original[place], centre - reach, centre + reach);
    clipped += values(probes[place]) != original[place] ? 1 : 0;
  }
  return clipped;
}

/// Thousands of short runs of equal values are not segments but repeated rows, whose copies tell
/// nothing new. Marks those as missing.
inline void drop_repeats(Vector<double>& values) {
  Indices repeats;
  Index changes = 0;
  double last = missing_value<>;
  for (Index probe = 0; probe < values.size(); ++probe) {
    if (std::isnan(values(probe))) continue;
    if (std::abs(values(probe) - std::exchange(last, values(probe))) < rounding_error) {
      repeats.push_back(probe);
    } else {
      ++changes;
    }
  }
  if (changes < 500 || std::ssize(repeats) < changes * 2 / 3 || std::ssize(repeats) > 5 * changes)
    return;
  for (const Index probe : repeats) values(probe) = missing_value<>;
}

/// Segmented input is never clipped: there a lone value is a focal event and not an outlier.
inline CleanSample clean_sample(const Vector<double>& raw, const std::vector<Range>& chromosomes,
                                bool clip, bool segmented = false) {
  CleanSample sample;
  sample.values.setConstant(raw.size(), missing_value<>);
  for (const Range range : chromosomes)
    sample.values.segment(range.begin, range.size()) = raw.segment(range.begin, range.size());
  sample.median = median({sample.values.begin(), sample.values.end()});
  for (double& value : sample.values) {
    if (std::abs(value - sample.median) > wild_distance) {
      value = missing_value<>;
      ++sample.wild;
    }
  }

  if (!segmented) drop_repeats(sample.values);

  std::vector<Indices> observed;
  std::vector<double> steps;
  steps.reserve(raw.size());
  for (const Range range : chromosomes) {
    Indices probes = observed_probes(sample.values, range);
    if (std::ssize(probes) < least_probes) {
      sample.values.segment(range.begin, range.size()).setConstant(missing_value<>);
      continue;
    }
    for (std::size_t place = 1; place < probes.size(); ++place) {
      steps.push_back(std::abs(raw(probes[place]) - raw(probes[place - 1])));
    }
    sample.chromosomes.push_back(range);
    observed.push_back(std::move(probes));
  }
  if (steps.empty()) return sample;

  sample.noise = 1.4826 * median(std::move(steps)) / std::numbers::sqrt2;
  if (segmented || sample.noise < rounding_error) sample.noise = 0;
  for (const Indices& probes : observed) {
    if (clip && sample.noise > 0)
      sample.clipped += clip_outliers(sample.values, probes, clip_deviations * sample.noise);
    for (const Index probe : probes) {
      sample.least = std::min(sample.least, sample.values(probe));
      sample.most = std::max(sample.most, sample.values(probe));
    }
  }
  return sample;
}

}  // namespace factome::dlmm::detail
