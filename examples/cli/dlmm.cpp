#include "report/commands/dlmm.hpp"

#include <factome/dlmm.hpp>
#include <memory>

#include "commands.hpp"
#include "common/run.hpp"
#include "common/sets.hpp"
#include "dlmm/input.hpp"
#include "dlmm/simulate.hpp"
#include "dlmm/steps.hpp"
#include "dlmm/tables.hpp"

namespace factome::cli {
namespace {

struct DlmmArguments {
  CommonArguments common;
  CohortFiles files;
  std::string sets;

  bool no_clip = false;
  dlmm::Options options;
};

void review_samples(Run& run, const Names& names, const dlmm::Segmentation<double>& fit,
                    const std::string& origin) {
  const auto is_skipped = [](const dlmm::SampleFit& sample) { return !sample.skipped.empty(); };
  if (std::all_of(fit.samples.begin(), fit.samples.end(), is_skipped)) {
    Check{origin}.fail("no sample can be segmented: ", fit.samples.front().skipped,
                       "; check the values and the positions");
  }
  Json& convergence = run.summary("convergence");
  convergence = {{"stop", name(fit.diagnostics.stop)}, {"concerns", Json::array()}};
  for (const dlmm::Concern& concern : dlmm::concerns(fit.samples)) {
    const Names samples = pick(names, concern.samples);
    run.warn(text(samples.size(), " of ", names.size(), " samples (", genome::examples(samples),
                  "): ", concern.text));
    convergence["concerns"].push_back({{"concern", concern.text}, {"samples", samples}});
  }
}

std::string outcome_of(const Cohort& cohort, const dlmm::Association<double>& genes,
                       const dlmm::Options& options) {
  std::string outcome = text("Segmented ", counted(std::ssize(cohort.samples), "sample"));
  if (cohort.expression.size() == 0) return outcome;
  outcome += text(" and ranked ", genes.gene_scores.array().isFinite().count(), " genes");
  if (options.permutations == 0) return outcome;
  return text(outcome, "; at q <= ", significant_q, " are ",
              (genes.q.array() <= significant_q).count(), " by score and ",
              (genes.correlation_q.array() <= significant_q).count(), " by correlation");
}

void run_dlmm(const CLI::App& command, DlmmArguments& arguments) {
  Names files = dlmm_files();
  files.insert(files.end(), {sample_tests_file, enrichment_file});
  Run run(command, arguments.common, files);

  const Cohort cohort = read_cohort(run, arguments.files);
  const SampleFacts facts = read_sample_facts(run, arguments.files, cohort.samples);
  const std::vector<PlacedSet> sets = read_enrichment_sets(run, arguments.sets, cohort.genes);
  dlmm::Options& options = arguments.options;
  options.clip = !arguments.no_clip;
  options.baselines = cohort.baselines;

  const dlmm::Result<double> result = fit_cohort(run, cohort, options);
  write_dlmm_tables(run, cohort, result);
  if (cohort.expression.size() > 0)
    write_sample_tests(run, facts, {signature_index(cohort, result.expression)});
  if (!sets.empty()) {
    write_enrichment(run, sets, cohort.genes, cohort.expression,
                     [&](Index gene) { return result.expression.skipped[gene].empty(); },
                     {{"signature", result.expression.signature}});
  }
  run.finish(outcome_of(cohort, result.expression, options),
             [&](report::Page& page) { report::tell_dlmm(page, cohort, result); });
}

void add_sampler_arguments(CLI::App& command, DlmmArguments& arguments) {
  dlmm::Options& options = arguments.options;
  add_choice<dlmm::Priors>(command, "--priors", options.priors,
                           {{"scaled", dlmm::Priors::scaled}, {"paper", dlmm::Priors::paper}},
                           "scaled follows the units of the data");
  command.add_option("--chains", options.chains, "Chains for each sample");
  command.add_option("--burn-in", options.burn_in, "Sweeps dropped from each chain");
  command.add_option("--sweeps", options.sweeps, "Sweeps kept of each chain");
  command.add_option("--max-normal-sd", options.max_normal_sd,
                     "How far normal levels may scatter; lower it for impure tumours");
  command.add_flag("--no-clip", arguments.no_clip,
                   "Keep outliers, and with them events of one or two probes");
  command.add_option("--segmented-sd", options.segmented_sd, "Noise assumed in segmented samples");
  command.add_option("--min-level", options.min_level,
                     "Least distance of a hard call from the baseline");
  command.add_option("--baseline", arguments.files.baseline, "The normal level of every sample")
      ->default_str("");
  add_choice<dlmm::Share>(command, "--share", options.share,
                          {{"all", dlmm::Share::all}, {"aberrant", dlmm::Share::aberrant}},
                          "The samples of which responders are a share");
  command.add_option("--draws", options.draws, "Draws of the copy number states for scoring genes");
  command.add_option("--passes", options.passes, "Passes over the genes for each draw");
  command.add_option("--permutations", options.permutations,
                     "Shuffles of expression, for q-values and the threshold");
  auto* fdr = command.add_option("--fdr", options.fdr, "False discovery rate of the signature");
  command
      .add_option("--threshold", options.threshold,
                  "On the scores of the signature, in place of --fdr")
      ->default_str("")
      ->excludes(fdr);
}

void add_dlmm(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<DlmmArguments>();
  CLI::App& command = *program.add_subcommand(
      "dlmm", "Call copy number, and find the genes whose expression follows it");
  auto* expression = add_cohort_arguments(command, arguments->files);
  command.get_option("--survival")->needs(expression);
  add_input(command, "--sets", arguments->sets, "Gene sets (GMT) to seek in the signature")
      ->needs(expression);
  add_sampler_arguments(command, *arguments);
  add_naming_arguments(command, arguments->common);
  add_common_arguments(command, arguments->common);
  command.footer(
      "Example:\n  factome dlmm --copy-number ratios.tsv --probes probes.tsv --expression "
      "expression.tsv --genes genes.tsv -o result");
  command.callback([&command, arguments] { run_dlmm(command, *arguments); });
  add_simulate_dlmm(simulate);
}

const Command dlmm_command("dlmm", add_dlmm);

}  // namespace

dlmm::Result<double> fit_cohort(Run& run, const Cohort& cohort, dlmm::Options options) {
  const bool with_expression = cohort.expression.size() > 0;
  if (!with_expression) options.draws = 0;
  Check{"dlmm::fit"}.at_least("draws", options.draws, with_expression ? 1 : 0);
  options.normals = cohort.normals;
  options.segmented = cohort.segmented;
  options.seed = run.arguments().seed;
  for (const std::string& sample : cohort.samples) options.keys.push_back(key_of(sample));

  options.execution = run.execution("Segmenting");
  dlmm::check_size(cohort.copy_number.rows(), cohort.expression.rows(), std::ssize(cohort.samples),
                   options);
  dlmm::Result<double> result{dlmm::segment(cohort.copy_number, cohort.chromosomes, options), {}};
  stop_if_interrupted();
  review_samples(run, cohort.samples, result.copy_number, cohort.origin);
  if (!with_expression) return result;

  options.execution = run.execution("Scoring genes");
  result.expression =
      dlmm::associate(result.copy_number, cohort.expression, cohort.gene_probes, options);
  stop_if_interrupted();
  const dlmm::Association<double>& genes = result.expression;
  for (const std::string& warning : genes.diagnostics.warnings) run.warn(warning);
  run.summary("signature") = {{"threshold", genes.threshold},
                              {"least_samples", genes.least_samples},
                              {"genes", genes.signature.size()}};
  return result;
}

}  // namespace factome::cli
