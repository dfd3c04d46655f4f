#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/random.hpp>
#include <factome/efa/estimate.hpp>
#include <factome/efa/integrator.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/summaries.hpp>
#include <vector>

namespace factome::efa::detail {

inline constexpr Index fold_count = 5;

/// The options for one candidate, as a part of larger work.
inline Options candidate_options(Options options, Index factors, Monitor& monitor) {
  options.factors = factors;
  options.execution = monitor.nested();
  return options;
}

/// Fits the samples outside one fold, and returns the loss of those inside it.
inline double held_out_loss(const Data& data, Index fold, const Options& options) {
  const Indices shuffled =
      pick(data.informative,
           Random(options.seed, options.key).permutation(std::ssize(data.informative)));
  Indices kept;
  Indices held;
  for (Index place = 0; place < std::ssize(shuffled); ++place) {
    (place % fold_count == fold ? held : kept).push_back(shuffled[place]);
  }
  const Calls<double> kept_calls = subset(data.calls, all_indices(data.features), kept);
  const Calls<double> held_calls = subset(data.calls, all_indices(data.features), held);
  const Data training(kept_calls, data.weights, data.copies);
  const Data testing(held_calls, data.weights, data.copies);

  if (options.factors == 0) {
    return cross_entropy(testing, frequency_intercepts(training),
                         Matrix<double>(held_calls.samples(), 0));
  }
  const Estimate fitted = estimate(training, options);
  if (fitted.diagnostics.stop == Stop::cancelled) return missing_value<>;
  return Integrator(testing, options.factors, options.integration)
      .run_accurately(fitted.coefficients)
      .loss();
}

inline double aic(const Data& data, const Options& options) {
  const auto factors = static_cast<double>(options.factors);
  double rows = 0;
  for (Index feature = 0; feature < data.features; ++feature) {
    if (data.weights(feature) * data.counts(feature) > 0)
      rows += static_cast<double>(data.slots) * data.copies(feature);
  }
  const double parameters = rows * (factors + 1) - factors * (factors - 1) / 2;
  const double loss =
      options.factors == 0 ? null_loss(data) : estimate(data, options).posterior.loss;
  return 2 * (loss + parameters);
}

/// The criterion for 0, 1, ..., `options.factors` factors; lower is better. Empty if cancelled.
inline std::vector<double> choice_criterion(const Data& data, const Options& options) {
  const Index parts = options.choice == Choice::held_out ? fold_count : 1;
  Matrix<double> values(parts, options.factors + 1);
  const bool finished =
      parallel_for(values.size(), options.execution, [&](Index item, Monitor& monitor) {
        const Options candidate = candidate_options(options, item / parts, monitor);
        values(item) = options.choice == Choice::held_out
                           ? held_out_loss(data, item % parts, candidate)
                           : aic(data, candidate);
      });
  if (!finished) return {};
  std::vector<double> sums(values.cols());
  for (Index item = 0; item < values.size(); ++item) sums[item / parts] += values(item);
  return sums;
}

}  // namespace factome::efa::detail
