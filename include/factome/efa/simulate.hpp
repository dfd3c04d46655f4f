#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/random.hpp>
#include <factome/efa/calls.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/states.hpp>
#include <numeric>
#include <vector>

namespace factome::efa {

struct SimulationOptions {
  Index features = 50;
  Index samples = 41;
  Index factors = 2;
  States states = {};
  Index null_features = 0;  ///< So many of the last features do not depend on the factors.
  double noise = 0;         ///< Of a measurement, where states are 1 apart; 0 gives hard calls.
  double missing = 0;       ///< The chance that a cell is missing.
  std::uint64_t seed = 1;
};

template <std::floating_point Scalar>
struct Simulation {
  Calls<Scalar> calls;
  std::vector<Matrix<Scalar>> probabilities;  ///< The same calls by state, lowest first.
  Matrix<Scalar> codes;                       ///< The true states. Both have NaN for missing.
  Model<Scalar> model;
  Matrix<Scalar> scores;  ///< The true factors: samples x factors.
};

namespace detail {

/// Factor 1 raises all aberrations, factor 2 favours gain over loss, and others act at random.
inline Matrix<double> planted_coefficients(const SimulationOptions& options, Random& random) {
  Matrix<double> coefficients =
      random.normals(options.states.aberrant() * options.features, options.factors + 1);
  for (Index row = 0; row < coefficients.rows(); ++row) {
    const int call = options.states.call(row / options.features);
    const bool is_null = row % options.features >= options.features - options.null_features;
    const std::array means{-0.5 - std::abs(call), 1.2, call < 0 ? -0.9 : 0.9};
    for (Index d = 0; d <= options.factors; ++d) {
      if (d < std::ssize(means)) coefficients(row, d) = means.at(d) + 0.4 * coefficients(row, d);
      if (d > 0 && is_null) coefficients(row, d) = 0;
    }
  }
  return coefficients;
}

inline int draw_call(const PointModel& point, States states, Index feature, Random& random) {
  double left = random.uniform();
  for (Index slot = 0; slot < states.aberrant(); ++slot) {
    left -= point.probabilities(slot)(feature);
    if (left < 0) return states.call(slot);
  }
  return normal;
}

/// What a caller would report for a noisy measurement of the true call, lowest state first.
inline std::array<double, max_aberrant_states + 1> call_probabilities(
    int call, const SimulationOptions& options, Random& random) {
  const States states = options.states;
  const double measured = call + options.noise * random.normal();
  const double nearest = std::clamp<double>(std::rint(measured), states.lowest, states.highest);
  std::array<double, max_aberrant_states + 1> likelihoods{};
  for (int state = states.lowest; state <= states.highest; ++state) {
    const double excess = std::pow(measured - state, 2) - std::pow(measured - nearest, 2);
    likelihoods[state - states.lowest] =
        excess == 0 ? 1 : std::exp(-excess / (2 * options.noise * options.noise));
  }
  const double total = std::accumulate(likelihoods.begin(), likelihoods.end(), 0.0);
  for (double& likelihood : likelihoods) likelihood /= total;
  return likelihoods;
}

}  // namespace detail

/// Draws calls from the model, and returns them with the truth.
template <std::floating_point Scalar = double>
[[nodiscard]] Simulation<Scalar> simulate(const SimulationOptions& options = {}) {
  const Check check{"efa::simulate"};
  check.at_least("features", options.features, 1);
  check.at_least("samples", options.samples, 1);
  check.in_range("factors", options.factors, 1, 100);
  detail::check_states(check, options.states);
  check.in_range("null_features", options.null_features, 0, options.features);
  check.non_negative("noise", options.noise);
  check.proportion("missing", options.missing);
  check_memory(check,
               matrix_bytes<Scalar>(options.features, options.samples) *
                   static_cast<double>(2 * options.states.aberrant() + 2),
               {}, "simulate less");

  Random random(options.seed, key_of("efa::simulate"));
  const Matrix<double> coefficients = detail::planted_coefficients(options, random);
  const Matrix<double> scores = random.normals(options.samples, options.factors);

  Simulation<Scalar> simulation;
  simulation.model = {options.states, coefficients.cast<Scalar>(),
                      Vector<Scalar>::Ones(options.features)};
  simulation.scores = scores.cast<Scalar>();
  simulation.codes.setConstant(options.features, options.samples, missing_value<Scalar>);
  simulation.probabilities.assign(options.states.aberrant() + 1, simulation.codes);

  detail::PointModel point(coefficients, options.features);
  for (Index sample = 0; sample < options.samples; ++sample) {
    point.move_to(scores.row(sample).transpose());
    for (Index feature = 0; feature < options.features; ++feature) {
      const int call = detail::draw_call(point, options.states, feature, random);
      const auto reported = detail::call_probabilities(call, options, random);
      if (random.uniform() < options.missing) continue;
      simulation.codes(feature, sample) = static_cast<Scalar>(call);
      for (std::size_t state = 0; state < simulation.probabilities.size(); ++state) {
        simulation.probabilities[state](feature, sample) = static_cast<Scalar>(reported[state]);
      }
    }
  }
  simulation.calls = soft_calls(simulation.probabilities, options.states);
  return simulation;
}

}  // namespace factome::efa
