#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/efa/fit.hpp>
#include <utility>
#include <vector>

namespace factome::efa {

struct FeatureSet {
  Indices features;       ///< Rows of the calls, counting from 0.
  std::uint64_t key = 0;  ///< Takes the place of `Options::key`.
};

namespace detail {

/// The calls, all results, and on each thread two copies of the largest set.
template <std::floating_point Scalar>
double bytes_for_sets(const Calls<Scalar>& calls, const std::vector<FeatureSet>& sets,
                      const Options& options) {
  Index largest = 0;
  for (const FeatureSet& set : sets) largest = std::max(largest, std::ssize(set.features));
  const Index per_sample = options.factors * (options.factors + 1) + 2;
  const Index workers = std::min(std::ssize(sets), thread_count(options.execution));
  return matrix_bytes<Scalar>(calls.aberrant.rows() + per_sample * std::ssize(sets),
                              calls.samples()) +
         matrix_bytes(2 * workers * largest * calls.states.aberrant(), calls.samples());
}

template <std::floating_point Scalar>
Result<Scalar> fit_features(const Calls<Scalar>& calls, const Indices& features, Options options) {
  if (std::ssize(features) == calls.features() && features == all_indices(calls.features()))
    return fit_checked<Scalar>(calls, std::move(options));
  const Calls<double> chosen =
      subset(calls, features, all_indices(calls.samples()), options.execution.threads);
  return fit_checked<Scalar>(chosen, std::move(options));
}

}  // namespace detail

/// Fits each set on its own, in parallel. A set's result does not depend on the other sets.
/// A set without features, or with too few samples that have data, is skipped: its result is
/// empty, with the reason as a warning.
/// @param options Any weights are for all rows of `calls`.
/// @throws InvalidInput for a feature out of range or an impossible option.
template <std::floating_point Scalar>
[[nodiscard]] std::vector<Result<Scalar>> fit_sets(const Calls<Scalar>& calls,
                                                   const std::vector<FeatureSet>& sets,
                                                   const Options& options = {}) {
  const Check check{"efa::fit_sets"};
  detail::check_options(check, options, calls.features());
  if (calls.samples() < detail::least_samples(options)) {
    check.fail(detail::too_few_samples(options, calls.samples()));
  }
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const Index feature : sets[set].features) {
      if (feature < 0 || feature >= calls.features()) {
        check.in_range(text("a feature of set ", set + 1, " (counting from 1)"), feature, 0,
                       calls.features() - 1);
      }
    }
  }

  check_memory(check, detail::bytes_for_sets(calls, sets, options), options.execution,
               "fit the sets in smaller groups, which gives the same results");

  std::vector<Result<Scalar>> results(sets.size());
  const auto fit_set = [&](Index set, Execution execution) {
    if (sets[set].features.empty()) {
      results[set].diagnostics = {.stop = Stop::skipped, .warnings = {"the set has no features"}};
      return;
    }
    Options own = options;
    own.key = sets[set].key;
    own.execution = std::move(execution);
    if (options.weights.size() > 0) own.weights = pick_rows(options.weights, sets[set].features);
    try {
      results[set] = detail::fit_features(calls, sets[set].features, std::move(own));
    } catch (const detail::TooFewSamples& error) {
      results[set].diagnostics = {.stop = Stop::skipped, .warnings = {error.what()}};
    }
  };
  if (sets.size() == 1) {
    fit_set(0, options.execution);
  } else {
    // Largest first, so that no thread is left alone with a large set at the end.
    const Indices order = sorted_indices(std::ssize(sets), [&](Index a, Index b) {
      return sets[a].features.size() > sets[b].features.size();
    });
    parallel_for(std::ssize(sets), options.execution,
                 [&](Index item, Monitor& monitor) { fit_set(order[item], monitor.nested()); });
  }
  return results;
}

/// The places of the results, by falling KL; empty results come last.
template <std::floating_point Scalar>
[[nodiscard]] Indices ranking(const std::vector<Result<Scalar>>& results) {
  Vector<double> kl(std::ssize(results));
  for (Index set = 0; set < kl.size(); ++set) kl(set) = results[set].kl;
  return descending_order(kl);
}

}  // namespace factome::efa
