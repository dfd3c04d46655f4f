#pragma once
#include <concepts>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <optional>

namespace factome::stats {

enum class IcaSolver : std::uint8_t {
  picard,     ///< Picard-O: each step lowers a loss.
  symmetric,  ///< FastICA on all components at once.
  deflation,  ///< FastICA on one component after another.
};

/// The nonlinearity g: tanh y, y exp(-y^2 / 2) or y^3.
enum class Contrast : std::uint8_t { logcosh, exp, cube };

enum class IcaOrder : std::uint8_t {
  variance,  ///< Most variance explained first, and each source with a positive skew.
  as_found,  ///< Order and signs follow from the start, as in other programs.
};

struct IcaOptions {
  std::optional<Index> components = {};  ///< By default, and at most, the rank of the data.
  IcaSolver solver = IcaSolver::picard;
  Contrast contrast = Contrast::logcosh;  ///< The others are for FastICA only.

  /// Of `residual`. By default 1e-7 for Picard-O (1e-5 in float) and 1e-4 for FastICA.
  std::optional<double> tolerance = {};
  std::optional<Index> max_iterations = {};  ///< By default 500 for Picard-O and 200 for FastICA.

  /// Components x components, a row for each, on the whitened axes. By default the identity.
  Matrix<double> start = {};
  bool centre = true;  ///< Take its mean from each column.
  IcaOrder order = IcaOrder::variance;
  Execution execution = {};
};

/// How the search for a rotation ended.
struct IcaConvergence {
  Stop stop = Stop::converged;
  Index iterations = 0;  ///< Under deflation, the most that any component took.

  /// Picard-O: the largest entry of the gradient. FastICA: the largest 1 - |cosine| between a
  /// component and its last update.
  double residual = 0;
};

template <std::floating_point Scalar>
struct IcaResult {
  Matrix<Scalar> sources;    ///< Observations x components, with mean square 1.
  Matrix<double> mixing;     ///< Variables x components: data is near means + sources * mixing'.
  Matrix<double> unmixing;   ///< Components x variables: sources = (data - means) * unmixing'.
  Matrix<double> whitening;  ///< Components x variables, before the rotation.
  Vector<Scalar> means;      ///< Zero without `centre`.
  Vector<double> variance_explained;  ///< Each component's share of the total.
  Vector<double> skewness;
  Vector<double> kurtosis;  ///< In excess of the normal distribution's.
  double residual = 0;      ///< See `IcaConvergence`.
  Diagnostics diagnostics;
};

namespace detail {

inline void check_solver(const Check& check, const IcaOptions& options) {
  if (options.tolerance) check.positive("tolerance", *options.tolerance);
  if (options.max_iterations) check.at_least("max_iterations", *options.max_iterations, 1);
  if (options.solver == IcaSolver::picard && options.contrast != Contrast::logcosh) {
    check.fail("the solver picard has only the contrast logcosh; choose symmetric or deflation");
  }
}

struct IcaLimits {
  double tolerance = 0;
  Index max_iterations = 0;
};

template <std::floating_point Scalar>
IcaLimits ica_limits(const IcaOptions& options) {
  const bool picard = options.solver == IcaSolver::picard;
  constexpr double reachable = std::same_as<Scalar, float> ? 1e-5 : 1e-7;
  return {options.tolerance.value_or(picard ? reachable : 1e-4),
          options.max_iterations.value_or(picard ? 500 : 200)};
}

struct Rotation {
  Matrix<double> axes;  ///< Orthogonal, a component a column: the sources are whitened * axes.
  IcaConvergence convergence;
};

}  // namespace detail
}  // namespace factome::stats
