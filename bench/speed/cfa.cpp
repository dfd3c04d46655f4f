// Surveys confirmatory factor analysis. With "speed/cfa FILE" it times the cases of the peers, and
// each leaves its input in that file for them.
#include <factome/cfa.hpp>

#include "peers/experiment_file.hpp"
#include "timing.hpp"

namespace bench::cfa_speed {
namespace {

using namespace factome;

void add_simulated(const std::string& label, const cfa::SimulationOptions& options,
                   const Names& files) {
  const auto add = [&](const char* name, cfa::Rule rule) {
    add_prepared(text(name, '/', label), [=] {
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

cfa::SimulationOptions with_batch(cfa::SimulationOptions options) {
  options.array_spread = 0.2;
  options.batch = 1.5;
  return options;
}

void survey_use(const std::string& name, const std::function<Job(const cfa::Simulation&)>& make,
                double missing = 0) {
  survey(name, {{50, 6}, {20'000, 24}}, [=](Shape shape) {
    return make(cfa::simulate(with_batch({.genes = shape.features,
                                          .lines = shape.samples > 6 ? 3 : 1,
                                          .replicates = std::max(Index{3}, shape.samples / 6),
                                          .self_self = 0,
                                          .missing = missing})));
  });
}

template <std::floating_point Scalar = double>
void survey_fit(const std::string& variant, const cfa::Options& options, double missing = 0) {
  const auto make = [=](const cfa::Simulation& truth) {
    return
        [options, design = truth.design, values = Matrix<Scalar>(truth.log_ratios.cast<Scalar>())] {
          return cfa::fit(cfa::ratios(values), design, options).factors.sds(0);
        };
  };
  survey_use(text("cfa::fit", variant, precision<Scalar>), make, missing);
}

void add_survey() {
  survey_fit("", {});
  survey_fit<float>("", {});
  survey_fit(", 10% missing", {}, 0.1);
  survey_fit(", the paper's rule, rotated", {.rule = cfa::Rule::paper, .rotate = true});
  survey_use("cfa::two_colour", [](const cfa::Simulation& truth) {
    return [scan = cfa::simulate_intensities(truth.log_ratios)] {
      return cfa::two_colour(scan.red, scan.green).hybridisation.correlation;
    };
  });
  survey_use("cfa::counts", [](const cfa::Simulation& truth) {
    return [reads = cfa::simulate_intensities(truth.log_ratios).red] {
      return cfa::counts(reads).size_factors(0);
    };
  });
  survey_use("cfa::one_channel", [](const cfa::Simulation& truth) {
    return [values = truth.log_ratios] { return cfa::one_channel(values).values(0); };
  });
}

void add_cases(const Names& files) {
  if (files.empty()) {
    add_survey();
    return;
  }
  add_simulated("18000x22", with_batch({}), files);
  add_simulated("50000x500", with_batch({.genes = 50'000, .replicates = 80, .self_self = 20}),
                files);
}

const Suite suite("speed/cfa", add_cases);

}  // namespace
}  // namespace bench::cfa_speed
