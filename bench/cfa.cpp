// Times confirmatory factor analysis on simulated ratios. With "bench_cfa FILE", each case leaves
// its input in that file for the peers.
#include <factome/cfa.hpp>

#include "peers/experiment_file.hpp"
#include "timing.hpp"

namespace {

using namespace factome;

void add_simulated(const std::string& label, const cfa::SimulationOptions& options,
                   const Names& files) {
  const auto add = [&](const char* name, cfa::Rule rule) {
    timing::add_prepared(text(name, '/', label), [=] {
      cfa::Simulation simulated = cfa::simulate(options);
      for (const std::string& file : files) {
        peers::write_experiment(file, simulated.log_ratios, simulated.design);
      }
      return [rule, truth = std::move(simulated)] {
        return cfa::fit(cfa::ratios(truth.log_ratios), truth.design, {.rule = rule}).factors.sds(0);
      };
    });
  };
  add("calibrated", cfa::Rule::calibrated);
  add("paper", cfa::Rule::paper);
}

void add_cases(const Names& files) {
  const auto with_batch = [](cfa::SimulationOptions options) {
    options.array_spread = 0.2;
    options.batch = 1.5;
    return options;
  };
  add_simulated("18000x22/clean", {}, files);
  add_simulated("18000x22/batch", with_batch({}), files);
  add_simulated("18000x22/missing", with_batch({.missing = 0.1}), files);
  add_simulated("180000x22/batch", with_batch({.genes = 180'000}), files);
  add_simulated("50000x500/batch", with_batch({.genes = 50'000, .replicates = 80, .self_self = 20}),
                files);
  timing::add_prepared("two_colour/18000x22", [] {
    return [scan = cfa::simulate_intensities(cfa::simulate().log_ratios)] {
      return cfa::two_colour(scan.red, scan.green).hybridisation.correlation;
    };
  });
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
