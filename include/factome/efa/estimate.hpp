#pragma once
#include <algorithm>
#include <factome/core/crew.hpp>
#include <factome/core/order.hpp>
#include <factome/efa/groups.hpp>
#include <factome/efa/merge.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/search.hpp>
#include <optional>
#include <utility>
#include <vector>

// The best minimum. Large data are screened: smaller data like them show where the minima lie.

namespace factome::efa::detail {

inline constexpr Index many_samples = 2000;
inline constexpr Index many_features = 2 * most_groups;

/// Enough to tell minima apart.
inline Options rough(Options options) {
  options.tolerance = std::max(options.tolerance, same_minimum / 100);
  return options;
}

/// Takes the best different minima of smaller data on to `data`. Empty if cancelled.
inline std::vector<Estimate> finish(const Data& data, const std::vector<Estimate>& screened,
                                    const Options& options) {
  if (screened.empty()) return {};
  Indices finalists = ascending_order(objectives_of(screened));
  const auto same = [&](Index a, Index b) {
    return screened[b].objective - screened[a].objective < same_minimum;
  };
  finalists.erase(std::unique(finalists.begin(), finalists.end(), same), finalists.end());
  std::vector<Estimate> minima;
  const auto start = [&](Index number) { return screened[finalists[number]].coefficients; };
  if (!add_minima(data, std::min(options.starts, std::ssize(finalists)), start, options, minima))
    return {};
  return minima;
}

/// Among many features, similar ones share their coefficients at first.
inline std::vector<Estimate> search_screening_features(const Data& data, const Options& options) {
  if (!options.screen || data.features < many_features) return search(data, options);
  const std::optional<Groups> groups = group_features(data, options.execution);
  if (!groups) return {};
  std::vector<Estimate> screened =
      search(Data(groups->calls, groups->weights, groups->copies), rough(options));
  for (Estimate& minimum : screened)
    minimum.coefficients =
        expand(groups->of_feature, groups->calls.features(), minimum.coefficients);
  return finish(data, screened, options);
}

/// Among many samples, the search begins on a tenth.
inline std::vector<Estimate> search_screening_samples(const Data& data, const Options& options) {
  const Index samples = std::ssize(data.informative);
  if (!options.screen || samples < many_samples) return search_screening_features(data, options);
  const Index count = std::max(many_samples / 4, samples / 10);
  Indices part(count);
  for (Index place = 0; place < count; ++place)
    part[place] = data.informative[place * samples / count];
  const Calls<double> calls =
      subset(data.calls, all_indices(data.features), part, options.execution.threads);
  return finish(data,
                search_screening_features(Data(calls, data.weights, data.copies), rough(options)),
                options);
}

/// The best minimum over all starts; empty, and marked so, if cancelled.
inline Estimate estimate(const Data& data, const Options& options) {
  const factome::detail::Crew crew;
  std::vector<Estimate> minima = search_screening_samples(data, options);
  if (minima.empty()) return {};
  Estimate best = std::move(minima[best_of(minima)]);
  best.start_objectives = objectives_of(minima);
  return best;
}

}  // namespace factome::efa::detail
