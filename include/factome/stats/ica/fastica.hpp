#pragma once
#include <algorithm>
#include <cmath>
#include <concepts>
#include <factome/core/execution.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/stats/ica/moments.hpp>
#include <factome/stats/ica/options.hpp>
#include <functional>
#include <optional>
#include <utility>

namespace factome::stats::detail {

/// Makes updated axes orthonormal again, or returns nothing if they have collapsed.
using Restore = std::function<std::optional<Matrix<double>>(const Matrix<double>&)>;

/// Repeats w <- mean(z g(y)) - mean(g'(y)) w for each column w.
inline Rotation iterate_fixed_point(const MomentsAt& moments_at, Matrix<double> axes,
                                    const Restore& restore, IcaLimits limits, Monitor& monitor) {
  IcaConvergence state{.stop = Stop::iteration_limit, .residual = 1};
  while (state.stop == Stop::iteration_limit && state.iterations < limits.max_iterations) {
    if (!monitor.proceed()) return {axes, {Stop::cancelled, state.iterations, state.residual}};
    Moments moments = moments_at(axes);
    for (Index axis = 0; axis < axes.cols(); ++axis) {
      moments.pull.col(axis) -= moments.slope(axis) * axes.col(axis);
    }
    std::optional<Matrix<double>> updated = restore(moments.pull);
    if (!updated) return {axes, {Stop::stalled, state.iterations, state.residual}};

    state.residual = 0;
    for (Index axis = 0; axis < axes.cols(); ++axis) {
      const double cosine = updated->col(axis).dot(axes.col(axis));
      state.residual = std::max(state.residual, std::abs(1 - std::abs(cosine)));
    }
    axes = std::move(*updated);
    ++state.iterations;
    if (state.residual < limits.tolerance) state.stop = Stop::converged;
  }
  return {axes, state};
}

/// @param start Independent columns.
inline Rotation fastica_by_deflation(const MomentsAt& moments_at, const Matrix<double>& start,
                                     IcaLimits limits, Monitor& monitor) {
  Rotation all{start, {}};
  for (Index axis = 0; axis < start.cols(); ++axis) {
    const Restore restore = [&](const Matrix<double>& updated) -> std::optional<Matrix<double>> {
      Matrix<double> rest = updated;
      for (Index before = 0; before < axis; ++before) {
        rest.col(0) -= all.axes.col(before).dot(rest.col(0)) * all.axes.col(before);
      }
      if (rest.norm() > 1e-8 * updated.norm()) return orthonormalise(rest);
      return std::nullopt;
    };
    const auto [found, state] =
        iterate_fixed_point(moments_at, orthonormalise(start.col(axis)), restore, limits, monitor);
    // A component that never moved must still be orthogonal to those before it.
    std::optional<Matrix<double>> next = restore(found);
    for (Index spare = 0; !next; ++spare) next = restore(start.col(spare));
    all.axes.col(axis) = next->col(0);

    if (state.stop != Stop::converged) all.convergence.stop = state.stop;
    all.convergence.iterations = std::max(all.convergence.iterations, state.iterations);
    all.convergence.residual = std::max(all.convergence.residual, state.residual);
  }
  return all;
}

}  // namespace factome::stats::detail
