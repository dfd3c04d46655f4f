#include "report/commands/shave.hpp"

#include <charconv>
#include <factome/shaving.hpp>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "common/numbered.hpp"
#include "common/run.hpp"
#include "common/sets.hpp"
#include "shave/input.hpp"
#include "shave/procedure.hpp"
#include "shave/simulate.hpp"
#include "shave/steps.hpp"
#include "shave/tables.hpp"

namespace factome::cli::shave {
namespace {

struct Arguments {
  CommonArguments common;
  Files files;
  ProcedureArguments procedure;
  std::string size = "50";
  bool no_centre = false;
  bool in_float = false;
  shaving::Options options;
};

void set_size(const std::string& word, shaving::Options& options) {
  if (word == "auto" || word == "gap") {
    options.size_rule = word == "gap" ? shaving::SizeRule::gap : shaving::SizeRule::excess;
    return;
  }
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, options.size);
  if (error != std::errc() || stop != end) {
    Check{"--size"}.fail('"', word, "\" is not a size; give a number of genes, auto or gap");
  }
}

template <std::floating_point Scalar>
shaving::Result fit(const Data& data, const shaving::Options& options) {
  const MatrixView<Scalar> first(data.blocks.front().cast<Scalar>());
  if (data.blocks.size() == 1) return shaving::fit(first, options);
  return shaving::fit(first, data.blocks.back().cast<Scalar>(), options);
}

std::string outcome_of(const shaving::Result& result) {
  const shaving::Cluster& first = result.clusters.front();
  const std::string found = result.clusters.size() == 1 ? "Found a cluster of "
                                                        : text("Found ", result.clusters.size(),
                                                               " clusters, the first of ");
  return text(found, first.members.size(), " genes",
              std::isnan(first.p) ? "" : text(" (p = ", first.p, ')'));
}

void run_shave(const CLI::App& command, Arguments& arguments) {
  const bool supervised = !arguments.files.group.empty() || !arguments.files.outcome.empty();
  refuse_if_idle(command, "--supervision", !supervised, "without --group or --outcome");
  refuse_if_idle(command, "--survival", supervised, "on supervised clusters, which are not tested");
  Names files = result_files();
  files.insert(files.end(), {"new_profiles.tsv", sample_tests_file, enrichment_file});
  Run run(command, arguments.common, files);
  shaving::Options& options = arguments.options;
  options.procedure = procedure_of(command, arguments.procedure);
  set_size(arguments.size, options);
  options.centre = !arguments.no_centre;
  options.seed = arguments.common.seed;
  const Data data = read_data(run, arguments.files);
  const SampleFacts facts = read_sample_facts(run, arguments.files, data.labels.samples);
  options.outcome = read_outcome(run, arguments.files, facts.table);
  const std::vector<PlacedSet> sets =
      read_enrichment_sets(run, arguments.files.sets, data.labels.genes);
  LabelledMatrix<> unseen;
  if (!arguments.files.new_expression.empty()) {
    unseen = read_new_expression(run, arguments.files, data.labels.genes.ids);
  }
  options.execution = run.execution("Shaving");
  const shaving::Result result =
      arguments.in_float ? fit<float>(data, options) : fit<double>(data, options);
  stop_if_interrupted();

  write_result(run, data.labels, result);
  // A cluster that was sought to follow a column cannot be tested against it, or its correlates.
  if (!options.supervised())
    write_sample_tests(run, facts, {cluster_profiles(data.labels, result)});
  if (!sets.empty())
    write_cluster_enrichment(run, data.labels.genes, data.blocks.back(), result, sets);
  run.summary("convergence") = {{"stop", name(result.diagnostics.stop)},
                                {"iterations", result.diagnostics.iterations}};
  if (!unseen.samples.empty()) {
    io::write_matrix(run.file("new_profiles.tsv"),
                     shaving::score(result, unseen.values, std::ssize(data.blocks) - 1),
                     unseen.samples, numbered("cluster", std::ssize(result.clusters)));
  }
  run.finish(outcome_of(result), [&](report::Page& page) {
    report::ShaveFindings findings{data.labels, {}, result, options.supervised()};
    for (const Matrix<double>& block : data.blocks) findings.blocks.push_back(&block);
    report::tell_shave(page, findings);
  });
}

void add_file_arguments(CLI::App& command, Arguments& arguments) {
  Files& files = arguments.files;
  auto* expression = add_assay_arguments(command, files);
  auto* copy_number = command.get_option("--copy-number")->required(false);
  command.get_option("--probes")->needs(copy_number);
  add_input(command, "--new-expression", files.new_expression,
            "Further samples to score on the clusters")
      ->needs(expression);
  add_input(command, "--sets", files.sets, "Gene sets (GMT) to seek in the clusters");
  auto* samples = add_sample_arguments(command, files);
  auto* group =
      command.add_option("--group", files.group, "The column of --samples that holds classes")
          ->needs(samples);
  command
      .add_option("--outcome", files.outcome,
                  "The column of --samples that holds a numeric outcome")
      ->needs(samples)
      ->excludes(group);
  command.add_option("--supervision", arguments.options.supervision, "Their weight, from 0 to 1")
      ->needs(samples);
}

void add_shave(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<Arguments>();
  shaving::Options& options = arguments->options;
  CLI::App& command = *program.add_subcommand(
      "shave", "Find clusters of genes whose copy number and expression vary together");
  command.alias("shaving");
  add_file_arguments(command, *arguments);
  command.add_option("--clusters", options.clusters, "Clusters");
  command
      .add_option("--size", arguments->size,
                  "Genes in a cluster, or auto, or gap for Hastie's rule")
      ->type_name("N|auto|gap");
  command.add_option("--shuffles", options.shuffles, "Shuffled data sets, for an automatic size");
  command.add_option("--permutations", options.permutations,
                     "For p-values: 999, or 199 if each needs a fit, or 0 if each needs a loop");
  command.add_option("--resamples", options.resamples, "For stability: 30, or 0 for loops");
  command.add_option("--resample-share", options.resample_share, "Share of the samples in each");
  command.add_flag("--no-centre", arguments->no_centre,
                   "Keep each gene's mean, and so what all samples share");
  add_procedure_arguments(command, arguments->procedure);
  add_choice<bool>(command, "--precision", arguments->in_float,
                   {{"double", false}, {"float", true}}, "Of the arithmetic; float is faster");
  add_naming_arguments(command, arguments->common);
  add_common_arguments(command, arguments->common);
  command.footer(
      "Example:\n  factome shave --copy-number ratios.tsv --expression expression.tsv --clusters 5 "
      "-o result");
  command.callback([&command, arguments] { run_shave(command, *arguments); });
  add_simulator(simulate);
}

const Command shave_command("shave", add_shave);

}  // namespace

shaving::Result fit_blocks(Run& run, const Matrix<double>& copy_number,
                           const Matrix<double>& expression, shaving::Options options) {
  options.seed = run.arguments().seed;
  options.execution = run.execution("Shaving");
  shaving::Result result = shaving::fit(copy_number, expression, options);
  stop_if_interrupted();
  return result;
}

}  // namespace factome::cli::shave
