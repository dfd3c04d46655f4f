// Surveys the Affymetrix chain, or times it with "speed/farms CDF CEL..." on files.
// "speed/farms multiply COUNT FOLDER CEL..." makes so many binary scans from a few, with noise.
#include <factome/farms.hpp>
#include <factome/io.hpp>
#include <memory>

#include "timing.hpp"

namespace bench::farms_speed {
namespace {

using namespace factome;

struct Input {
  genome::Chip chip;
  Matrix<double> both;

  [[nodiscard]] auto pm() const { return both.topRows(std::ssize(chip.pm)); }
};

using Stage = std::function<double(const Input&)>;

Stage chain(const farms::Options& options) {
  return [=](const Input& input) {
    const Index rows = options.chain.uses_mismatches() ? input.both.rows() : input.pm().rows();
    return farms::process(input.both.topRows(rows), input.chip, options).expression(0);
  };
}

/// Each gets its own copy of the intensities, as in R, and that is timed too.
std::vector<std::pair<std::string, Stage>> stages() {
  using enum farms::Summary;
  return {{"process", chain({})},
          {"process, rma", chain({.chain = farms::presets::rma, .calls = false})},
          {"process, mas5", chain({.chain = farms::presets::mas5, .calls = false})},
          {"process, lfarms", chain({.chain = farms::presets::lfarms})},
          {"process, Laplacian", chain({.laplacian = true})},
          {"process, VSN", chain({.chain = {.normalisation = farms::Normalisation::vsn}})},
          {"process, Li-Wong", chain({.chain = {.summary = li_wong}, .calls = false})},
          {"process, constant, PM-MM, average",
           chain({.chain = {.normalisation = farms::Normalisation::constant,
                            .pm_correction = farms::PmCorrection::subtract_mm,
                            .summary = average_difference},
                  .calls = false})},
          {"normalise_quantiles",
           [](const Input& input) {
             Matrix<double> values = owned_copy(input.pm());
             return farms::normalise_quantiles(values)(0);
           }},
          {"median_polish",
           [](const Input& input) {
             Matrix<double> logs = owned_copy(input.pm());
             farms::to_log2(logs);
             return farms::median_polish(logs, input.chip.sizes).expression(0);
           }},
          {"detection_p_values", [](const Input& input) {
             return farms::detection_p_values(input.pm(), input.both.bottomRows(input.pm().rows()),
                                              input.chip.sizes)(0);
           }}};
}

void survey_use(const std::string& name, const std::function<Job(const Input&)>& make) {
  survey("farms::" + name, {{100, 4}, {3000, 12}}, [=](Shape shape) {
    farms::Simulation truth = farms::simulate({.sets = shape.features, .arrays = shape.samples});
    return make({std::move(truth.chip), std::move(truth.intensities)});
  });
}

void add_survey() {
  for (const auto& stage : stages()) {
    survey_use(stage.first,
               [job = stage.second](const Input& input) { return [=] { return job(input); }; });
  }
  survey_use("process in float", [](const Input& input) {
    return [chip = input.chip, pm = Matrix<float>(input.pm().cast<float>())] {
      return farms::process(pm, chip).expression(0);
    };
  });
  survey_use("apply", [](const Input& input) {
    return [input, model = farms::freeze(farms::process(input.pm(), input.chip), input.chip)] {
      return farms::apply(model, input.pm()).expression(0);
    };
  });
  survey("farms::fit_set", {{4, 4}, {11, 20}}, [](Shape shape) {
    return [logs = Random(1).normals(shape.features, shape.samples)] {
      return farms::fit_set(logs).expression(0);
    };
  });
}

void multiply(Index count, const io::Path& folder, const Names& files) {
  create_directories(folder);
  for (Index source = 0; source < std::ssize(files); ++source) {
    const io::Cel original = io::read_cel(files[source]);
    for (Index copy = source; copy < count; copy += std::ssize(files)) {
      io::Cel cel = original;
      Random random(1, copy);
      for (double& value : cel.intensities) value *= std::exp2(0.1 * random.normal());
      io::write_cel(folder / text("array", copy + 1, ".CEL"), cel);
    }
  }
}

void add_cases(const Names& arguments) {
  if (arguments.size() > 3 && arguments[0] == "multiply") {
    multiply(std::stol(arguments[1]), arguments[2], {arguments.begin() + 3, arguments.end()});
  } else if (arguments.size() > 1) {
    for (const auto& stage : stages()) {
      add_prepared(stage.first, [=] {
        Input input{io::read_chip(arguments[0]), {}};
        input.both =
            io::read_scans({arguments.begin() + 1, arguments.end()}, input.chip, true).intensities;
        return [job = stage.second, input] { return job(input); };
      });
    }
  } else {
    add_survey();
  }
}

const Suite suite("speed/farms", add_cases);

}  // namespace
}  // namespace bench::farms_speed
