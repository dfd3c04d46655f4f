#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/random.hpp>
#include <vector>

namespace factome::shaving {

/// What lies beneath the planted modules.
enum class Background : std::uint8_t {
  noise,  ///< Standard normal.
  decoy,  ///< And modules in one matrix: 5% of the genes in copy number, 10% in expression.
  dense,  ///< And normal factors on all genes: one in copy number, three in expression.
};

struct SimulationOptions {
  Index genes = 2000;
  Index samples = 40;
  Background background = Background::decoy;
  Index modules = 1;  ///< With none, copy number and expression are independent.
  Index module_size = 50;
  double effect = 0.8;  ///< Of a module's genes, in standard deviations of the noise.
  double missing = 0;   ///< The share of values that are NaN.
  std::uint64_t seed = 1;
};

/// The model of Sheng et al. (2011), which gives no parameters; see docs/shaving.md for ours.
struct StateSimulationOptions {
  Index genes = 1500;
  Index samples = 3;
  bool shared = true;  ///< A gene has one state in all samples.
  double noise = 0;    ///< Added last, to data that are otherwise fixed by the seed.
  std::uint64_t seed = 1;
};

template <std::floating_point Scalar = double>
struct Simulation {
  Matrix<Scalar> copy_number;  ///< Genes x samples.
  Matrix<Scalar> expression;
  std::vector<Indices> modules;  ///< The genes of each, ascending.
  Matrix<double> patterns;       ///< Samples x modules.
};

namespace detail {

inline double between(Random& random, double low, double high) {
  return std::lerp(low, high, random.uniform());
}

/// A standardised indicator of a random quarter of the samples.
inline Vector<double> carrier_pattern(Index samples, Random& random) {
  const Index carriers = std::max(Index{1}, samples / 4);
  const double odds = static_cast<double>(carriers) / static_cast<double>(samples - carriers);
  const Indices order = random.permutation(samples);
  Vector<double> pattern(samples);
  for (Index sample = 0; sample < samples; ++sample) {
    pattern(sample) = order[sample] < carriers ? 1 / std::sqrt(odds) : -std::sqrt(odds);
  }
  return pattern;
}

inline void add_pattern(Matrix<double>& block, Index gene, double weight,
                        const Matrix<double>& pattern) {
  for (Index sample = 0; sample < block.cols(); ++sample)
    block(gene, sample) += weight * pattern(sample);
}

inline void add_dense_factor(Matrix<double>& block, double spread, Random& random) {
  const Matrix<double> pattern = random.normals(block.cols(), 1);
  for (Index gene = 0; gene < block.rows(); ++gene)
    add_pattern(block, gene, spread * random.normal(), pattern);
}

inline Simulation<> plant(const SimulationOptions& options) {
  const Check check{"shaving::simulate"};
  check.at_least("samples", options.samples, 2);
  check.at_least("genes", options.genes, 1);
  check.at_least("module_size", options.module_size, 1);
  check.non_negative("effect", options.effect);
  check.proportion("missing", options.missing);
  check_memory(check, 4 * matrix_bytes(options.genes, options.samples), {}, "simulate less");
  const Index decoys = options.background == Background::noise ? 0 : options.genes / 20;
  check.in_range("modules", options.modules, 0, (options.genes - 3 * decoys) / options.module_size);

  Random random(options.seed);
  Simulation<> data{random.normals(options.genes, options.samples),
                    random.normals(options.genes, options.samples),
                    {},
                    Matrix<double>(options.samples, options.modules)};
  const Indices order = random.permutation(options.genes);
  auto next = order.begin();
  const auto weight = [&] { return options.effect * between(random, 0.7, 1.3); };
  for (Index number = 0; number < options.modules; ++number, next += options.module_size) {
    const Matrix<double> pattern = carrier_pattern(options.samples, random);
    data.patterns.col(number) = pattern.col(0);
    Indices& members = data.modules.emplace_back(next, next + options.module_size);
    std::sort(members.begin(), members.end());
    for (const Index gene : members) {
      const double dosage = weight();
      add_pattern(data.copy_number, gene, dosage, pattern);
      add_pattern(data.expression, gene, dosage * between(random, 0.5, 1), pattern);
    }
  }

  const Matrix<double> silent = carrier_pattern(options.samples, random);
  const Matrix<double> regulated = random.normals(options.samples, 1);
  for (Index decoy = 0; decoy < decoys; ++decoy)
    add_pattern(data.copy_number, *next++, weight(), silent);
  for (Index decoy = 0; decoy < 2 * decoys; ++decoy) {
    const double sign = random.below(2) == 0 ? 1 : -1;
    add_pattern(data.expression, *next++, sign * weight(), regulated);
  }
  if (options.background == Background::dense) {
    add_dense_factor(data.copy_number, 0.3, random);
    for (int factor = 0; factor < 3; ++factor) add_dense_factor(data.expression, 0.5, random);
  }
  for (Index cell = 0; options.missing > 0 && cell < data.expression.size(); ++cell) {
    if (random.uniform() < options.missing) data.copy_number(cell) = missing_value<>;
    if (random.uniform() < options.missing) data.expression(cell) = missing_value<>;
  }
  return data;
}

/// -1 for deleted, 0 for normal and 1 for amplified.
inline int draw_state(Random& random) {
  const double draw = random.uniform();
  if (draw < 0.05) return -1;
  return draw < 0.9 ? 0 : 1;
}

inline Simulation<> draw_states(const StateSimulationOptions& options) {
  const Check check{"shaving::simulate_states"};
  check.at_least("samples", options.samples, 2);
  check.at_least("genes", options.genes, 1);
  check.non_negative("noise", options.noise);

  Random random(options.seed);
  Simulation<> data{0.1 * random.normals(options.genes, options.samples),
                    0.3 * random.normals(options.genes, options.samples),
                    {Indices{}},
                    {}};
  data.patterns.resize(options.samples, 1);
  for (Index sample = 0; sample < options.samples; ++sample)
    data.patterns(sample) = between(random, 0.3, 0.7);
  for (Index gene = 0; gene < options.genes; ++gene) {
    const auto amplified_copies = static_cast<double>(3 + random.below(6));
    const double response = between(random, 1, 3);
    int state = 0;
    bool aberrant = false;
    for (Index sample = 0; sample < options.samples; ++sample) {
      if (sample == 0 || !options.shared) state = draw_state(random);
      const double copies = state == 1 ? amplified_copies : 2 + state;
      data.copy_number(gene, sample) += std::log2(std::lerp(1, copies / 2, data.patterns(sample)));
      data.expression(gene, sample) += state * response;
      aberrant = aberrant || state != 0;
    }
    if (aberrant) data.modules.front().push_back(gene);
  }
  for (Matrix<double>* block : {&data.copy_number, &data.expression}) {
    *block /= block->norm() / std::sqrt(static_cast<double>(block->size()));
    *block += options.noise * random.normals(options.genes, options.samples);
  }
  return data;
}

template <std::floating_point Scalar>
Simulation<Scalar> cast(const Simulation<>& data) {
  return {data.copy_number.cast<Scalar>(), data.expression.cast<Scalar>(), data.modules,
          data.patterns};
}

}  // namespace detail

/// Modules of genes whose copy number is raised in a quarter of the samples, and whose expression
/// follows with half to all of that strength.
template <std::floating_point Scalar = double>
[[nodiscard]] Simulation<Scalar> simulate(const SimulationOptions& options = {}) {
  return detail::cast<Scalar>(detail::plant(options));
}

/// Genes that are deleted, normal or amplified, with expression in the same state. Each matrix has
/// a mean square of 1 before the last noise. The one module holds the genes that are not normal
/// throughout, and its pattern is the purity of the samples. Shave it without centring.
template <std::floating_point Scalar = double>
[[nodiscard]] Simulation<Scalar> simulate_states(const StateSimulationOptions& options = {}) {
  return detail::cast<Scalar>(detail::draw_states(options));
}

}  // namespace factome::shaving
