#include "report/commands/cfa.hpp"

#include <factome/cfa.hpp>
#include <memory>

#include "cfa/design.hpp"
#include "cfa/input.hpp"
#include "cfa/simulate.hpp"
#include "cfa/tables.hpp"
#include "commands.hpp"
#include "common/assays.hpp"
#include "common/run.hpp"

namespace factome::cli {
namespace {

struct CfaArguments {
  CommonArguments common;
  ExperimentFiles files;
  DesignArguments design;
  cfa::Options options;
  bool no_array_scales = false;
  bool no_artefacts = false;
  bool no_trend = false;
};

/// Takes the values out of `experiment`.
cfa::Data prepare(Run& run, const CfaArguments& arguments, Experiment& experiment) {
  Matrix<double>& values = experiment.values;
  if (experiment.green.size() > 0) {
    cfa::TwoColour arrays = cfa::two_colour(
        std::move(values), std::move(experiment.green),
        {arguments.design.plan.normalised, run.execution("Removing the common factors")});
    write_channels(run, arrays.hybridisation, experiment.arrays);
    experiment.hybridisation = std::move(arrays.hybridisation);
    return std::move(arrays.data);
  }
  const Execution execution = run.execution("Preparing the values");
  if (!arguments.files.ratios.empty()) return cfa::ratios(std::move(values), {}, execution);
  if (arguments.files.scale != genome::ExpressionScale::counts)
    return cfa::one_channel(std::move(values), execution);
  cfa::Counts counts = cfa::counts(std::move(values), arguments.files.filter, execution);
  for (Index sample = 0; const std::string& name : experiment.arrays) {
    run.summary("size_factors")[name] = counts.size_factors(sample++);
  }
  return std::move(counts.data);
}

cfa::Result analyse(Run& run, CfaArguments& arguments, Experiment& experiment,
                    const cfa::Design& design) try {
  cfa::Data data = prepare(run, arguments, experiment);
  const Index left_out = data.input_genes - data.values.rows();
  run.summary("dropped")["genes"] = left_out;
  if (left_out > 0) {
    run.warn(text(left_out, " of ", data.input_genes, " genes are constant, empty or too seldom",
                  " counted, and are left out"));
  }
  cfa::Options& options = arguments.options;
  options.array_scales = !arguments.no_array_scales;
  options.artefacts = !arguments.no_artefacts;
  options.trend = !arguments.no_trend;
  options.execution = run.execution("Fitting");
  return cfa::fit(std::move(data), design, options);
} catch (const InvalidCell& fault) {
  Check{experiment.spots.origin}.fail("for \"", experiment.spots.ids[fault.feature()], "\" in \"",
                                      experiment.arrays[fault.sample()], "\" ", fault.cause());
} catch (const InvalidSample& fault) {
  experiment.targets.fail_at(fault.sample(), "array \"", experiment.arrays[fault.sample()], "\" ",
                             fault.cause());
}

std::string outcome(const cfa::Result& result, const Names& lists, const cfa::Options& options) {
  std::string line = text("Confirmed ", result.factors.confirmed.size(), " of ",
                          result.factors.all.size(), " factors");
  for (std::size_t list = 0; list < result.selected.size(); ++list) {
    line += text(list == 0 ? "; selected " : ", ",
                 counted(std::ssize(result.selected[list]), list == 0 ? "gene" : ""), " for ",
                 options.rule == cfa::Rule::paper ? "factor " : "", lists[list]);
  }
  const bool tested = options.rule == cfa::Rule::calibrated && !result.selected.empty();
  return tested ? text(line, " at q <= ", options.fdr) : line;
}

void run_cfa(const CLI::App& command, CfaArguments& arguments) {
  refuse_if_idle(command, "--fdr", arguments.options.rule == cfa::Rule::paper,
                 "on the paper's rule");
  for (const char* filter : {"--min-reads", "--min-samples"})
    refuse_if_idle(command, filter, arguments.files.scale != genome::ExpressionScale::counts,
                   "without --expression-scale counts");
  Run run(command, arguments.common, cfa_files());
  Experiment experiment = read_experiment(run, arguments.files);
  const cfa::Design design = read_design(arguments.design, experiment.targets);
  const cfa::Result result = analyse(run, arguments, experiment, design);
  stop_if_interrupted();
  for (const std::string& warning : result.diagnostics.warnings) run.warn(warning);
  const cfa::Options& options = arguments.options;
  write_cfa_tables(run, result, design, options.rule, experiment.spots, experiment.arrays);
  const Names lists = list_names(result, design, options.rule);
  run.finish(outcome(result, lists, options), [&](report::Page& page) {
    report::tell_cfa(page, {experiment, arguments.design.group, options, result, lists});
  });
}

/// Returns --expression.
CLI::Option* add_experiment_arguments(CLI::App& command, ExperimentFiles& files) {
  add_input(command, "--targets,--samples", files.targets,
            "A row for each array: its name or scanner file, and its samples in Cy3 and Cy5")
      ->required();
  auto* red = add_input(command, "--red", files.red, "Cy5 intensities, spots x arrays");
  auto* green = add_input(command, "--green", files.green, "Cy3 intensities")->needs(red);
  red->needs(green);
  auto* ratios =
      add_input(command, "--ratios", files.ratios, "Normalised log2(Cy5 / Cy3)")->excludes(red);
  auto* expression = add_input(command, "--expression", files.expression,
                               "One-channel expression or RNA-seq counts, genes x samples")
                         ->excludes(red, ratios);
  add_input(command, "--weights", files.weights,
            "Beside a matrix: 1 for a good spot, 0 for a bad one");
  add_input(command, "--spots", files.spots, "Beside a matrix: ids, and a column Name");
  for (CLI::Option* of_scans :
       {add_input(command, "--layout", files.layout, "A GAL file that names the scanner's spots"),
        command.add_flag("--subtract-background", files.subtract_background,
                         "In scanner files; spots below their background become missing"),
        command.add_flag("--keep-flagged", files.keep_flagged,
                         "Use the spots that are flagged as bad")}) {
    of_scans->excludes(red, ratios, expression);
  }
  add_expression_scale(command, files.scale);
  command.get_option("--expression-scale")->needs(expression);
  command.add_option("--min-reads", files.filter.min_reads,
                     "Counts: keep genes with so many reads");
  command.add_option("--min-samples", files.filter.min_samples, "Counts: in so many samples");
  return expression;
}

void add_design_arguments(CLI::App& command, DesignArguments& design, CLI::Option* expression) {
  const auto add_list = [&](const char* name, Names& values, const char* help) {
    return command.add_option(name, values, help)->default_str("")->allow_extra_args(false);
  };
  auto* group = command.add_option("--group", design.group,
                                   "The column of the targets to compare, in place of Cy3 and Cy5");
  expression->needs(group);
  command.add_option("--reference", design.plan.reference,
                     "The reference sample; by default the one on most arrays");
  add_list("--contrast", design.plan.contrasts,
           R"(Such as "A - B" or "label = (A + B) / 2 - C"; may be repeated)");
  add_list("--adjust", design.batches, "Columns of batches")->delimiter(',');
  add_list("--covariate", design.covariates, "Columns of numbers to adjust for")->delimiter(',');
  command.add_option("--replicates", design.replicates,
                     "A column with one label for all arrays of the same RNA; they are averaged");
  command
      .add_flag("--normalised", design.plan.normalised,
                "The ratios need no correction, and have no dye bias")
      ->excludes(expression);
}

void add_rule_arguments(CLI::App& command, CfaArguments& arguments) {
  cfa::Options& options = arguments.options;
  add_choice<cfa::Rule>(command, "--rule", options.rule,
                        {{"calibrated", cfa::Rule::calibrated}, {"paper", cfa::Rule::paper}},
                        "The false discovery rate of the paper's rule is uncalibrated");
  command.add_option("--fdr", options.fdr, "Genes with q up to this count as selected");
  command.add_option("--mirror-level", options.mirror_level,
                     "Adjusted p-value that confirms a factor");
  command.add_flag("--rotate", options.rotate, "Turn the confirmed factors towards the contrasts");
  command.add_option("--scores", options.scores, "Least number of factors in scores.tsv");
  command.add_flag("--no-array-scales", arguments.no_array_scales, "Weigh all arrays alike");
  command.add_flag("--no-artefacts", arguments.no_artefacts, "Do not look for hidden batches");
  command.add_flag("--no-trend", arguments.no_trend, "Expect the same variance at every intensity");
}

void add_cfa(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<CfaArguments>();
  CLI::App& command = *program.add_subcommand(
      "cfa", "Find the factors that mirror a designed experiment, and the genes that change");
  add_design_arguments(command, arguments->design,
                       add_experiment_arguments(command, arguments->files));
  add_rule_arguments(command, *arguments);
  add_common_arguments(command, arguments->common);
  command.footer(
      "Examples:\n  factome cfa --targets targets.tsv --red red.tsv --green green.tsv --contrast "
      "\"CP70 - A2780\" -o result\n  factome cfa --targets targets.tsv --expression counts.tsv "
      "--expression-scale counts --group condition -o result");
  command.callback([&command, arguments] { run_cfa(command, *arguments); });
  add_simulate_cfa(simulate);
}

const Command cfa_command("cfa", add_cfa);

}  // namespace
}  // namespace factome::cli
