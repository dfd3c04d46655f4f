#include <algorithm>
#include <factome/efa.hpp>
#include <map>
#include <memory>

#include "commands.hpp"
#include "common/inputs.hpp"
#include "common/run.hpp"
#include "efa/input.hpp"
#include "efa/simulate.hpp"
#include "efa/tables.hpp"

namespace factome::cli {
namespace {

struct EfaArguments {
  CommonArguments common;
  CallFiles files;
  std::string sets;
  SizeLimits sizes;
  efa::Options options;
};

/// Passes on each kind of warning once, and returns the fitted sets, best first.
Indices review_fits(Run& run, const std::vector<PlacedSet>& sets,
                    const std::vector<efa::Result<double>>& fits) {
  Indices order;
  std::map<std::string, Index> stops;
  std::map<std::string, Names> warned;
  for (const Index set : efa::ranking(fits)) {
    const Diagnostics& diagnostics = fits[set].diagnostics;
    ++stops[std::string(name(diagnostics.stop))];
    for (const std::string& warning : diagnostics.warnings)
      warned[warning].push_back(sets[set].name);
    if (diagnostics.stop == Stop::skipped) {
      run.summary("dropped")["sets"].push_back({{"set", sets[set].name},
                                                {"size", sets[set].rows.size()},
                                                {"reason", diagnostics.warnings.front()}});
    } else {
      order.push_back(set);
    }
  }
  if (order.empty()) throw InvalidInput(fits.front().diagnostics.warnings.front());
  for (const auto& [warning, names] : warned) {
    run.warn(text(names.size() == 1 ? "set " : text(names.size(), " sets, "),
                  genome::examples(names), ": ", warning));
  }
  run.summary("convergence") = stops;
  return order;
}

void run_efa(const CLI::App& command, EfaArguments& arguments) {
  Run run(command, arguments.common, {"sets.tsv", "scores.tsv", "parameters.tsv"});
  efa::Options& options = arguments.options;
  const CallData data = read_calls(run, arguments.files, options.collapse);
  const std::vector<PlacedSet> sets =
      arguments.sets.empty()
          ? std::vector<PlacedSet>{{"all", "NA", all_indices(data.calls.features())}}
          : read_sets(run, arguments.sets, data.features, arguments.sizes);

  std::vector<efa::FeatureSet> feature_sets;
  feature_sets.reserve(sets.size());
  for (const PlacedSet& set : sets) feature_sets.push_back({set.rows, key_of(set.name)});
  options.weights = data.weights;
  options.seed = arguments.common.seed;
  options.execution = run.execution("Fitting");
  const auto fits = efa::fit_sets(data.calls, feature_sets, options);
  stop_if_interrupted();

  const EfaResults results{sets,
                           fits,
                           data.features.ids,
                           data.samples,
                           data.calls.states,
                           options.factors,
                           review_fits(run, sets, fits)};
  write_efa_tables(run, results);
  run.finish(text("Fitted ", results.order.size(), results.order.size() == 1 ? " set" : " sets",
                  " in ", data.samples.size(), " samples"));
}

void add_input_arguments(CLI::App& command, EfaArguments& arguments) {
  auto& paths = arguments.files.probabilities;
  auto* normal =
      add_input(command, "--normal", paths[2], "P(normal): features in rows, samples in columns");
  auto* loss = add_input(command, "--loss", paths[1], "P(loss)")->needs(normal);
  auto* gain = add_input(command, "--gain", paths[3], "P(gain)")->needs(normal);
  add_input(command, "--double-loss", paths[0], "P(double loss)")->needs(loss);
  auto* top = add_input(command, "--amplification", paths[5], "P(amplification)")->needs(gain);
  add_input(command, "--double-gain", paths[4], "P(double gain)")->needs(top);
  add_input(command, "--calls", arguments.files.calls,
            "Hard calls instead: -1 loss, 0 normal, 1 gain, and -2, 2, 3")
      ->excludes(normal);
  add_input(command, "--sets", arguments.sets,
            "Gene sets (GMT); without it, all features are one set");
  add_input(command, "--probes", arguments.files.probes,
            "Annotation: id, chromosome, start, end, symbol");
  add_input(command, "--weights", arguments.files.weights, "Feature weights: id, weight");
}

void add_model_arguments(CLI::App& command, EfaArguments& arguments) {
  efa::Options& options = arguments.options;
  command.add_option("--factors", options.factors, "Number of factors");
  add_choice<efa::Choice>(
      command, "--choose", options.choice,
      {{"none", efa::Choice::none}, {"held-out", efa::Choice::held_out}, {"aic", efa::Choice::aic}},
      "Choose the number of factors, up to --factors");
  command.add_option(
      "--starts", options.starts,
      "Starts for each set, and as many again for each further minimum that turns up");
  add_choice<efa::Method>(
      command, "--method", options.integration.method,
      {{"auto", efa::Method::automatic}, {"gauss-hermite", efa::Method::gauss_hermite}},
      "gauss-hermite is the paper's EM");
  add_choice<efa::Nodes>(command, "--nodes", options.integration.nodes,
                         {{"adaptive", efa::Nodes::adaptive}, {"fixed", efa::Nodes::fixed}},
                         "Gauss-Hermite nodes; fixed is the paper's grid");
  command.add_option("--points", options.integration.points,
                     "Gauss-Hermite points for each factor; 0 chooses");
  command.add_option("--loading-sd", options.penalty.loading_sd,
                     "Penalty on loadings; inf for none");
  command.add_option("--intercept-sd", options.penalty.intercept_sd,
                     "Penalty on intercepts; inf for none");
  add_choice<efa::Rotation>(command, "--rotation", options.rotation,
                            {{"aberration", efa::Rotation::aberration},
                             {"varimax", efa::Rotation::varimax},
                             {"none", efa::Rotation::none}},
                            "aberration turns factor 1 to the share of aberrant calls");
  command.add_flag("--collapse", options.collapse, "Count each run of identical neighbours once");
  command.add_option("--min-size", arguments.sizes.least, "Leave out sets with fewer features")
      ->needs("--sets");
  command
      .add_option("--max-size", arguments.sizes.most, "Leave out sets with more; 0 for no limit")
      ->needs("--sets");
  command.add_option("--tolerance", options.tolerance, "Of the objective");
  command.add_option("--max-passes", options.max_passes, "Passes over the data for each start");
}

void add_efa(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<EfaArguments>();
  CLI::App& command =
      *program.add_subcommand("efa", "Factor analysis of copy number call probabilities");
  add_input_arguments(command, *arguments);
  add_model_arguments(command, *arguments);
  add_naming_arguments(command, arguments->common);
  add_common_arguments(command, arguments->common);
  command.footer(
      "Example:\n  factome efa --loss loss.tsv --normal normal.tsv --gain gain.tsv --sets sets.gmt "
      "-o result");
  command.callback([&command, arguments] { run_efa(command, *arguments); });
  add_simulate_efa(simulate);
}

const Command efa_command("efa", add_efa);

}  // namespace
}  // namespace factome::cli
