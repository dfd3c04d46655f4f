#pragma once
#include <factome/core/crew.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/core/tiles.hpp>
#include <factome/stats/ica/fastica.hpp>
#include <factome/stats/ica/moments.hpp>
#include <factome/stats/ica/options.hpp>
#include <factome/stats/ica/picard.hpp>

namespace factome::stats::detail {

/// Turns whitened data towards independent sources. Of the options it reads those of the solver.
/// @param start A component a column; orthogonal, except that deflation takes any independent ones.
template <std::floating_point Scalar>
Rotation rotate(const tiles::Padded<Scalar>& whitened, const Matrix<double>& start,
                const IcaOptions& options, int threads, Monitor& monitor) {
  const IcaLimits limits = ica_limits<Scalar>(options);
  // A thread repays its waiting with some microseconds of work in each iteration.
  const Index work =
      whitened.rows * start.rows() * (options.solver == IcaSolver::deflation ? 1 : start.cols());
  threads = threads_for(work, 50'000, threads);
  const factome::detail::Crew crew;
  const MomentsAt moments_at = [&](const Matrix<double>& axes) {
    return moments(whitened, axes, options.contrast, options.solver == IcaSolver::picard, threads);
  };
  switch (options.solver) {
    case IcaSolver::symmetric:
      return iterate_fixed_point(moments_at, start, nearest_orthogonal, limits, monitor);
    case IcaSolver::deflation: return fastica_by_deflation(moments_at, start, limits, monitor);
    case IcaSolver::picard: break;
  }
  return picard(moments_at, start, limits, std::same_as<Scalar, float> ? 1e-6 : 1e-14, monitor);
}

}  // namespace factome::stats::detail
