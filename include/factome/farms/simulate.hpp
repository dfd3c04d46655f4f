#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/random.hpp>
#include <factome/genome/chip.hpp>
#include <vector>

namespace factome::farms {

struct SimulationOptions {
  Index sets = 2000;
  Index probes = 11;  ///< In each set.
  Index arrays = 12;
  double changed = 0.1;  ///< The share of sets that differ between the two halves of the arrays.
  double effect = 1.5;   ///< Their log2 ratio, up or down.
  double noise = 0.15;   ///< Of a cell's log2 intensity.
  std::uint64_t seed = 1;
};

struct Simulation {
  genome::Chip chip;
  Matrix<double> intensities;  ///< PM above MM; exact in `float`, as a binary CEL file holds them.
  Matrix<double> expression;   ///< The truth in log2, sets x arrays.
  std::vector<bool> changed;
};

namespace detail {

/// A square chip, with each mismatch below its probe and the pairs scattered.
inline genome::Chip scattered_chip(const SimulationOptions& options, Random& random) {
  const Index pairs = options.sets * options.probes;
  const Index side = 2 * static_cast<Index>(std::ceil(std::sqrt(static_cast<double>(pairs) / 2)));
  genome::Chip chip{.sizes = Indices(options.sets, options.probes),
                    .width = side,
                    .height = side,
                    .type = "Simulated"};
  for (Index set = 1; set <= options.sets; ++set) chip.sets.push_back(text("set", set, "_at"));
  const Indices places = random.permutation(side * side / 2);
  for (Index pair = 0; pair < pairs; ++pair) {
    chip.pm.push_back({places[pair] % side, places[pair] / side * 2});
    chip.mm.push_back({chip.pm.back().x, chip.pm.back().y + 1});
  }
  return chip;
}

}  // namespace detail

/// Probes with their own affinities and unspecific binding, on arrays of their own brightness.
[[nodiscard]] inline Simulation simulate(const SimulationOptions& options = {}) {
  const Check check{"farms::simulate"};
  check.in_range("sets", options.sets, 1, 2'000'000);
  check.in_range("probes", options.probes, 1, 100);
  check.in_range("arrays", options.arrays, 1, 100'000);
  check.proportion("changed", options.changed);
  check.between("effect", options.effect, 0, 10);
  check.between("noise", options.noise, 0, 3);
  check_memory(check, 2 * matrix_bytes(options.sets * options.probes, options.arrays), {},
               "simulate less");
  Random random(options.seed, key_of("farms::simulate"));
  const Index pairs = options.sets * options.probes;
  Simulation truth{detail::scattered_chip(options, random),
                   Matrix<double>(2 * pairs, options.arrays),
                   Matrix<double>(options.sets, options.arrays),
                   {}};
  for (Index set = 0; set < options.sets; ++set) {
    truth.changed.push_back(random.uniform() < options.changed);
    truth.expression.row(set).setConstant(7.5 + 2 * random.normal());
    const double effect = random.uniform() < 0.5 ? -options.effect : options.effect;
    if (truth.changed.back()) truth.expression.row(set).tail(options.arrays / 2).array() += effect;
  }
  const Vector<double> affinities = (0.5 * random.normals(pairs, 1)).array().exp();
  const Vector<double> unspecific = 40 * (0.4 * random.normals(pairs, 1)).array().exp();
  for (Index array = 0; array < options.arrays; ++array) {
    const double gain = std::exp(0.2 * random.normal());
    const double offset = 40 + 20 * random.uniform();
    const auto measure = [&](double bound) {
      return static_cast<float>(offset + gain * bound * std::exp2(options.noise * random.normal()));
    };
    for (Index pair = 0; pair < pairs; ++pair) {
      const double specific =
          affinities(pair) * std::exp2(truth.expression(pair / options.probes, array));
      truth.intensities(pair, array) = measure(unspecific(pair) + specific);
      truth.intensities(pairs + pair, array) = measure(unspecific(pair) + 0.2 * specific);
    }
  }
  return truth;
}

}  // namespace factome::farms
