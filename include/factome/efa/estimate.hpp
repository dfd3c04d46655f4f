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

/// The best minimum over all starts; empty, and marked so, if cancelled. Starts that disagree show
/// a rugged objective, so there is one round of starts for each minimum that turns up.
inline Estimate estimate(const Data& data, const Options& options) {
  Estimate best;
  std::vector<double> objectives;
  for (Index round = 0; round < std::clamp(distinct_minima(objectives), Index{1}, most_rounds);
       ++round) {
    std::vector<Estimate> minima(options.starts);
    const bool finished =
        parallel_for(options.starts, options.execution, [&](Index item, Monitor& monitor) {
          const Index start = round * options.starts + item;
          const Matrix<double> coefficients =
              start == 0
                  ? principal_start(data, options.factors)
                  : random_start(data, options.factors, Random(options.seed, options.key, start));
          minima[item] = descend(data, coefficients, options, monitor);
        });
    if (!finished) return {};
    for (Estimate& minimum : minima) {
      objectives.push_back(minimum.objective);
      // Among starts that reach the same minimum the earliest wins, so the seed rarely matters.
      if (objectives.size() == 1 || minimum.objective < best.objective - 1e-4)
        best = std::move(minimum);
    }
    if (best.diagnostics.stop != Stop::converged) break;  // Then no two starts end alike.
  }
  best.start_objectives = std::move(objectives);
  return best;
}

}  // namespace factome::efa::detail
