#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/efa/calls.hpp>
#include <factome/efa/choose.hpp>
#include <factome/efa/estimate.hpp>
#include <factome/efa/merge.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/result.hpp>
#include <factome/efa/rotation.hpp>
#include <factome/efa/summaries.hpp>
#include <factome/stats/ranks.hpp>
#include <string>
#include <utility>
#include <vector>

namespace factome::efa {
namespace detail {

inline Index least_samples(const Options& options) {
  if (options.choice != Choice::held_out) return options.factors + 1;
  // Every fold needs a sample, and must leave more samples than factors.
  return std::max(fold_count,
                  ((options.factors + 1) * fold_count + fold_count - 2) / (fold_count - 1));
}

inline std::string too_few_samples(const Options& options, Index samples) {
  return text("factors is ", options.factors, ", which needs at least ", least_samples(options),
              " samples with data, but there are ", samples, "; use fewer factors or more samples");
}

/// Too few samples have data. Among many sets this ends the one set and not the others.
class TooFewSamples : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};

inline void add_warnings(const Data& data, Estimate& fitted) {
  auto& warnings = fitted.diagnostics.warnings;
  if (fitted.diagnostics.stop != Stop::converged) {
    warnings.emplace_back(
        "the fit stopped without converging; allow more iterations or a larger tolerance, or use a "
        "stronger penalty");
  }
  if (steepest_loading(fitted.coefficients) > 25) {
    warnings.emplace_back(
        "some loadings exceed 25, so the loss may have no minimum; use a stronger penalty");
  }
  if (distinct_minima(fitted.start_objectives) > most_rounds) {
    warnings.emplace_back(
        "the starts found many different minima, and may have missed the best; use more starts");
  }
  if (std::ssize(data.informative) < data.calls.samples())
    warnings.emplace_back("samples without data score 0");
}

inline Vector<double> rank_correlations(const Matrix<double>& score_ranks,
                                        const Vector<double>& profile, const Indices& samples) {
  const Vector<double> profile_ranks = stats::ranks(pick_rows(profile, samples));
  Vector<double> correlations(score_ranks.cols());
  for (Index factor = 0; factor < correlations.size(); ++factor) {
    correlations(factor) = stats::pearson(score_ranks.col(factor), profile_ranks);
  }
  return correlations;
}

/// Rotates a minimum and describes it.
template <std::floating_point Scalar>
Result<Scalar> describe(const Data& data, const Merged& merged, const Options& options,
                        Estimate fitted) {
  const int threads = options.execution.threads;
  const Profiles profiles = profiles_of(data, threads);
  const Matrix<double> loadings =
      expand(merged.kind, data.features, fitted.coefficients).rightCols(options.factors);
  rotate(choose_rotation(options.rotation, loadings, fitted.posterior.scores, profiles,
                         data.informative),
         fitted.coefficients, fitted.posterior);
  add_warnings(data, fitted);

  Result<Scalar> result;
  static_cast<Posterior<Scalar>&>(result) = cast<Scalar>(fitted.posterior);
  result.model = {data.calls.states,
                  expand(merged.kind, data.features, fitted.coefficients).cast<Scalar>(),
                  options.weights.cwiseProduct(merged.shares).cast<Scalar>()};
  result.objective = fitted.objective;
  const double without_factors = null_loss(data);
  result.loss_reduction = (without_factors - result.loss) / data.sample_count();
  result.kl = (without_factors -
               cross_entropy(data, fitted.coefficients, fitted.posterior.scores, threads)) /
              data.counts.dot(data.weights);

  Matrix<double> score_ranks = pick_rows(fitted.posterior.scores, data.informative);
  for (Index factor = 0; factor < options.factors; ++factor) {
    score_ranks.col(factor) = stats::ranks(score_ranks.col(factor));
  }
  result.aberration = profiles.aberration.cast<Scalar>();
  result.contrast = profiles.contrast.cast<Scalar>();
  result.aberration_correlations =
      rank_correlations(score_ranks, profiles.aberration, data.informative).cast<Scalar>();
  result.contrast_correlations =
      rank_correlations(score_ranks, profiles.contrast, data.informative).cast<Scalar>();

  result.distinct_features = data.features;
  result.start_objectives = std::move(fitted.start_objectives);
  result.diagnostics = std::move(fitted.diagnostics);
  return result;
}

template <std::floating_point Scalar>
Result<Scalar> fit_distinct(const Calls<double>& distinct, const Merged& merged, Options options) {
  const Data data(
      distinct,
      Vector<double>(pick_rows(options.weights, merged.distinct)).cwiseProduct(merged.copies),
      merged.copies, options.execution.threads);
  if (std::ssize(data.informative) < least_samples(options)) {
    throw TooFewSamples("efa::fit: " + too_few_samples(options, std::ssize(data.informative)));
  }

  std::vector<double> criterion;
  if (options.choice != Choice::none) {
    criterion = choice_criterion(data, options);
    if (criterion.empty()) return {};
    options.factors = std::min_element(criterion.begin() + 1, criterion.end()) - criterion.begin();
  }
  Estimate fitted = estimate(data, options);
  if (fitted.diagnostics.stop == Stop::cancelled) return {};
  if (!criterion.empty() && criterion.front() <= criterion[options.factors]) {
    fitted.diagnostics.warnings.emplace_back(
        "the data support no factor at all, so the scores may be noise");
  }
  Result<Scalar> result = describe<Scalar>(data, merged, options, std::move(fitted));
  result.criterion = std::move(criterion);
  return result;
}

/// Takes checked options. The calls are copied only to merge features or to widen `float`.
template <std::floating_point Scalar, std::floating_point Stored>
Result<Scalar> fit_checked(const Calls<Stored>& calls, Options options) {
  if (options.weights.size() == 0) options.weights.setOnes(calls.features());
  const Merged merged =
      merge_identical(calls, options.weights, options.collapse, options.execution.threads);
  if constexpr (std::same_as<Stored, double>) {
    if (std::ssize(merged.distinct) == calls.features()) {
      return fit_distinct<Scalar>(calls, merged, std::move(options));
    }
  }
  const Calls<double> distinct =
      subset(calls, merged.distinct, all_indices(calls.samples()), options.execution.threads);
  return fit_distinct<Scalar>(distinct, merged, std::move(options));
}

}  // namespace detail

/// Fits the factor model of van Wieringen and van de Wiel to call probabilities.
/// Sums are in double precision for either scalar type.
/// @throws InvalidInput for an impossible option, or too few samples with data.
template <std::floating_point Scalar>
[[nodiscard]] Result<Scalar> fit(const Calls<Scalar>& calls, const Options& options = {}) {
  const Check check{"efa::fit"};
  check.at_least("the number of features", calls.features(), 1);
  detail::check_options(check, options, calls.features());
  return detail::fit_checked<Scalar>(calls, options);
}

}  // namespace factome::efa
