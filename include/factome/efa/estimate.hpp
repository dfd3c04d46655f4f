#pragma once
#include <algorithm>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/lbfgs.hpp>
#include <factome/core/order.hpp>
#include <factome/core/random.hpp>
#include <factome/core/squarem.hpp>
#include <factome/efa/objective.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/posterior.hpp>
#include <factome/efa/start.hpp>
#include <functional>
#include <utility>
#include <vector>

namespace factome::efa::detail {

/// A minimum of the objective, not yet rotated.
struct Estimate {
  Matrix<double> coefficients;
  Posterior<double> posterior;
  double objective = infinity;
  Diagnostics diagnostics;
  std::vector<double> start_objectives;
};

inline Estimate descend(const Data& data, const Matrix<double>& start, const Options& options,
                        Monitor& monitor) {
  const bool on_lattice = uses_lattice(options.integration, options.factors);
  // When nodes move, the loss and its gradient disagree by the error of the quadrature.
  const MinimiserOptions limits{.tolerance = options.tolerance,
                                .max_evaluations = options.max_iterations,
                                .max_move = 2,
                                .noise = nodes_move(options.integration, options.factors)
                                             ? 1e-3 * data.sample_count()
                                             : 1e-5};
  Objective objective(data, options);
  const Vector<double> x = Objective::flatten(start);
  // L-BFGS needs no M step, so its passes are cheaper, but it needs nodes that stay in place.
  const Minimum minimum = on_lattice ? minimise_lbfgs(objective, x, limits, monitor)
                                     : minimise_squarem(objective, x, limits, monitor);
  const Pass& pass = objective.last_pass();
  return {pass.coefficients(), posterior_of(pass), minimum.value, minimum.diagnostics, {}};
}

/// Objectives closer than this are one minimum, reached with the error of the quadrature.
inline constexpr double same_minimum = 0.02;

/// Beyond so many different minima the search gives up.
inline constexpr Index most_rounds = 8;

inline Index distinct_minima(std::vector<double> objectives) {
  std::sort(objectives.begin(), objectives.end());
  const auto same = [](double a, double b) { return b - a < same_minimum; };
  return std::unique(objectives.begin(), objectives.end(), same) - objectives.begin();
}

inline std::vector<double> objectives_of(const std::vector<Estimate>& minima) {
  std::vector<double> objectives(minima.size());
  std::transform(minima.begin(), minima.end(), objectives.begin(),
                 std::mem_fn(&Estimate::objective));
  return objectives;
}

/// Among starts that reach the same minimum the earliest wins, so the seed rarely matters.
inline Index best_of(const std::vector<Estimate>& minima) {
  Index best = 0;
  for (Index other = 1; other < std::ssize(minima); ++other) {
    if (minima[other].objective < minima[best].objective - 1e-4) best = other;
  }
  return best;
}

/// Adds the minima from `count` more starts. False if cancelled.
inline bool add_minima(const Data& data, Index count,
                       const std::function<Matrix<double>(Index)>& start, const Options& options,
                       std::vector<Estimate>& minima) {
  const Index known = std::ssize(minima);
  minima.resize(known + count);
  const bool finished = parallel_for(count, options.execution, [&](Index item, Monitor& monitor) {
    minima[known + item] = descend(data, start(known + item), options, monitor);
  });
  // Only the best needs its posterior, which grows with the samples.
  const Index best = best_of(minima);
  for (Index other = 0; other < known + count; ++other) {
    if (other != best) minima[other].posterior = {};
  }
  return finished;
}

/// Where each start ends; empty if cancelled. Starts that disagree show a rugged objective, so
/// there is one round of starts for each minimum that turns up.
inline std::vector<Estimate> search(const Data& data, const Options& options) {
  const auto start = [&](Index number) {
    return number == 0
               ? principal_start(data, options.factors)
               : random_start(data, options.factors, Random(options.seed, options.key, number));
  };
  std::vector<Estimate> minima;
  for (Index round = 0;
       round < std::clamp(distinct_minima(objectives_of(minima)), Index{1}, most_rounds); ++round) {
    if (!add_minima(data, options.starts, start, options, minima)) return {};
    if (minima[best_of(minima)].diagnostics.stop != Stop::converged)
      break;  // Then no two starts end alike.
  }
  return minima;
}

/// From so many samples on, a part of them shows where the minima lie.
inline constexpr Index many_samples = 2000;

/// Searches on a tenth of the samples, and takes the best different minima on to all of them.
inline std::vector<Estimate> search_by_screening(const Data& data, const Options& options) {
  const Index count = std::max(many_samples / 4, std::ssize(data.informative) / 10);
  Indices part(count);
  for (Index place = 0; place < count; ++place)
    part[place] = data.informative[place * std::ssize(data.informative) / count];
  const Calls<double> calls = subset(data.calls, all_indices(data.features), part);
  Options rough = options;
  rough.tolerance = std::max(options.tolerance, same_minimum / 100);
  const std::vector<Estimate> screened = search(Data(calls, data.weights, data.copies), rough);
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

/// The best minimum over all starts; empty, and marked so, if cancelled.
inline Estimate estimate(const Data& data, const Options& options) {
  const bool screens = options.screen && std::ssize(data.informative) >= many_samples;
  std::vector<Estimate> minima =
      screens ? search_by_screening(data, options) : search(data, options);
  if (minima.empty()) return {};
  Estimate best = std::move(minima[best_of(minima)]);
  best.start_objectives = objectives_of(minima);
  return best;
}

}  // namespace factome::efa::detail
