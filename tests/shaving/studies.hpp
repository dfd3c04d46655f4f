#pragma once
#include <algorithm>
#include <factome/shaving.hpp>
#include <functional>

// The simulation studies of shaving, for the accuracy program and the tests.

namespace studies {

using namespace factome;

/// The selection alone, without permutations or resamples.
inline shaving::Options bare(shaving::Options options = {}) {
  options.permutations = options.permutations.value_or(0);
  options.resamples = options.resamples.value_or(0);
  return options;
}

template <std::floating_point Scalar>
shaving::Result fit(const shaving::Simulation<Scalar>& data, const shaving::Options& options = {}) {
  return shaving::fit(data.copy_number, data.expression, bare(options));
}

/// The share of `wanted` that is among `found`.
inline double recall(const Indices& found, const Indices& wanted) {
  const auto hits = std::count_if(wanted.begin(), wanted.end(), [&](Index gene) {
    return std::find(found.begin(), found.end(), gene) != found.end();
  });
  return static_cast<double>(hits) / static_cast<double>(wanted.size());
}

/// The mean of `measure` over the seeds from 1.
inline double mean_over_seeds(Index seeds, const std::function<double(std::uint64_t)>& measure,
                              int threads = 1) {
  Vector<double> values(seeds);
  shaving::detail::run_all(seeds, {.threads = threads}, [&](Index item, Monitor&) {
    values(item) = measure(static_cast<std::uint64_t>(item + 1));
  });
  return values.mean();
}

inline shaving::Simulation<> draw(shaving::SimulationOptions design, std::uint64_t seed) {
  design.seed = seed;
  return shaving::simulate(design);
}

inline double planted_recall(const shaving::SimulationOptions& design,
                             const shaving::Procedure& procedure, Index seeds, int threads = 1) {
  const auto recall_with = [&](std::uint64_t seed) {
    const auto data = draw(design, seed);
    return recall(fit(data, {.procedure = procedure}).clusters[0].members, data.modules[0]);
  };
  return mean_over_seeds(seeds, recall_with, threads);
}

/// The share of data sets whose last cluster has p <= 0.05.
inline double rejection_rate(const shaving::SimulationOptions& design,
                             const shaving::Options& options, Index sets, int threads = 1) {
  const auto rejects = [&](std::uint64_t seed) {
    shaving::Options seeded = options;
    seeded.seed = seed;
    return fit(draw(design, seed), seeded).clusters.back().p <= 0.05 ? 1.0 : 0.0;
  };
  return mean_over_seeds(sets, rejects, threads);
}

}  // namespace studies
