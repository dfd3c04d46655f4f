// The machine's peaks, and each model's hottest loop, as operations or bytes a second.
// An addition, a multiplication, a division and a comparison each count as one operation.
#include <factome/core/gram.hpp>
#include <factome/dlmm/gene_block.hpp>
#include <factome/efa.hpp>
#include <factome/farms.hpp>
#include <factome/stats/ica/moments.hpp>
#include <memory>

#include "timing.hpp"

namespace bench::kernels {
namespace {

using namespace factome;

/// Twelve independent chains of multiply-adds keep every unit busy.
template <std::floating_point Scalar>
[[gnu::flatten]] double multiply_add(Index steps) {
  std::array<Pack<Scalar>, 12> chains;
  for (Pack<Scalar>& chain : chains) chain.setRandom();
  const Pack<Scalar> factor = Pack<Scalar>::Random() / 2;
  for (Index step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (Pack<Scalar>& chain : chains) chain = chain * factor + factor;
  }
  double sum = 0;
  for (const Pack<Scalar>& chain : chains) sum += chain.sum();
  return sum;
}

template <std::floating_point Scalar>
void add_peak() {
  constexpr Index steps = 1'000'000;
  add_prepared(
      text("peak", precision<Scalar>), [] { return [] { return multiply_add<Scalar>(steps); }; },
      24.0 * steps * register_bytes / sizeof(Scalar));
}

/// A gradient pass on a shared grid. For each feature and node: 5 operations for the normaliser, 9
/// for the expected counts and 12 for their moments.
void add_efa() {
  constexpr Index features = 500;
  constexpr Index points = 32;
  const auto make = [] {
    const auto truth = std::make_shared<efa::Simulation<double>>(
        efa::simulate({.features = features, .samples = 4}));
    const auto data = std::make_shared<efa::detail::Data>(truth->calls, truth->model.weights,
                                                          truth->model.weights);
    const auto integrator =
        std::make_shared<efa::detail::Integrator>(*data, 2, lattice_rule(points, 4));
    return [truth, data, integrator] {
      return integrator->run(truth->model.coefficients, efa::detail::Derivatives::gradient).loss();
    };
  };
  add_prepared("efa, features at nodes", make, 26.0 * features * points * points);
}

/// For each aberrant cell: 22 operations, and 18 in the exponential.
void add_dlmm() {
  using namespace dlmm::detail;
  constexpr Index samples = 100;
  constexpr Index passes = 200;
  const auto make = [] {
    Random random(1);
    std::vector<AberrantCell> aberrant;
    for (Index sample = 0; sample < samples; sample += 2)
      aberrant.push_back({Genes::Ones(), sample});
    return [aberrant, genes = ScaledGenes(random.normals(block_genes, samples), {}),
            variates = PassVariates(samples, 1, random)] {
      GeneChain chain(genes.priors, genes.cells);
      chain.set_states(aberrant);
      for (Index pass = 0; pass < passes; ++pass) chain.pass(variates);
      return chain.state().centre(0);
    };
  };
  add_prepared("dlmm, a pass of layer 2 in float", make, 40.0 * passes * block_genes * samples / 2);
}

/// For each set of p probes: p (p + 1) operations an array for the correlations, and 2 p^2 + 24 p
/// for each iteration.
void add_farms() {
  constexpr Index probes = 16;
  constexpr Index arrays = 60;
  constexpr Index iterations = 30;
  const auto make = [] {
    const auto starts = std::make_shared<Indices>(all_indices(lane_count + 1));
    const auto sets = std::make_shared<Indices>(all_indices(lane_count));
    for (Index& start : *starts) start *= probes;
    const auto block =
        std::make_shared<farms::detail::SetBlock>(*starts, Index{probes}, Index{arrays});
    block->choose(*sets);
    block->gather(Random(1).normals(lane_count * probes, arrays));
    return [starts, sets, block] {
      const farms::Options options{.max_iterations = iterations, .tolerance = 0};
      return farms::detail::FactorModel(*block, options).run().var_z(0);
    };
  };
  add_prepared("farms, the factor model", make,
               lane_count * probes * ((probes + 1) * arrays + (2 * probes + 24) * iterations));
}

/// For each observation and component: 4 operations a component, and 30 for tanh and its sums.
template <std::floating_point Scalar>
void add_ica() {
  constexpr Index rows = 19'200;
  constexpr Index components = 20;
  const auto make = [] {
    return
        [whitened = tiles::Padded<Scalar>{Random(1)
                                              .normals(rows + tiles::strip_rows<Scalar>, components)
                                              .template cast<Scalar>(),
                                          rows}] {
          return stats::detail::moments(whitened, Matrix<double>::Identity(components, components),
                                        stats::Contrast::logcosh, true, 1)
              .slope(0);
        };
  };
  add_prepared(text("shaving, an iteration of ICA", precision<Scalar>), make,
               rows * components * (4 * components + 30));
}

void add_gram() {
  constexpr Index rows = 20'000;
  constexpr Index columns = 500;
  const auto make = [] {
    return [values = Random(1).normals(rows, columns)] { return gram(values)(0); };
  };
  add_prepared("cfa and shaving, the Gram matrix", make, 1.0 * rows * columns * (columns + 1));
}

void add_cases(const Names& /*arguments*/) {
  add_peak<double>();
  add_peak<float>();
  constexpr Index numbers = 50'000'000;
  const auto make_read = [] {
    return [values = owned_copy(Vector<double>::Ones(numbers))] { return values.sum(); };
  };
  add_prepared("peak of memory, bytes read", make_read, 8.0 * numbers);
  add_efa();
  add_dlmm();
  add_farms();
  add_ica<double>();
  add_ica<float>();
  add_gram();
}

const Suite suite("speed/kernels", add_cases);

}  // namespace
}  // namespace bench::kernels
