// Times the factor analysis on simulated calls, or with "bench_efa CALLS FACTORS" on one file.
#include <benchmark/benchmark.h>

#include <factome/efa.hpp>
#include <factome/io/matrix.hpp>
#include <iostream>
#include <string>

namespace {

using namespace factome;

/// The whole job: checking the codes, one start with its initialisation, rotation and summaries.
void time_fit(benchmark::State& state, const Matrix<double>& codes, const efa::Options& options) {
  efa::Result<double> fit;
  for ([[maybe_unused]] auto iteration : state) fit = efa::fit(efa::hard_calls(codes), options);
  state.counters["passes"] = static_cast<double>(fit.diagnostics.iterations);
  state.counters["loss"] = fit.loss;
  if (fit.diagnostics.stop != Stop::converged) state.SkipWithError("did not converge");
}

void add_simulated(const std::string& variant, const efa::SimulationOptions& shape,
                   efa::Integration integration = {}) {
  const std::string name = text(variant, "/samples:", shape.samples, "/features:", shape.features,
                                "/factors:", shape.factors);
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    time_fit(state, efa::simulate(shape).codes,
             {.factors = shape.factors, .starts = 1, .integration = integration});
  })->Unit(benchmark::kMillisecond);
}

void add_simulated_cases() {
  for (const Index factors : {1, 2, 3, 4})
    add_simulated("fit", {.features = 50, .samples = 41, .factors = factors});
  add_simulated("fit", {.features = 100, .samples = 500});
  add_simulated("fit", {.features = 100, .samples = 5000});
  add_simulated("fit", {.features = 1000, .samples = 500});
  add_simulated("missing", {.features = 100, .samples = 500, .missing = 0.1});
  add_simulated("five_states", {.features = 100, .samples = 500, .states = {-2, 2}});
  add_simulated("adaptive", {.features = 100, .samples = 500}, {efa::Method::gauss_hermite});
  add_simulated("fixed", {.features = 100, .samples = 500},
                {efa::Method::gauss_hermite, efa::Nodes::fixed});
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc == 3) {
    benchmark::RegisterBenchmark("file", time_fit, io::read_matrix(argv[1]).values,
                                 efa::Options{.factors = std::stol(argv[2]), .starts = 1})
        ->Unit(benchmark::kMillisecond);
  } else {
    add_simulated_cases();
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
