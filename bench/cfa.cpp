// Times confirmatory factor analysis on simulated ratios, or
// with "bench_cfa RATIOS TARGETS" on files whose arrays are in one order.
#include <factome/cfa.hpp>
#include <factome/io/matrix.hpp>
#include <factome/io/samples.hpp>

#include "timing.hpp"

namespace {

using namespace factome;

timing::Job fit_ratios(Matrix<double> ratios, const cfa::Design& design, cfa::Rule rule) {
  return [=, values = std::move(ratios)] {
    return static_cast<double>(
        cfa::fit(cfa::ratios(values), design, {.rule = rule}).selected.size());
  };
}

void add_simulated(const cfa::SimulationOptions& options, const std::string& label) {
  const auto add = [&](const char* name, cfa::Rule rule) {
    timing::add_prepared(text(name, '/', label), [=] {
      cfa::Simulation truth = cfa::simulate(options);
      return fit_ratios(std::move(truth.log_ratios), truth.design, rule);
    });
  };
  add("calibrated", cfa::Rule::calibrated);
  add("paper", cfa::Rule::paper);
}

void add_cases(const Names& files) {
  if (files.size() == 2) {
    const Matrix<double> ratios = io::read_matrix(files[0]).values;
    const io::SampleTable targets = io::read_sample_table(files[1]);
    const cfa::Design design = cfa::hybridisation_design(
        targets.labels("Cy5"), targets.labels("Cy3"), {.contrasts = {"CP70"}});
    timing::add("calibrated", fit_ratios(ratios, design, cfa::Rule::calibrated));
    timing::add("paper", fit_ratios(ratios, design, cfa::Rule::paper));
    return;
  }
  add_simulated({}, "18000x22/clean");
  add_simulated({.array_spread = 0.2, .batch = 1.5}, "18000x22/batch");
  add_simulated({.array_spread = 0.2, .batch = 1.5, .missing = 0.1}, "18000x22/missing");
  add_simulated({.genes = 180'000, .array_spread = 0.2, .batch = 1.5}, "180000x22/batch");
  add_simulated(
      {.genes = 50'000, .replicates = 80, .self_self = 20, .array_spread = 0.2, .batch = 1.5},
      "50000x500/batch");
  timing::add_prepared("two_colour/18000x22", [] {
    return [scan = cfa::simulate_intensities(cfa::simulate().log_ratios)] {
      return cfa::two_colour(scan.red, scan.green).hybridisation.correlation;
    };
  });
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
