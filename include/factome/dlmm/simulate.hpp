#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/random.hpp>
#include <vector>

namespace factome::dlmm {

/// The defaults are the middle of the paper's design.
struct SimulationOptions {
  Index probes = 1000;
  Index samples = 30;
  Index chromosomes = 1;
  Index period = 50;         ///< Each so many probes hold a window, from 30% to 70% of the way.
  double frequency = 0.2;    ///< The share of samples in which a window is aberrant.
  double shift = 1;          ///< Of copy number there.
  bool irregular = false;    ///< Events fill random parts of their windows, and half are losses.
  double noise = 0.2;        ///< Of both copy number and expression.
  Index gene_spacing = 10;   ///< In probes.
  double effect = 2;         ///< The response of expression, in units of the noise.
  double changed = 1;        ///< The share of genes that respond at all.
  double confounding = 0.2;  ///< The chance that expression rises as much at normal copy number.
  double missing = 0;
  std::uint64_t seed = 1;
};

/// In the paper's design the true states alone give a perfect score. Here copy number is faint,
/// and only half of the genes respond.
inline constexpr SimulationOptions harder_design{.shift = 0.3, .changed = 0.5};

template <std::floating_point Scalar>
struct Simulation {
  Matrix<Scalar> copy_number;
  Indices chromosomes;
  Matrix<Scalar> expression;
  Indices probes;              ///< Of each gene.
  Matrix<Scalar> states;       ///< The truth, probes x samples: -1, 0 or 1.
  std::vector<bool> responds;  ///< The truth for each gene.
};

namespace detail {

inline Matrix<double> planted_states(const SimulationOptions& options, Random& random) {
  Matrix<double> states = Matrix<double>::Zero(options.probes, options.samples);
  const Index carriers = std::lround(options.frequency * static_cast<double>(options.samples));
  const Index width = std::max(Index{1}, options.period * 4 / 10);
  for (Index first = options.period * 3 / 10; first + width <= options.probes;
       first += options.period) {
    const Indices order = random.permutation(options.samples);
    const double sign = options.irregular && random.below(2) == 0 ? -1 : 1;
    for (Index carrier = 0; carrier < carriers; ++carrier) {
      const Index length =
          options.irregular ? std::lround(std::pow(width, 0.3 + 0.7 * random.uniform())) : width;
      states.col(order[carrier])
          .segment(first + random.below(width - length + 1), length)
          .setConstant(sign);
    }
  }
  return states;
}

}  // namespace detail

/// Paired copy number and expression with planted events, and the truth.
template <std::floating_point Scalar = double>
[[nodiscard]] Simulation<Scalar> simulate(const SimulationOptions& options = {}) {
  const Check check{"dlmm::simulate"};
  check.at_least("probes", options.probes, 1);
  check.at_least("samples", options.samples, 1);
  check.in_range("chromosomes", options.chromosomes, 1, options.probes);
  check.at_least("period", options.period, 1);
  check.at_least("gene_spacing", options.gene_spacing, 1);
  check.non_negative("shift", options.shift);
  check.non_negative("noise", options.noise);
  check.non_negative("effect", options.effect);
  check.proportion("frequency", options.frequency);
  check.proportion("changed", options.changed);
  check.proportion("confounding", options.confounding);
  check.proportion("missing", options.missing);
  check_memory(check, 3 * matrix_bytes(options.probes, options.samples), {}, "simulate less");

  Random random(options.seed, key_of("dlmm::simulate"));
  const auto measure = [&](double truth) {
    const auto value = static_cast<Scalar>(truth + options.noise * random.normal());
    return random.uniform() < options.missing ? missing_value<Scalar> : value;
  };
  Simulation<Scalar> simulation;
  simulation.states = detail::planted_states(options, random).cast<Scalar>();
  simulation.copy_number = simulation.states;
  for (Index cell = 0; cell < simulation.states.size(); ++cell)
    simulation.copy_number(cell) = measure(options.shift * simulation.states(cell));
  for (Index probe = 0; probe < options.probes; ++probe) {
    simulation.chromosomes.push_back(probe * options.chromosomes / options.probes);
    if (probe % options.gene_spacing == 0) simulation.probes.push_back(probe);
  }

  simulation.expression.resize(std::ssize(simulation.probes), options.samples);
  for (Index gene = 0; gene < simulation.expression.rows(); ++gene) {
    simulation.responds.push_back(random.uniform() < options.changed);
    for (Index sample = 0; sample < options.samples; ++sample) {
      const double state = simulation.states(simulation.probes[gene], sample);
      const bool confounded = state == 0 && random.uniform() < options.confounding;
      const double direction = (confounded ? 1 : 0) + (simulation.responds.back() ? state : 0);
      simulation.expression(gene, sample) = measure(direction * options.effect * options.noise);
    }
  }
  return simulation;
}

}  // namespace factome::dlmm
