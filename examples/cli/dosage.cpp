#include "report/commands/dosage.hpp"

#include <factome/efa/calls.hpp>
#include <memory>
#include <span>
#include <vector>

#include "commands.hpp"
#include "common/sets.hpp"
#include "dlmm/tables.hpp"
#include "dosage/simulate.hpp"
#include "dosage/study.hpp"
#include "efa/expression.hpp"
#include "efa/tables.hpp"
#include "shave/steps.hpp"

namespace factome::cli {
namespace {

constexpr const char* factor_scores_file = "factor_scores.tsv";

struct DosageArguments {
  CommonArguments common;
  CohortFiles files;
  std::string sets;
  SizeLimits sizes;
  dlmm::Options genes;
  efa::Options pathways;
  stats::AncovaOptions association;
  shaving::Options clusters{.clusters = 3};
};

/// The genes and tumours that the later steps use, as rows and columns of the cohort.
struct Selection {
  Indices genes;
  Indices tumours;
};

void write_pairs(const Path& path, const Cohort& cohort) {
  io::TableWriter table(path);
  table.row("sample", "copy_number", "expression", "check", "altered", "correlation", "best_match",
            "best_correlation");
  const SamplePairs& pairs = cohort.pairs;
  for (std::size_t sample = 0; const genome::SamplePairing& pairing : pairs.check.samples) {
    table.row(pairs.copy_number[sample], pairs.copy_number[sample], pairs.expression[sample],
              name(pairing.verdict), pairing.altered, pairing.correlation,
              pairs.expression[pairing.best], pairing.best_correlation);
    ++sample;
  }
  table.close();
}

Selection select_tumours(const Cohort& cohort) {
  Selection chosen{all_indices(cohort.expression.rows()), all_indices(cohort.expression.cols())};
  std::erase_if(chosen.tumours, [&](Index sample) { return cohort.normals[sample]; });
  std::erase_if(chosen.genes, [&](Index gene) {
    const Index probe = cohort.gene_probes[gene];
    return probe < 0 || (!cohort.chromosomes.empty() && cohort.chromosomes[probe] < 0) ||
           cohort.copy_number.row(probe).array().isNaN().all();
  });
  return chosen;
}

void analyse_pathways(Run& run, DosageArguments& arguments, const Selection& chosen,
                      const std::vector<PlacedSet>& sets, Study& study) {
  run.stage("Taking the genes' calls");
  const dlmm::Segmentation<double>& calls = study.genes.copy_number;
  const Indices probes = pick(study.cohort.gene_probes, chosen.genes);
  const auto at_genes = [&](const Matrix<double>& values) {
    return values(std::span(probes), std::span(chosen.tumours));  // A view, and no copy.
  };
  const std::vector states{at_genes(calls.loss), at_genes(calls.normal), at_genes(calls.gain)};
  study.calls = {
      efa::soft_calls(states, {}, {run.threads()}), study.shaved.genes, study.shaved.samples, {}};
  study.pathways = fit_call_sets(run, study.calls, sets, arguments.pathways);
  study.expression = {study.shaved.expression, study.shaved.genes,
                      all_indices(std::ssize(chosen.tumours)), sets.empty()};
  study.associations = test_factors(run, study.pathways, study.expression, arguments.association);
}

void write_study(Run& run, const Study& study, const Selection& chosen,
                 const std::vector<PlacedSet>& sets) {
  write_pairs(run.file("pairs.tsv"), study.cohort);
  write_dlmm_tables(run, study.cohort, study.genes);
  write_efa_tables(run, study.pathways, factor_scores_file);
  write_association(run, study.pathways, study.expression, study.associations);
  shave::write_result(run, study.labels, study.clusters);

  ScoreFamily index = signature_index(study.cohort, study.genes.expression);
  index.scores.front().values = pick_rows(index.scores.front().values, chosen.tumours);
  write_sample_tests(run, study.facts,
                     {index, shave::cluster_profiles(study.labels, study.clusters),
                      factor_scores(study.pathways)});
  if (sets.empty() || !study.shaved.genes.any_placed()) return;
  std::vector<GeneList> lists{{"signature", {}}};
  for (Index gene = 0; gene < std::ssize(chosen.genes); ++gene) {
    const Indices& signature = study.genes.expression.signature;
    if (std::binary_search(signature.begin(), signature.end(), chosen.genes[gene]))
      lists.front().genes.push_back(gene);
  }
  shave::write_cluster_enrichment(run, study.shaved.genes, study.shaved.expression, study.clusters,
                                  sets, lists);
}

std::string outcome_of(const DosageArguments& arguments, const Study& study) {
  std::string outcome = text("Paired ", counted(std::ssize(study.shaved.samples), "tumour"));
  if (arguments.genes.permutations > 0) {
    outcome += text(
        ". Expression follows copy number in ",
        counted((study.genes.expression.correlation_q.array() <= significant_q).count(), "gene"));
  }
  if (arguments.association.permutations > 0) {
    const std::vector<stats::SetTest>& sets = study.associations.front().ancova.sets;
    const auto linked = std::count_if(sets.begin(), sets.end(),
                                      [](const auto& test) { return test.q <= significant_q; });
    outcome += text(arguments.genes.permutations > 0 ? ", and" : ". Expression follows",
                    " the first factor in ", counted(linked, ""), " of ",
                    counted(std::ssize(sets), "set"));
  }
  const bool tested = arguments.genes.permutations + arguments.association.permutations > 0;
  return tested ? text(outcome, " (q <= ", significant_q, ')') : outcome;
}

void run_dosage(const CLI::App& command, DosageArguments& arguments) {
  Names files{"pairs.tsv", sample_tests_file, enrichment_file};
  for (const Names& more :
       {dlmm_files(), efa_files(factor_scores_file), association_files(), shave::result_files()})
    files.insert(files.end(), more.begin(), more.end());
  Run run(command, arguments.common, files);

  // Everything is read first, so that a mistake in one file does not cost the time of a model.
  Study study;
  arguments.files.paired_only = true;
  const Cohort& cohort = study.cohort = read_cohort(run, arguments.files);
  const Selection chosen = select_tumours(cohort);
  study.shaved = {pick(cohort.copy_number, pick(cohort.gene_probes, chosen.genes), chosen.tumours,
                       run.threads()),
                  pick(cohort.expression, chosen.genes, chosen.tumours, run.threads()),
                  genome::pick(cohort.genes, chosen.genes), pick(cohort.samples, chosen.tumours)};
  study.labels = {study.shaved.genes, study.shaved.samples, {"copy_number", "expression"}};
  study.facts = read_sample_facts(run, arguments.files, study.shaved.samples);
  arguments.association.adjust =
      adjustment(study.facts, arguments.files.adjust, all_indices(std::ssize(chosen.tumours)));
  std::vector<PlacedSet> sets;
  if (!arguments.sets.empty())
    sets = read_sets(run, arguments.sets, study.shaved.genes, arguments.sizes);

  arguments.genes.baselines = cohort.baselines;
  const Index genes = std::ssize(chosen.genes);
  if (command.count("--size") == 0)
    arguments.clusters.size = std::min(arguments.clusters.size, genes / 2);
  Check{"dosage::run"}.in_range("size", arguments.clusters.size, 1, genes);

  study.genes = fit_cohort(run, cohort, arguments.genes);
  analyse_pathways(run, arguments, chosen, sets, study);
  study.clusters =
      shave::fit_blocks(run, study.shaved.copy_number, study.shaved.expression, arguments.clusters);
  write_study(run, study, chosen, sets);

  run.finish(outcome_of(arguments, study),
             [&](report::Page& page) { report::tell_dosage(page, study); });
}

void add_dosage(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<DosageArguments>();
  CLI::App& command = *program.add_subcommand(
      "dosage", "A whole study: which genes and pathways does copy number drive?");
  add_cohort_arguments(command, arguments->files)->required();
  add_adjust_argument(command, arguments->files);
  add_colour_argument(command, arguments->files);
  add_set_arguments(command, arguments->sets, arguments->sizes);
  add_count(command, "--factors", arguments->pathways.factors, 1, "For each set");
  add_count(command, "--starts", arguments->pathways.starts, 1, "Of each factor analysis");
  add_count(command, "--sweeps", arguments->genes.sweeps, 1, "Kept of each chain that segments");
  add_count(command, "--permutations", arguments->genes.permutations, 0,
            "Shuffles of expression, for the genes' q-values");
  add_count(command, "--set-permutations", arguments->association.permutations, 0,
            "For the tests of the factors");
  add_count(command, "--clusters", arguments->clusters.clusters, 1, "Shaved clusters");
  add_count(command, "--size", arguments->clusters.size, 1, "Genes in each");
  add_naming_arguments(command, arguments->common);
  add_common_arguments(command, arguments->common);
  command.footer(
      "Example:\n  factome dosage --copy-number tumours.seg --expression counts.tsv "
      "--expression-scale counts \\\n"
      "      --genes genes.tsv --sets go.gmt --samples clinical.tsv -o study");
  command.callback([&command, arguments] { run_dosage(command, *arguments); });
  add_simulate_dosage(simulate);
}

const Command dosage_command("dosage", add_dosage);

}  // namespace
}  // namespace factome::cli
