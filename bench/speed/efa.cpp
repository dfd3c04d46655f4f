// Surveys the factor analysis, or with "speed/efa CALLS FACTORS" times one start on a file.
#include <factome/efa.hpp>
#include <factome/io/matrix.hpp>
#include <string>

#include "timing.hpp"

namespace bench::efa_speed {
namespace {

using namespace factome;

constexpr Sizes sizes{{8, 12}, {50, 80}};

template <std::floating_point Scalar = double>
efa::Simulation<Scalar> draw(Shape shape, efa::SimulationOptions design = {}) {
  design.features = shape.features;
  design.samples = shape.samples;
  design.noise = 0.3;
  return efa::simulate<Scalar>(design);
}

template <std::floating_point Scalar = double>
void survey_fit(const std::string& variant, const efa::Options& options,
                efa::SimulationOptions design = {}) {
  design.factors = options.factors;
  survey(text("efa::fit", variant, precision<Scalar>), sizes, [=](Shape shape) {
    return [options, calls = draw<Scalar>(shape, design).calls] {
      return efa::fit(calls, options).loss;
    };
  });
}

void survey_use(const std::string& name,
                const std::function<double(const efa::Simulation<double>&)>& use) {
  survey(name, sizes,
         [=](Shape shape) { return [use, truth = draw(shape)] { return use(truth); }; });
}

void add_survey() {
  survey_fit("", {});
  survey_fit<float>("", {});
  survey_fit(", one factor", {.factors = 1});
  survey_fit(", three factors, one start", {.factors = 3, .starts = 1});
  survey_fit(", four factors, one start", {.factors = 4, .starts = 1});
  survey_fit(", 10% missing", {}, {.missing = 0.1});
  survey_fit(", five states", {}, {.states = {-2, 2}});
  survey_fit(", Gauss-Hermite, one start",
             {.starts = 1, .integration = {efa::Method::gauss_hermite}});
  survey_fit(", fixed grid, one start",
             {.starts = 1, .integration = {efa::Method::gauss_hermite, efa::Nodes::fixed}});
  survey_fit(", held-out choice, one start", {.choice = efa::Choice::held_out, .starts = 1});
  survey_use("efa::soft_calls", [](const auto& truth) {
    return efa::soft_calls(truth.probabilities, {}).aberrant(0);
  });
  survey_use("efa::hard_calls",
             [](const auto& truth) { return efa::hard_calls(truth.codes).aberrant(0); });
  survey_use("efa::score",
             [](const auto& truth) { return efa::score(truth.model, truth.calls).loss; });
  survey_use("efa::probabilities", [](const auto& truth) {
    return efa::probabilities(truth.model, truth.scores, efa::gain)(0);
  });
  survey_use("efa::sample_distances",
             [](const auto& truth) { return efa::sample_distances(truth.calls)(0); });
  survey_use("efa::fit_sets and 3 resamples, one start", [](const auto& truth) {
    const efa::FeatureSet set{all_indices(truth.calls.features())};
    const auto fits = efa::fit_sets(truth.calls, {set}, {.starts = 1});
    return efa::resampling_test(truth.calls, set, fits[0], efa::Null::shuffled, 3, {.starts = 1})
        .kl_p;
  });
}

void add_cases(const Names& arguments) {
  if (arguments.size() != 2) {
    add_survey();
    return;
  }
  // The whole job: checking the codes, one start with its initialisation, rotation and summaries.
  add("file", [codes = io::read_matrix(arguments[0]).values, factors = std::stol(arguments[1])] {
    const auto fit = efa::fit(efa::hard_calls(codes), {.factors = factors, .starts = 1});
    if (fit.diagnostics.stop != Stop::converged) throw std::runtime_error("did not converge");
    return fit.loss;
  });
}

const Suite suite("speed/efa", add_cases);

}  // namespace
}  // namespace bench::efa_speed
