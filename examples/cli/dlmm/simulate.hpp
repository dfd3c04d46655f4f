#pragma once
#include <CLI/CLI.hpp>
#include <factome/dlmm/simulate.hpp>
#include <factome/io.hpp>
#include <memory>

#include "common/matrices.hpp"
#include "common/numbered.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct SimulateDlmmArguments {
  CommonArguments common;
  dlmm::SimulationOptions options;
  bool harder = false;
};

inline void simulate_dlmm(const CLI::App& command, SimulateDlmmArguments& arguments) {
  Run run(command, arguments.common,
          {"copy_number.tsv", "probes.tsv", "expression.tsv", "genes.tsv", "true_states.tsv",
           "true_genes.tsv"});
  dlmm::SimulationOptions& options = arguments.options;
  options.seed = arguments.common.seed;
  if (arguments.harder) {
    options.shift = dlmm::harder_design.shift;
    options.changed = dlmm::harder_design.changed;
  }
  const auto truth = dlmm::simulate(options);

  genome::Annotation probes{numbered("probe", options.probes), {}, Names(options.probes)};
  for (Index row = 0; row < options.probes; ++row)
    probes.loci.push_back({text(truth.chromosomes[row] + 1), 100 * row + 1, 100 * row + 60});
  const genome::Annotation genes{numbered("gene", std::ssize(truth.probes)),
                                 pick(probes.loci, truth.probes),
                                 numbered("GENE", std::ssize(truth.probes))};
  io::write_annotation(run.file("probes.tsv"), probes);
  io::write_annotation(run.file("genes.tsv"), genes);
  write_matrices(run,
                 {{"copy_number.tsv", truth.copy_number, probes.ids},
                  {"expression.tsv", truth.expression, genes.ids},
                  {"true_states.tsv", truth.states, probes.ids}},
                 numbered("sample", options.samples));

  io::TableWriter table(run.file("true_genes.tsv"));
  table.row("id", "responds", "aberrant_samples");
  for (std::size_t gene = 0; gene < genes.ids.size(); ++gene) {
    table.row(genes.ids[gene], truth.responds[gene],
              truth.states.row(truth.probes[gene]).cwiseAbs().sum());
  }
  table.close();
  run.finish(text("Simulated ", options.probes, " probes and ", genes.ids.size(), " genes in ",
                  options.samples, " samples"));
}

inline void add_simulate_dlmm(CLI::App& simulate) {
  const auto arguments = std::make_shared<SimulateDlmmArguments>();
  dlmm::SimulationOptions& options = arguments->options;
  CLI::App& command = *simulate.add_subcommand(
      "dlmm", "Copy number with planted events, and expression that follows it");
  auto* design =
      add_choice<bool>(command, "--design", arguments->harder, {{"paper", false}, {"harder", true}},
                       "harder is --shift 0.3 --changed 0.5");
  command.add_option("--probes", options.probes, "Probes");
  command.add_option("--samples", options.samples, "Samples");
  command.add_option("--chromosomes", options.chromosomes, "Chromosomes");
  command.add_option("--period", options.period, "Probes from one window of events to the next");
  command.add_option("--frequency", options.frequency,
                     "Share of samples with an event in a window");
  command.add_option("--shift", options.shift, "Of copy number in an event")->excludes(design);
  command.add_flag("--irregular", options.irregular, "Events vary in length, and half are losses");
  command.add_option("--noise", options.noise, "Standard deviation of both measurements");
  command.add_option("--gene-spacing", options.gene_spacing, "Probes from one gene to the next");
  command.add_option("--effect", options.effect, "Response of expression, in units of the noise");
  command.add_option("--changed", options.changed, "Share of genes that respond")->excludes(design);
  command.add_option("--confounding", options.confounding,
                     "Chance of raised expression at normal copy number");
  command.add_option("--missing", options.missing, "Share of missing values");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate dlmm --design harder -o data");
  command.callback([&command, arguments] { simulate_dlmm(command, *arguments); });
}

}  // namespace factome::cli
