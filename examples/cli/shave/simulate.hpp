#pragma once
#include <CLI/CLI.hpp>
#include <factome/io.hpp>
#include <factome/shaving/simulate.hpp>
#include <memory>
#include <optional>

#include "common/matrices.hpp"
#include "common/numbered.hpp"
#include "common/run.hpp"

namespace factome::cli::shave {

struct SimulateArguments {
  CommonArguments common;
  std::optional<shaving::Background> background =
      shaving::Background::decoy;  ///< None for the paper's.
  std::optional<Index> genes;
  std::optional<Index> samples;
  shaving::SimulationOptions planted;
  shaving::StateSimulationOptions states;
  bool independent = false;
};

inline shaving::Simulation<> draw(const CLI::App& command, SimulateArguments arguments) {
  const auto complete = [&](auto& options, const Names& foreign) {
    for (const std::string& flag : foreign) {
      if (command.count(flag) > 0)
        Check{flag}.fail("does not apply to this --design; leave it out");
    }
    options.genes = arguments.genes.value_or(options.genes);
    options.samples = arguments.samples.value_or(options.samples);
    options.seed = arguments.common.seed;
    return options;
  };
  if (arguments.background) {
    arguments.planted.background = *arguments.background;
    return shaving::simulate(complete(arguments.planted, {"--noise", "--independent"}));
  }
  arguments.states.shared = !arguments.independent;
  return shaving::simulate_states(
      complete(arguments.states, {"--modules", "--module-size", "--effect", "--missing"}));
}

inline void write_simulation(const CLI::App& command, const SimulateArguments& arguments) {
  Run run(command, arguments.common,
          {"copy_number.tsv", "expression.tsv", "true_members.tsv", "true_patterns.tsv"});
  const shaving::Simulation<> truth = draw(command, arguments);
  const Names genes = numbered("gene", truth.expression.rows());
  const Names samples = numbered("sample", truth.expression.cols());
  write_matrices(
      run,
      {{"copy_number.tsv", truth.copy_number, genes}, {"expression.tsv", truth.expression, genes}},
      samples);
  io::write_matrix(run.file("true_patterns.tsv"), truth.patterns, samples,
                   numbered("module", truth.patterns.cols()));

  io::TableWriter table(run.file("true_members.tsv"));
  table.row("module", "id");
  for (std::size_t number = 0; number < truth.modules.size(); ++number) {
    for (const Index gene : truth.modules[number]) table.row(number + 1, genes[gene]);
  }
  table.close();
  run.finish(text("Simulated ", genes.size(), " genes in ", samples.size(), " samples"));
}

inline void add_simulator(CLI::App& simulate) {
  using enum shaving::Background;
  const auto arguments = std::make_shared<SimulateArguments>();
  CLI::App& command =
      *simulate.add_subcommand("shave", "Copy number and expression with planted modules of genes");
  add_choice<std::optional<shaving::Background>>(
      command, "--design", arguments->background,
      {{"decoy", decoy}, {"dense", dense}, {"noise", noise}, {"paper", std::nullopt}},
      "What lies beneath the modules, or the paper's model of states");
  command.add_option("--genes", arguments->genes, "Genes: 2000, or 1500 in the paper's model");
  command.add_option("--samples", arguments->samples, "Samples: 40, or 3 in the paper's model");
  command.add_option("--modules", arguments->planted.modules, "Modules in both matrices");
  command.add_option("--module-size", arguments->planted.module_size, "Genes in each");
  command.add_option("--effect", arguments->planted.effect,
                     "Their strength, in units of the noise");
  command.add_option("--missing", arguments->planted.missing, "Share of missing values");
  command.add_option("--noise", arguments->states.noise,
                     "Standard deviation added to the paper's model");
  command.add_flag("--independent", arguments->independent,
                   "In the paper's model, each sample draws a gene's state anew");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate shave --design dense --modules 2 -o data");
  command.callback([&command, arguments] { write_simulation(command, *arguments); });
}

}  // namespace factome::cli::shave
