#pragma once
#include <CLI/CLI.hpp>
#include <factome/farms/simulate.hpp>
#include <factome/io.hpp>
#include <memory>

#include "common/numbered.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct SimulateFarmsArguments {
  CommonArguments common;
  farms::SimulationOptions options;
  bool tables = false;
};

inline void write_simulated_scans(Run& run, const farms::Simulation& truth, const Names& files) {
  const genome::Chip& chip = truth.chip;
  constexpr double unused_cell = 50;
  io::Cel cel{chip.type, chip.width, chip.height,
              Vector<double>::Constant(chip.width * chip.height, unused_cell)};
  const std::vector<genome::Cell> cells = chip.cells(true);
  for (Index array = 0; array < std::ssize(files); ++array) {
    stop_if_interrupted();
    for (Index row = 0; const auto [x, y] : cells)
      cel.intensities(x + chip.width * y) = truth.intensities(row++, array);
    io::write_cel(run.file(files[array]), cel);
  }
  io::write_probe_map(run.file("probe_map.tsv"), chip);
}

inline void simulate_farms(const CLI::App& command, SimulateFarmsArguments& arguments) {
  arguments.options.seed = arguments.common.seed;
  const farms::Simulation truth = farms::simulate(arguments.options);
  const Names arrays = numbered("array", arguments.options.arrays);
  const Names scans = numbered("array", arguments.options.arrays, ".CEL");
  Names files = scans;
  files.insert(files.end(), {"probe_map.tsv", "intensities.tsv", "mismatches.tsv",
                             "true_expression.tsv", "true_sets.tsv"});
  Run run(command, arguments.common, files);

  write_simulated_scans(run, truth, scans);
  if (arguments.tables) {
    Names ids;
    for (const std::string& set : truth.chip.sets)
      ids.insert(ids.end(), arguments.options.probes, set);
    io::write_matrix(run.file("intensities.tsv"), truth.intensities.topRows(std::ssize(ids)), ids,
                     arrays);
    io::write_matrix(run.file("mismatches.tsv"), truth.intensities.bottomRows(std::ssize(ids)), ids,
                     arrays);
  }
  io::write_matrix(run.file("true_expression.tsv"), truth.expression, truth.chip.sets, arrays);
  io::TableWriter table(run.file("true_sets.tsv"));
  table.row("id", "changed");
  for (std::size_t set = 0; set < truth.changed.size(); ++set)
    table.row(truth.chip.sets[set], truth.changed[set]);
  table.close();
  run.finish(
      text("Simulated ", arguments.options.sets, " probe sets on ", arrays.size(), " arrays"));
}

inline void add_simulate_farms(CLI::App& simulate) {
  const auto arguments = std::make_shared<SimulateFarmsArguments>();
  farms::SimulationOptions& options = arguments->options;
  CLI::App& command =
      *simulate.add_subcommand("farms", "CEL files of two groups of arrays, and their probe map");
  command.add_option("--sets", options.sets, "Probe sets");
  command.add_option("--probes", options.probes, "Probes in each set");
  command.add_option("--arrays,--samples", options.arrays, "Arrays");
  command.add_option("--changed", options.changed, "Share of sets that differ between the groups");
  command.add_option("--effect", options.effect, "Their log2 ratio");
  command.add_option("--noise", options.noise, "Standard deviation of a log2 intensity");
  command.add_flag("--tables", arguments->tables, "Also write the intensities as matrices");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate farms --arrays 8 -o data");
  command.callback([&command, arguments] { simulate_farms(command, *arguments); });
}

}  // namespace factome::cli
