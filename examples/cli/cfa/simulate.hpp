#pragma once
#include <CLI/CLI.hpp>
#include <factome/cfa/simulate.hpp>
#include <memory>

#include "common/matrices.hpp"
#include "common/numbered.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct SimulateCfaArguments {
  CommonArguments common;
  cfa::SimulationOptions options;
};

inline void simulate_cfa(const CLI::App& command, SimulateCfaArguments& arguments) {
  Run run(command, arguments.common,
          {"targets.tsv", "red.tsv", "green.tsv", "true_ratios.tsv", "true_genes.tsv",
           "true_batch.tsv"});
  arguments.options.seed = arguments.common.seed;
  const cfa::Simulation truth = cfa::simulate(arguments.options);
  const cfa::Intensities scan = cfa::simulate_intensities(truth.log_ratios, arguments.common.seed);
  const Names genes = numbered("gene", truth.log_ratios.rows());
  const Names arrays = numbered("array", truth.log_ratios.cols());

  io::TableWriter targets(run.file("targets.tsv"));
  targets.row("Name", "Cy3", "Cy5");
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    targets.row(arrays[array], truth.cy3[array], truth.cy5[array]);
  }
  targets.close();
  write_matrices(run,
                 {{"red.tsv", scan.red, genes},
                  {"green.tsv", scan.green, genes},
                  {"true_ratios.tsv", truth.log_ratios, genes}},
                 arrays);
  Matrix<double> changes(std::ssize(genes), 2);
  changes << truth.effects, truth.gradients;
  io::write_matrix(run.file("true_genes.tsv"), changes, genes, {"effect", "gradient"});
  io::write_matrix(run.file("true_batch.tsv"), truth.batch, arrays, {"pattern"});
  run.finish(text("Simulated ", genes.size(), " genes on ", arrays.size(), " arrays"));
}

inline void add_simulate_cfa(CLI::App& simulate) {
  const auto arguments = std::make_shared<SimulateCfaArguments>();
  cfa::SimulationOptions& options = arguments->options;
  CLI::App& command = *simulate.add_subcommand(
      "cfa", "Two-colour arrays of cell lines against their parent, with planted changes");
  command.add_option("--genes", options.genes, "Genes");
  command.add_option("--lines", options.lines, "Cell lines besides the parent");
  command.add_option("--replicates", options.replicates, "Arrays of each line in each dye");
  command.add_option("--self-self", options.self_self, "Arrays with the parent in both dyes");
  command.add_option("--changed", options.changed, "Share of genes that change in all lines alike");
  command.add_option("--graded", options.graded,
                     "Share that change from the first line to the last");
  command.add_option("--noise", options.noise, "Typical sd of a log2 ratio");
  command.add_option("--noise-df", options.noise_df, "Of Student's t for the noise; 0 for normal");
  command.add_option("--variance-df", options.variance_df,
                     "The lower, the more gene variances differ; 0 makes them equal");
  command.add_option("--dye-bias", options.dye_bias, "Sd of each gene's offset, over --noise");
  command.add_option("--array-spread", options.array_spread, "Sd of the log of the arrays' noise");
  command.add_option("--batch", options.batch, "Sd of loadings on a hidden batch, over --noise");
  command.add_option("--batch-correlation", options.batch_correlation,
                     "Of that batch with the design");
  command.add_option("--missing", options.missing, "Share of missing spots");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate cfa --batch 1.5 -o data");
  command.callback([&command, arguments] { simulate_cfa(command, *arguments); });
}

}  // namespace factome::cli
