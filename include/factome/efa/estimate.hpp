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
                                .max_evaluations = options.max_passes,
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

/// The best minimum over all starts; empty, and marked so, if cancelled.
inline Estimate estimate(const Data& data, const Options& options) {
  std::vector<Estimate> minima(options.starts);
  const bool finished =
      parallel_for(options.starts, options.execution, [&](Index start, Monitor& monitor) {
        const Matrix<double> coefficients =
            start == 0
                ? principal_start(data, options.factors)
                : random_start(data, options.factors, Random(options.seed, options.key, start));
        minima[start] = descend(data, coefficients, options, monitor);
      });
  if (!finished) return {};

  // Among starts that reach the same minimum the earliest wins, so that the seed rarely matters.
  constexpr double same_minimum = 1e-4;
  std::vector<double> objectives;
  Estimate* best = minima.data();
  for (Estimate& minimum : minima) {
    objectives.push_back(minimum.objective);
    if (minimum.objective < best->objective - same_minimum) best = &minimum;
  }
  best->start_objectives = std::move(objectives);
  return std::move(*best);
}

}  // namespace factome::efa::detail
