#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/quadrature.hpp>

namespace factome::efa {

enum class Method : std::uint8_t {
  automatic,      ///< A self-refining lattice for one or two factors, else `gauss_hermite`.
  gauss_hermite,  ///< The paper's EM, accelerated.
};

enum class Nodes : std::uint8_t {
  adaptive,  ///< Moved to each sample's posterior.
  fixed,     ///< The paper's one grid for all samples: inaccurate beyond a few features.
};

/// How the factors are integrated out.
struct Integration {
  Method method = Method::automatic;
  Nodes nodes = Nodes::adaptive;  ///< For Gauss-Hermite.
  Index points = 0;               ///< Gauss-Hermite points for each factor; 0 chooses.
};

/// Normal priors on the parameters. Infinity removes one, and the minimum may then not exist.
struct Penalty {
  double loading_sd = 2;
  double intercept_sd = 10;
};

enum class Rotation : std::uint8_t {
  aberration,  ///< Factor 1 follows the proportion of aberrations; varimax on the others.
  varimax,     ///< Varimax on all factors.
  none,
};

enum class Choice : std::uint8_t {
  none,      ///< Fit `factors` factors.
  held_out,  ///< Choose up to `factors` by five-fold held-out loss.
  aic,       ///< Choose up to `factors` by Akaike's criterion.
};

struct Options {
  Index factors = 2;  ///< Fewer than the samples with data.
  Choice choice = Choice::none;
  Index starts = 5;    ///< For each minimum that turns up; all but the very first are random.
  bool screen = true;  ///< With many samples or features, try the starts on smaller data first.
  Integration integration = {};
  Penalty penalty = {};
  Rotation rotation = Rotation::aberration;
  Vector<double> weights = {};  ///< Each feature counts as so many copies; empty for all 1.
  bool collapse = false;        ///< Count each run of identical neighbours once.
  double tolerance = 1e-6;      ///< About twice the distance to the least objective.
  Index max_iterations = 2000;  ///< Over the data, for each start.
  std::uint64_t seed = 1;
  std::uint64_t key = 0;     ///< With the seed, selects the random stream.
  Execution execution = {};  ///< Starts run in parallel.
};

namespace detail {

inline bool uses_lattice(const Integration& integration, Index factors) {
  return integration.method == Method::automatic && factors <= 2;
}

inline bool nodes_move(const Integration& integration, Index factors) {
  return !uses_lattice(integration, factors) && integration.nodes == Nodes::adaptive;
}

inline Index points_per_factor(const Integration& integration, Index factors) {
  if (integration.points > 0) return integration.points;
  if (integration.nodes == Nodes::fixed) return 10;
  if (factors > 2) return 5;
  return factors == 1 ? 16 : 11;
}

inline void check_integration(const Check& check, const Integration& integration, Index factors) {
  if (integration.points != 0) {
    check.in_range("points", integration.points, 2, max_gauss_hermite_points);
  }
  if (uses_lattice(integration, factors) &&
      (integration.points != 0 || integration.nodes == Nodes::fixed)) {
    check.fail(integration.points != 0 ? "points" : "nodes",
               " has no effect on the automatic method with ", factors,
               factors == 1 ? " factor" : " factors", "; choose the method gauss-hermite");
  }
  const auto points = static_cast<double>(points_per_factor(integration, factors));
  const auto dimensions = static_cast<double>(factors);
  const double nodes = std::pow(points, dimensions);
  const double gigabytes = nodes * (dimensions + 6) * (dimensions + 6) * sizeof(double) / 1e9;
  if (gigabytes > 2) {
    check.fail(factors, " factors with ", points, " points each make ", nodes,
               " nodes, which need about ", std::ceil(gigabytes),
               " GB (the limit is 2); use fewer factors or fewer points");
  }
}

inline void check_options(const Check& check, const Options& options, Index features) {
  check.at_least("factors", options.factors, 1);
  check.in_range("starts", options.starts, 1, 10'000);
  check_integration(check, options.integration, options.factors);
  if (options.choice != Choice::none) check_integration(check, options.integration, 1);
  check.positive("loading_sd", options.penalty.loading_sd);
  check.positive("intercept_sd", options.penalty.intercept_sd);
  check.positive("tolerance", options.tolerance);
  check.at_least("max_iterations", options.max_iterations, 1);
  check.none_or_one_each("weights", options.weights.size(), features, "features");
  for (Index feature = 0; feature < options.weights.size(); ++feature) {
    const double weight = options.weights(feature);
    if (!std::isfinite(weight) || weight < 0) {
      check.non_negative(text("the weight of feature ", feature + 1, " (counting from 1)"), weight);
    }
  }
  const double mean_weight = options.weights.size() == 0 ? 1 : options.weights.mean();
  if (mean_weight == 0 || mean_weight > 100) {
    check.fail("the mean weight is ", mean_weight, ", but must be above 0 and at most 100;",
               " a feature counts as so many copies, so scale the weights to a mean near 1");
  }
}

}  // namespace detail
}  // namespace factome::efa
