#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/dlmm/baseline.hpp>
#include <factome/dlmm/clean.hpp>
#include <factome/dlmm/concerns.hpp>
#include <factome/dlmm/options.hpp>
#include <factome/dlmm/run_chains.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <factome/dlmm/segments.hpp>
#include <limits>
#include <set>
#include <vector>

namespace factome::dlmm {
namespace detail {

inline std::vector<Range> chromosome_ranges(const Check& check, const Indices& labels,
                                            Index probes) {
  if (labels.empty()) return {{0, probes}};
  check.one_each("chromosomes", std::ssize(labels), probes, "probes");
  std::vector<Range> ranges;
  std::set<Index> seen;
  for (Index probe = 0; probe < probes; ++probe) {
    if (labels[probe] < 0) continue;
    if (probe == 0 || labels[probe] != labels[probe - 1]) {
      if (!seen.insert(labels[probe]).second) {
        check.fail("chromosome ", labels[probe], " resumes at probe ", probe + 1,
                   " (counting from 1); sort the probes by chromosome and position");
      }
      ranges.push_back({probe, probe});
    }
    ++ranges.back().end;
  }
  return ranges;
}

/// Across a longer run of missing probes the posterior would only repeat its ends.
inline constexpr Index longest_gap = 20;

/// The parts of the chromosomes that are left without such runs.
inline std::vector<Range> measured_stretches(const Vector<double>& values,
                                             const std::vector<Range>& chromosomes) {
  std::vector<Range> stretches;
  for (const Range chromosome : chromosomes) {
    Index begin = chromosome.begin;
    Index gap = begin;
    for (Index probe = begin; probe <= chromosome.end; ++probe) {
      if (probe < chromosome.end && std::isnan(values(probe))) continue;
      if (probe - gap > longest_gap) {
        stretches.push_back({begin, gap});
        begin = probe;
      }
      gap = probe + 1;
    }
    stretches.push_back({begin, chromosome.end});
  }
  std::erase_if(stretches, [](Range stretch) { return stretch.size() == 0; });
  return stretches;
}

/// Posterior means on the stretches that have any.
struct SamplePosterior {
  std::vector<ProbeMeans> means;
  std::vector<Range> stretches;
};

/// Counts only probes that are clearly off the baseline: few data leave any probe in doubt.
inline bool mostly_aberrant(const std::vector<ProbeMeans>& means,
                            const std::vector<Range>& chromosomes, double baseline) {
  Index probes = 0;
  Index aberrant = 0;
  for (const Range range : chromosomes) {
    probes += range.size();
    for (Index probe = range.begin; probe < range.end; ++probe)
      aberrant += std::abs(hard_call(means[probe], baseline, 0.15));
  }
  return 5 * aberrant > 2 * probes;
}

inline SamplePosterior sample_posterior(const Vector<double>& values,
                                        const std::vector<Range>& chromosomes, Index index,
                                        const Options& options, SampleFit& fit, Monitor& monitor) {
  const CleanSample sample = clean_sample(values, chromosomes, options.clip, options.segmented);
  const double given = options.baselines.size() == 0 ? missing_value<> : options.baselines(index);
  if (is_normal(options, index)) {
    const double level = std::isnan(given) ? sample.median : given;
    fit.traces.front().mean = level;
    return {std::vector(values.size(), ProbeMeans{.level = level}), chromosomes};
  }
  fit.wild_probes = sample.wild;
  fit.clipped_probes = sample.clipped;
  if (!(sample.most > sample.least)) {
    fit.skipped =
        sample.chromosomes.empty() ? "no chromosome has 3 observed probes" : "all values are equal";
    return {};
  }
  fit.sparse_chromosomes = std::ssize(chromosomes) - std::ssize(sample.chromosomes);
  fit.segmented = sample.noise == 0;

  const Profile profile(sample.values);
  Baseline baseline = find_baseline(
      profile, sample,
      std::isinf(options.max_normal_sd) ? Options{}.max_normal_sd : options.max_normal_sd);
  if (!std::isnan(given)) baseline = {given, 0, false};
  SamplePriors priors = sample_priors(sample, baseline, options);
  if (baseline.ambiguous || !std::isnan(given)) priors.fix_baseline(baseline.level);

  const std::uint64_t key = options.keys.empty() ? index : options.keys[index];
  auto means =
      SampleRun(values.size(), options, fit).run(profile, sample.chromosomes, priors, key, monitor);
  fit.ambiguous_baseline =
      std::isnan(given) &&
      (baseline.ambiguous || mostly_aberrant(means, sample.chromosomes, fit.baseline()));
  fit.chains_disagree =
      fit.monte_carlo_error > 0.05 || fit.trace(Quantity::aberrant_probes).convergence.r_hat > 1.5;
  return {std::move(means), measured_stretches(values, sample.chromosomes)};
}

template <std::floating_point Scalar>
void store(const SamplePosterior& posterior, Index sample, double min_level,
           Segmentation<Scalar>& result) {
  SampleFit& fit = result.samples[sample];
  for (const Range stretch : posterior.stretches) {
    for (Index probe = stretch.begin; probe < stretch.end; ++probe) {
      const ProbeMeans& means = posterior.means[probe];
      // Running sums leave rounding error.
      const double aberrant = std::clamp(means.aberrant, 0.0, 1.0);
      const double gain = std::clamp(means.gain, 0.0, aberrant);
      result.loss(probe, sample) = static_cast<Scalar>(aberrant - gain);
      result.normal(probe, sample) = static_cast<Scalar>(1 - aberrant);
      result.gain(probe, sample) = static_cast<Scalar>(gain);
      result.level(probe, sample) = static_cast<Scalar>(means.level);
      result.breakpoint(probe, sample) = static_cast<Scalar>(means.breakpoint);
      result.calls(probe, sample) =
          static_cast<Scalar>(hard_call(means, fit.baseline(), min_level));
    }
    add_segments(posterior.means, stretch, min_level, fit);
  }
}

template <std::floating_point Scalar>
Segmentation<Scalar> segment(const MatrixView<Scalar>& copy_number, const Indices& labels,
                             const Options& options) {
  const Check check{"dlmm::segment"};
  const Index samples = copy_number.cols();
  check.in_range("the number of probes", copy_number.rows(), least_probes,
                 std::numeric_limits<std::int32_t>::max());
  check.at_least("the number of samples", samples, 1);
  check_options(check, options, samples);
  check_size<Scalar>(copy_number.rows(), 0, samples, options);
  check.no_infinity("copy number", copy_number);
  const std::vector<Range> chromosomes = chromosome_ranges(check, labels, copy_number.rows());

  Segmentation<Scalar> result;
  const std::array matrices{&result.loss,  &result.normal,     &result.gain,
                            &result.level, &result.breakpoint, &result.calls};
  for (Matrix<Scalar>* matrix : matrices)
    *matrix = large_matrix<Scalar>(copy_number.rows(), samples);
  result.samples.resize(samples);
  const bool finished =
      parallel_for(samples, options.execution, [&](Index sample, Monitor& monitor) {
        for (Matrix<Scalar>* matrix : matrices)
          matrix->col(sample).setConstant(missing_value<Scalar>);
        const Vector<double> values = copy_number.col(sample).template cast<double>();
        store(
            sample_posterior(values, chromosomes, sample, options, result.samples[sample], monitor),
            sample, options.min_level, result);
      });
  if (!finished) return {};

  const bool disagree = std::any_of(result.samples.begin(), result.samples.end(),
                                    [](const auto& fit) { return fit.chains_disagree; });
  result.diagnostics = {disagree ? Stop::iteration_limit : Stop::converged,
                        options.burn_in + options.sweeps};
  for (const Concern& concern : concerns(result.samples)) {
    result.diagnostics.warnings.push_back(
        text(concern.samples.size(), " of ", samples, " samples, first sample ",
             concern.samples.front() + 1, " (counting from 1): ", concern.text));
  }
  return result;
}

}  // namespace detail

/// Layer 1 alone: segments and calls each sample, with probabilities.
/// @param copy_number Log2 ratios, probes x samples, in genome order; NaN for missing.
/// @param chromosomes A label for each probe, negative to leave it out; empty for one chromosome.
/// @throws InvalidInput for infinite values, unsorted labels or an impossible option.
template <RealMatrix CopyNumber>
[[nodiscard]] Segmentation<typename CopyNumber::Scalar> segment(const CopyNumber& copy_number,
                                                                const Indices& chromosomes = {},
                                                                const Options& options = {}) {
  return detail::segment<typename CopyNumber::Scalar>(copy_number, chromosomes, options);
}

}  // namespace factome::dlmm
