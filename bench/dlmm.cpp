// Times DLMM on simulated cohorts, or with "bench_dlmm COPY_NUMBER PROBES [EXPRESSION]" on files
// whose rows and columns are in one order. One chain, without permutations unless the name says so.
#include <benchmark/benchmark.h>

#include <factome/genome/chromosomes.hpp>
#include <functional>
#include <iostream>

#include "dlmm/plain_sampler.hpp"
#include "dlmm/studies.hpp"

namespace {

using namespace factome;

void add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
}

void repeat(benchmark::State& state, const std::function<double()>& job) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(job());
}

void add_simulated(const std::string& name, const dlmm::SimulationOptions& design,
                   const dlmm::Options& options) {
  add(text(name, "/probes:", design.probes, "/samples:", design.samples),
      [=](benchmark::State& state) {
        const auto data = dlmm::simulate(design);
        repeat(state, [&] {
          return options.draws == 0
                     ? dlmm::segment(data.copy_number, data.chromosomes, options).gain(0)
                     : studies::fit(data, options).expression.scores(0);
        });
      });
}

void add_simulated_cases() {
  const auto cohort = [](Index probes, Index samples) {
    return dlmm::SimulationOptions{.probes = probes,
                                   .samples = samples,
                                   .chromosomes = 22,
                                   .period = probes / 40,
                                   .shift = 0.4,
                                   .irregular = true,
                                   .gene_spacing = 1};
  };
  for (const auto& design : {cohort(6000, 40), cohort(60'000, 40), cohort(6000, 400)}) {
    add_simulated("layer_1", design, {.chains = 1, .draws = 0});
    add_simulated("both_layers", design, {.chains = 1, .permutations = 0});
  }
  add_simulated("defaults_with_permutations", cohort(6000, 40), {});
  add_simulated("layer_1", studies::dense_array, {.chains = 1, .draws = 0});
}

void add_file_cases(const studies::Cohort& cohort) {
  const Matrix<double>& ratios = cohort.copy_number.values;
  add("layer_1", [&](benchmark::State& state) {
    repeat(state, [&] {
      return dlmm::segment(ratios, cohort.chromosomes, {.chains = 1, .draws = 0}).gain(0);
    });
  });
  if (cohort.expression.size() == 0) return;
  add("both_layers", [&](benchmark::State& state) {
    repeat(state, [&] {
      return dlmm::fit(ratios, cohort.chromosomes, cohort.expression, all_indices(ratios.rows()),
                       {.chains = 1, .permutations = 0})
          .expression.scores(0);
    });
  });
  add("plain", [&](benchmark::State& state) {
    repeat(state, [&] {
      return plain::fit(ratios, cohort.chromosomes, cohort.expression, 10'000).responds(0);
    });
  });
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  studies::Cohort cohort;
  if (argc >= 3) {
    cohort.copy_number = io::read_matrix(argv[1]);
    cohort.chromosomes =
        genome::chromosome_labels(io::read_annotation(argv[2]), genome::Include::all);
    if (argc > 3) cohort.expression = io::read_matrix(argv[3]).values;
    add_file_cases(cohort);
  } else {
    add_simulated_cases();
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
