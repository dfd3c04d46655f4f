// Times the Affymetrix chain on simulated arrays, or with "bench_farms CDF CEL..." on files.
// "bench_farms multiply COUNT FOLDER CEL..." makes so many binary scans from a few, with noise.
#include <factome/farms.hpp>
#include <factome/io.hpp>
#include <memory>

#include "timing.hpp"

namespace {

using namespace factome;

struct Input {
  genome::Chip chip;
  Matrix<double> both;

  [[nodiscard]] auto pm() const { return both.topRows(std::ssize(chip.pm)); }

  [[nodiscard]] Matrix<double> copy_of_pm() const {
    Matrix<double> copy = large_matrix(pm().rows(), both.cols());
    copy = pm();
    return copy;
  }
};

/// Each job gets its own copy of the intensities, as in R, and that is timed too.
void add_stages(const std::string& suffix, const std::function<Input()>& load) {
  const auto add = [&](const std::string& name, const std::function<double(const Input&)>& job) {
    timing::add_prepared(name + suffix,
                         [=] { return [job, input = load()] { return job(input); }; });
  };
  const auto add_chain = [&](const std::string& name, const farms::Options& options) {
    add(name, [=](const Input& input) {
      return farms::process(
                 input.both.topRows(input.both.rows() / (options.chain.uses_mismatches() ? 1 : 2)),
                 input.chip, options)
          .expression(0);
    });
  };
  add_chain("chain_farms", {});
  add_chain("chain_rma", {.chain = farms::presets::rma, .calls = false});
  add_chain("chain_mas5", {.chain = farms::presets::mas5, .calls = false});
  add_chain("chain_lfarms", {.chain = farms::presets::lfarms});
  add_chain("chain_laplacian", {.laplacian = true});
  add_chain("chain_vsn", {.chain = {.normalisation = farms::Normalisation::vsn}});
  add_chain("chain_li_wong", {.chain = {.summary = farms::Summary::li_wong}, .calls = false});
  add("quantiles", [](const Input& input) {
    Matrix<double> values = input.copy_of_pm();
    return farms::normalise_quantiles(values)(0);
  });
  add("median_polish", [](const Input& input) {
    Matrix<double> logs = input.copy_of_pm();
    farms::to_log2(logs);
    return farms::median_polish(logs, input.chip.sizes).expression(0);
  });
  add("detection", [](const Input& input) {
    return farms::detection_p_values(input.pm(), input.both.bottomRows(input.pm().rows()),
                                     input.chip.sizes)(0);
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
    add_stages("", [=] {
      Input input{io::read_chip(arguments[0]), {}};
      input.both =
          io::read_scans({arguments.begin() + 1, arguments.end()}, input.chip, true).intensities;
      return input;
    });
  } else {
    for (const auto& [sets, arrays] :
         {std::pair<Index, Index>{300, 6}, {5000, 20}, {50'000, 20}, {5000, 200}}) {
      add_stages(text("/sets:", sets, "/arrays:", arrays),
                 [design = farms::SimulationOptions{.sets = sets, .arrays = arrays}] {
                   farms::Simulation truth = farms::simulate(design);
                   return Input{std::move(truth.chip), std::move(truth.intensities)};
                 });
    }
  }
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
