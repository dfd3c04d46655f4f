// Times the factor analysis on simulated calls, or with "bench_efa CALLS FACTORS" on one file.
#include <factome/efa.hpp>
#include <factome/io/matrix.hpp>
#include <string>

#include "timing.hpp"

namespace {

using namespace factome;

/// The whole job: checking the codes, one start with its initialisation, rotation and summaries.
timing::Job fit_job(const Matrix<double>& codes, const efa::Options& options) {
  return [=] {
    const auto fit = efa::fit(efa::hard_calls(codes), options);
    if (fit.diagnostics.stop != Stop::converged) throw std::runtime_error("did not converge");
    return fit.loss;
  };
}

void add_simulated(const std::string& variant, const efa::SimulationOptions& shape,
                   efa::Integration integration = {}) {
  const std::string name = text(variant, "/samples:", shape.samples, "/features:", shape.features,
                                "/factors:", shape.factors);
  timing::add_prepared(name, [=] {
    return fit_job(efa::simulate(shape).codes,
                   {.factors = shape.factors, .starts = 1, .integration = integration});
  });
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

void add_cases(const Names& arguments) {
  if (arguments.size() != 2) {
    add_simulated_cases();
    return;
  }
  timing::add("file", fit_job(io::read_matrix(arguments[0]).values,
                              {.factors = std::stol(arguments[1]), .starts = 1}));
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
