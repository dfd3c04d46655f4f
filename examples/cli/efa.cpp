#include "report/commands/efa.hpp"

#include <algorithm>
#include <factome/efa.hpp>
#include <map>
#include <memory>

#include "commands.hpp"
#include "common/run.hpp"
#include "common/sets.hpp"
#include "efa/expression.hpp"
#include "efa/extras.hpp"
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
  AssayFiles expression;
  SampleFiles samples;
  stats::AncovaOptions association;
  bool residual = false;
  bool no_screen = false;
  Index resamples = 0;
  Index sample_clusters = 0;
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
  run.summary("convergence")["sets"] = stops;
  return order;
}

void run_efa(const CLI::App& command, EfaArguments& arguments) {
  Names files = efa_files("scores.tsv");
  for (const Names& more :
       {association_files(), {"resampling.tsv", "sample_clusters.tsv", sample_tests_file}})
    files.insert(files.end(), more.begin(), more.end());
  Run run(command, arguments.common, files);
  arguments.options.screen = !arguments.no_screen;
  const CallData data =
      read_calls(run, arguments.files, arguments.expression.genes, arguments.options.collapse);
  Check{"efa::fit"}.in_range("sample_clusters", arguments.sample_clusters, 0, data.calls.samples());
  std::vector<PlacedSet> sets;
  if (!arguments.sets.empty())
    sets = read_sets(run, arguments.sets, data.features, arguments.sizes);
  const SampleFacts facts = read_sample_facts(run, arguments.samples, data.samples);
  SetExpression expression;
  if (!arguments.expression.expression.empty()) {
    expression = read_set_expression(run, arguments.expression, data, arguments.residual);
    expression.all_genes = sets.empty();
    arguments.association.adjust = adjustment(facts, arguments.samples.adjust, expression.samples);
  }

  const EfaResults results = fit_call_sets(run, data, std::move(sets), arguments.options);
  write_efa_tables(run, results, "scores.tsv");
  std::vector<FactorTests> associations;
  if (!expression.samples.empty()) {
    associations = test_factors(run, results, expression, arguments.association);
    write_association(run, results, expression, associations);
  }
  write_sample_tests(run, facts, {factor_scores(results)});
  if (arguments.resamples > 0)
    write_resampling(run, data, results, arguments.resamples, arguments.options);
  if (arguments.sample_clusters > 0)
    write_sample_clusters(run, data, results, arguments.sample_clusters);
  run.finish(text("Fitted ", counted(std::ssize(results.order), "set"), " in ",
                  counted(std::ssize(data.samples), "sample")),
             [&](report::Page& page) {
               report::tell_efa(
                   page, {data, results, facts, expression, associations, arguments.residual});
             });
}

/// The rows of expression that belong to each set.
std::vector<Indices> expressed_members(const EfaResults& results, const SetExpression& expression) {
  if (expression.all_genes) return {all_indices(expression.values.rows())};
  std::vector<genome::GeneSet> sets;
  sets.reserve(results.sets.size());
  for (const PlacedSet& set : results.sets) sets.push_back({set.name, "", set.members});
  std::vector<Indices> rows;
  for (genome::MatchedSet& match : genome::match_sets(sets, expression.genes))
    rows.push_back(std::move(match.rows));
  if (std::all_of(rows.begin(), rows.end(), [](const Indices& genes) { return genes.empty(); })) {
    throw InvalidInput(text("no member of the sets (", genome::examples(sets.front().members),
                            ") is an id or symbol of the expression (",
                            genome::examples(expression.genes.ids),
                            "); give --genes with a symbol column"));
  }
  return rows;
}

void add_test_arguments(CLI::App& command, EfaArguments& arguments) {
  auto* expression = add_input(command, "--expression", arguments.expression.expression,
                               "Tests each factor against the expression of its set");
  add_input(command, "--genes", arguments.expression.genes,
            "Its annotation; without --probes also that of calls whose rows are genes");
  add_expression_scale(command, arguments.expression.scale);
  add_sample_arguments(command, arguments.samples);
  add_adjust_argument(command, arguments.samples);
  add_colour_argument(command, arguments.samples);
  command.get_option("--adjust")->needs(expression);
  add_count(command, "--permutations,--set-permutations", arguments.association.permutations, 0,
            "For the tests of expression")
      ->needs(expression);
  command
      .add_flag("--residual", arguments.residual,
                "Test what each gene's own calls leave of its expression")
      ->needs(expression);
  add_count(command, "--resamples", arguments.resamples, 0,
            "Refits of each kind of null data, to test each set's KL");
  command.add_option("--sample-clusters", arguments.sample_clusters,
                     "Cluster the samples of each set into so many");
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
  add_set_arguments(command, arguments.sets, arguments.sizes);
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
  command.add_flag("--no-screen", arguments.no_screen,
                   "Run every start on all samples and features, however many they are");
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
  command.add_option("--tolerance", options.tolerance, "Of the objective");
  command.add_option("--max-iterations", options.max_iterations,
                     "Passes over the data for each start");
}

void add_efa(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<EfaArguments>();
  CLI::App& command =
      *program.add_subcommand("efa", "Factor analysis of copy number call probabilities");
  add_input_arguments(command, *arguments);
  add_model_arguments(command, *arguments);
  add_test_arguments(command, *arguments);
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

EfaResults fit_call_sets(Run& run, const CallData& data, std::vector<PlacedSet> sets,
                         efa::Options options) {
  if (sets.empty()) sets.push_back({"all", "NA", all_indices(data.calls.features())});
  std::vector<efa::FeatureSet> feature_sets;
  feature_sets.reserve(sets.size());
  for (const PlacedSet& set : sets) feature_sets.push_back({set.rows, key_of(set.name)});
  options.weights = data.weights;
  options.seed = run.arguments().seed;
  options.execution = run.execution("Fitting sets");
  auto fits = efa::fit_sets(data.calls, feature_sets, options);
  stop_if_interrupted();
  Indices order = review_fits(run, sets, fits);
  return {std::move(sets),   std::move(fits), data.features.ids, data.samples,
          data.calls.states, options.factors, std::move(order)};
}

std::vector<FactorTests> test_factors(Run& run, const EfaResults& results,
                                      const SetExpression& expression,
                                      stats::AncovaOptions options) {
  const std::vector<Indices> members = expressed_members(results, expression);
  options.seed = run.arguments().seed;
  std::vector<FactorTests> factors(results.factors);
  for (Index factor = 0; FactorTests & tests : factors) {
    for (const Index set : results.order) {
      if (factor >= results.fits[set].scores.cols()) continue;
      tests.sets.push_back(set);
      tests.hypotheses.push_back(
          {members[set], pick_rows(results.fits[set].scores.col(factor), expression.samples)});
    }
    options.execution = run.execution(text("Testing factor ", ++factor));
    tests.ancova = stats::global_ancova(expression.values, tests.hypotheses, options);
    stop_if_interrupted();
  }
  run.summary("matched")["expression_filled_with_means"] = factors.front().ancova.filled;
  return factors;
}

}  // namespace factome::cli
