#pragma once
#include <factome/core/pick.hpp>
#include <factome/core/random.hpp>
#include <factome/efa/fit.hpp>
#include <factome/efa/sets.hpp>

// Soft calls give no likelihood, and neither measure of fit is near 0 for noise. So both are
// compared with their values in refitted null data.

namespace factome::efa {

enum class Null : std::uint8_t {
  shuffled,     ///< Each feature's samples are shuffled: has the set any structure?
  random_sets,  ///< As many features are drawn from all the calls: has it more than others?
};

/// After cancellation the p-values are NaN.
struct ResamplingTest {
  double loss_reduction_p = missing_value<>;
  double kl_p = missing_value<>;
  Vector<double> null_loss_reductions = {};
  Vector<double> null_kls = {};
};

namespace detail {

template <std::floating_point Scalar>
void shuffle_features(Calls<Scalar>& calls, Random& random) {
  const Calls<Scalar> original = calls;
  for (Index feature = 0; feature < calls.features(); ++feature) {
    for (Index sample = 0; const Index source : random.permutation(calls.samples())) {
      calls.observed(feature, sample) = original.observed(feature, source);
      for (Index row = feature; row < calls.aberrant.rows(); row += calls.features())
        calls.aberrant(row, sample) = original.aberrant(row, source);
      ++sample;
    }
  }
}

}  // namespace detail

/// Refits `resamples` null data sets in parallel.
/// p = (1 + those that fit as well) / (1 + resamples).
/// @param fitted The fit of `set` under `options`, as from `fit_sets`.
template <std::floating_point Scalar>
[[nodiscard]] ResamplingTest resampling_test(const Calls<Scalar>& calls, const FeatureSet& set,
                                             const Result<Scalar>& fitted, Null null,
                                             Index resamples = 99, const Options& options = {}) {
  const Check check{"efa::resampling_test"};
  check.in_range("resamples", resamples, 1, 1'000'000);
  check.in_range("the size of the set", std::ssize(set.features), 1, calls.features());
  for (const Index feature : set.features)
    check.in_range("a feature of the set", feature, 0, calls.features() - 1);
  detail::check_options(check, options, calls.features());
  ResamplingTest test{.null_loss_reductions = Vector<double>(resamples),
                      .null_kls = Vector<double>(resamples)};
  const bool finished =
      parallel_for(resamples, options.execution, [&](Index draw, Monitor& monitor) {
        Random random(options.seed, set.key,
                      key_of("efa::resampling_test") + 2 * draw + static_cast<Index>(null));
        Indices features = set.features;
        if (null == Null::random_sets) {
          features = random.permutation(calls.features());
          features.resize(set.features.size());
          std::sort(features.begin(), features.end());
        }
        auto drawn = subset(calls, features, all_indices(calls.samples()));
        if (null == Null::shuffled) detail::shuffle_features(drawn, random);
        Options own = options;
        own.key = random.bits();
        own.execution = monitor.nested();
        if (options.weights.size() > 0) own.weights = pick_rows(options.weights, features);
        try {
          const auto fit = detail::fit_checked<Scalar>(drawn, std::move(own));
          test.null_loss_reductions(draw) = fit.loss_reduction;
          test.null_kls(draw) = fit.kl;
        } catch (const detail::TooFewSamples&) {
          test.null_loss_reductions(draw) = test.null_kls(draw) = 0;
        }
      });
  if (!finished) return {};
  const auto p = [&](const Vector<double>& nulls, double observed) {
    return static_cast<double>(1 +
                               (nulls.array() >= observed - 1e-6 * std::abs(observed)).count()) /
           static_cast<double>(1 + resamples);
  };
  test.loss_reduction_p = p(test.null_loss_reductions, fitted.loss_reduction);
  test.kl_p = p(test.null_kls, fitted.kl);
  return test;
}

}  // namespace factome::efa
