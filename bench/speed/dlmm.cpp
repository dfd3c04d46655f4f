// Surveys DLMM, or with "speed/dlmm COPY_NUMBER PROBES [EXPRESSION]" times one chain without
// permutations on files whose rows and columns are in one order.
#include <factome/genome/chromosomes.hpp>

#include "dlmm/plain_sampler.hpp"
#include "dlmm/studies.hpp"
#include "timing.hpp"

namespace bench::dlmm_speed {
namespace {

using namespace factome;

template <std::floating_point Scalar = double>
dlmm::Simulation<Scalar> draw(Shape shape, double missing) {
  return dlmm::simulate<Scalar>({.probes = shape.features,
                                 .samples = shape.samples,
                                 .chromosomes = std::min(Index{22}, shape.features / 50),
                                 .period = std::max(Index{20}, shape.features / 40),
                                 .shift = 0.4,
                                 .irregular = true,
                                 .gene_spacing = 1,
                                 .missing = missing});
}

template <std::floating_point Scalar = double>
void survey_segment(const std::string& variant, const dlmm::Options& options, double missing = 0) {
  survey(text("dlmm::segment", variant, precision<Scalar>), {{50, 1}, {6000, 4}}, [=](Shape shape) {
    return [options, data = draw<Scalar>(shape, missing)] {
      return dlmm::segment(data.copy_number, data.chromosomes, options).gain(0);
    };
  });
}

template <std::floating_point Scalar = double>
void survey_associate(const std::string& variant, double missing = 0) {
  survey(text("dlmm::associate", variant, precision<Scalar>), {{50, 6}, {800, 20}},
         [=](Shape shape) {
           const auto data = draw<Scalar>(shape, missing);
           return [data, calls = dlmm::segment(data.copy_number, data.chromosomes, {.chains = 1})] {
             return dlmm::associate(calls, data.expression, data.probes).scores(0);
           };
         });
}

void add_survey() {
  survey_segment("", {});
  survey_segment<float>("", {});
  survey_segment(", 10% missing", {}, 0.1);
  survey_segment(", the paper's priors", {.priors = dlmm::Priors::paper});
  survey_associate("");
  survey_associate<float>("");
  survey_associate(", 10% missing", 0.1);
}

void add_cases(const Names& files) {
  if (files.size() < 2) {
    add_survey();
    return;
  }
  const Matrix<double> ratios = io::read_matrix(files[0]).values;
  const Indices chromosomes =
      genome::chromosome_labels(io::read_annotation(files[1]), genome::Include::all);
  add("layer_1",
      [=] { return dlmm::segment(ratios, chromosomes, {.chains = 1, .draws = 0}).gain(0); });
  if (files.size() == 2) return;
  const Matrix<double> expression = io::read_matrix(files[2]).values;
  add("both_layers", [=] {
    return dlmm::fit(ratios, chromosomes, expression, all_indices(ratios.rows()),
                     {.chains = 1, .permutations = 0})
        .expression.scores(0);
  });
  add("plain", [=] { return plain::fit(ratios, chromosomes, expression, 10'000).responds(0); });
}

const Suite suite("speed/dlmm", add_cases);

}  // namespace
}  // namespace bench::dlmm_speed
