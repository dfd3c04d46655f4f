#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/baseline.hpp>
#include <factome/dlmm/clean.hpp>
#include <factome/dlmm/options.hpp>

namespace factome::dlmm::detail {

struct InverseGamma {
  double shape = 0.01;
  double scale = 0.01;
};

/// The parameters that all chromosomes of a sample share.
struct Parameters {
  double baseline = 0;          ///< m
  double noise_variance = 0;    ///< sigma^2
  double normal_variance = 0;   ///< tau^2
  double aberrant_share = 0.2;  ///< omega
};

/// The priors of layer 1 for one sample. The defaults here are the paper's.
struct SamplePriors {
  double lowest = 0;  ///< Of the uniform distribution of aberrant levels.
  double highest = 0;
  double segments_shape = 0;  ///< k1 is this, plus the next for each probe of the chromosome.
  double segments_shape_per_probe = 0.01;
  double segments_rate = 0.1;  ///< k2
  double baseline_mean = 0;
  double baseline_variance = 1;
  double least_baseline = -infinity;
  double most_baseline = infinity;
  InverseGamma noise = {};
  InverseGamma normal = {};
  double max_normal_variance = infinity;

  Parameters start = {};
  bool fixed_noise = false;
  bool fixed_mixture = false;  ///< Holds omega and tau at their start.

  void fix_baseline(double level) { start.baseline = least_baseline = most_baseline = level; }
};

/// The prior of the breakpoints of one chromosome, with the Poisson rate integrated out.
class BreakpointPrior {
 public:
  BreakpointPrior(const SamplePriors& priors, Index probes)
      : shape_(priors.segments_shape +
               priors.segments_shape_per_probe * static_cast<double>(probes)),
        scale_(1 / ((1 + priors.segments_rate) * static_cast<double>(probes - 1))) {}

  /// R(k): the weight of one set of k + 1 breakpoints against one of k.
  [[nodiscard]] double odds(Index breakpoints) const {
    const auto k = static_cast<double>(breakpoints);
    return (k + 1 + shape_) * (k + 1) / (k + 2) * scale_;
  }

 private:
  double shape_;
  double scale_;
};

inline SamplePriors sample_priors(const CleanSample& sample, const Baseline& baseline,
                                  const Options& options) {
  const double noise = sample.noise > 0 ? sample.noise : options.segmented_sd;
  SamplePriors priors{.lowest = sample.least, .highest = sample.most};
  priors.start = {baseline.level, noise * noise,
                  std::pow(std::min(0.04, 0.8 * options.max_normal_sd), 2)};
  priors.fixed_noise = sample.noise == 0;
  if (options.priors == Priors::paper) return priors;

  // In a quiet genome the extremes lie so close that any level would fit them as well as normal.
  constexpr double least_reach = 0.5;
  priors.lowest = std::min(priors.lowest, baseline.level - least_reach);
  priors.highest = std::max(priors.highest, baseline.level + least_reach);
  priors.segments_shape = priors.segments_rate = 1;
  priors.segments_shape_per_probe = 0;
  priors.baseline_mean = sample.median;
  priors.baseline_variance = noise * noise;
  priors.least_baseline = baseline.level - baseline.reach;
  priors.most_baseline = baseline.level + baseline.reach;
  priors.noise = {1, noise * noise};
  priors.normal = {1, 0.02 * noise * noise};
  priors.max_normal_variance = options.max_normal_sd * options.max_normal_sd;
  return priors;
}

}  // namespace factome::dlmm::detail
