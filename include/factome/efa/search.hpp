#pragma once
#include <algorithm>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/lbfgs.hpp>
#include <factome/core/random.hpp>
#include <factome/core/squarem.hpp>
#include <factome/efa/objective.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/posterior.hpp>
#include <factome/efa/start.hpp>
#include <functional>
#include <utility>
#include <vector>

// Descents from several starts.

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
                        Monitor& monitor, int threads = 1) {
  const bool on_lattice = uses_lattice(options.integration, options.factors);
  // When nodes move, the loss and its gradient disagree by the error of the quadrature.
  const MinimiserOptions limits{.tolerance = options.tolerance,
                                .max_evaluations = options.max_iterations,
                                .max_move = 2,
                                .noise = nodes_move(options.integration, options.factors)
                                             ? 1e-3 * data.sample_count()
                                             : 1e-5};
  Objective objective(data, options, threads);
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
    minima[known + item] =
        descend(data, start(known + item), options, monitor, options.execution.threads);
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
               ? principal_start(data, options.factors, options.execution.threads)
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

}  // namespace factome::efa::detail
