// Times DLMM on simulated cohorts, or with "bench_dlmm COPY_NUMBER PROBES [EXPRESSION]" on files
// whose rows and columns are in one order. One chain, without permutations unless the name says so.
#include <factome/genome/chromosomes.hpp>

#include "dlmm/plain_sampler.hpp"
#include "dlmm/studies.hpp"
#include "timing.hpp"

namespace {

using namespace factome;

void add_simulated(const std::string& name, const dlmm::SimulationOptions& design,
                   const dlmm::Options& options) {
  timing::add_prepared(text(name, "/probes:", design.probes, "/samples:", design.samples), [=] {
    return [options, data = dlmm::simulate(design)] {
      return options.draws == 0 ? dlmm::segment(data.copy_number, data.chromosomes, options).gain(0)
                                : studies::fit(data, options).expression.scores(0);
    };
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

void add_cases(const Names& files) {
  if (files.size() < 2) {
    add_simulated_cases();
    return;
  }
  const Matrix<double> ratios = io::read_matrix(files[0]).values;
  const Indices chromosomes =
      genome::chromosome_labels(io::read_annotation(files[1]), genome::Include::all);
  timing::add("layer_1", [=] {
    return dlmm::segment(ratios, chromosomes, {.chains = 1, .draws = 0}).gain(0);
  });
  if (files.size() == 2) return;
  const Matrix<double> expression = io::read_matrix(files[2]).values;
  timing::add("both_layers", [=] {
    return dlmm::fit(ratios, chromosomes, expression, all_indices(ratios.rows()),
                     {.chains = 1, .permutations = 0})
        .expression.scores(0);
  });
  timing::add("plain",
              [=] { return plain::fit(ratios, chromosomes, expression, 10'000).responds(0); });
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
