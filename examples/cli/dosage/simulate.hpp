#pragma once
#include <CLI/CLI.hpp>
#include <factome/genome/simulate_cohort.hpp>
#include <factome/io.hpp>
#include <memory>

#include "common/matrices.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct SimulateDosageArguments {
  CommonArguments common;
  genome::CohortOptions options;
};

inline void simulate_dosage(const CLI::App& command, SimulateDosageArguments& arguments) {
  Run run(command, arguments.common,
          {"copy_number.seg", "expression.tsv", "genes.tsv", "sets.gmt", "samples.tsv",
           "true_drivers.tsv"});
  arguments.options.seed = arguments.common.seed;
  const genome::SimulatedCohort truth = genome::simulate_cohort(arguments.options);
  const Names& names = truth.segments.samples;
  io::write_segments(run.file("copy_number.seg"), truth.segments);
  write_matrices(run, {{"expression.tsv", truth.expression, truth.genes.ids}}, names);
  io::write_annotation(run.file("genes.tsv"), truth.genes);
  io::write_gmt(run.file("sets.gmt"), truth.sets);
  io::write_annotation(run.file("true_drivers.tsv"), genome::pick(truth.genes, truth.drivers));

  io::TableWriter table(run.file("samples.tsv"));
  table.row("id", "subtype", "days", "dead");
  for (Index sample = 0; sample < std::ssize(names); ++sample) {
    table.row(names[sample], truth.unstable[sample] ? "unstable" : "stable", truth.days(sample),
              truth.dead[sample]);
  }
  table.close();
  run.finish(text("Simulated ", truth.genes.ids.size(), " genes in ", names.size(),
                  " tumours, with ", truth.drivers.size(), " drivers"));
}

inline void add_simulate_dosage(CLI::App& simulate) {
  const auto arguments = std::make_shared<SimulateDosageArguments>();
  genome::CohortOptions& options = arguments->options;
  CLI::App& command = *simulate.add_subcommand(
      "dosage", "A cohort of tumours with planted drivers and one driven pathway");
  command.add_option("--genes", options.genes, "Genes");
  command.add_option("--samples", options.samples, "Tumours");
  command.add_option("--sets", options.sets, "Gene sets");
  command.add_option("--noise", options.noise, "Standard deviation of log2 expression");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate dosage --samples 120 -o data");
  command.callback([&command, arguments] { simulate_dosage(command, *arguments); });
}

}  // namespace factome::cli
