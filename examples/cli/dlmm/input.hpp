#pragma once
#include <algorithm>
#include <cmath>
#include <factome/stats/centre_columns.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/attributes.hpp"
#include "common/pairing.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct CohortFiles : AssayFiles, SampleFiles {
  std::string group;
  std::string normal_group;
  std::string baselines;
  double baseline = missing_value<>;  ///< Of the samples that the file of baselines lacks.
  bool keep_offsets = false;
  bool paired_only = false;  ///< Leave out tumours that lack expression.
};

/// Returns --expression.
inline CLI::Option* add_cohort_arguments(CLI::App& command, CohortFiles& files) {
  auto* expression = add_assay_arguments(command, files);
  auto* samples = add_sample_arguments(command, files);
  auto* group =
      command.add_option("--group", files.group, "The column of --samples that holds groups")
          ->needs(samples);
  command.add_option("--normal-group", files.normal_group, "The group of normal samples")
      ->needs(group);
  command.add_flag("--no-centre", files.keep_offsets, "Keep each sample's offset in expression");
  add_input(command, "--baselines", files.baselines,
            "The normal level of some samples: id, baseline");
  return expression;
}

/// The names of the samples that have both kinds of data, in each file.
struct SamplePairs {
  Names copy_number;
  Names expression;
  genome::PairingCheck check;
};

/// Both kinds of data on one list of samples, in an order that does not depend on the files'.
struct Cohort {
  Names samples;
  Names groups;  ///< Of each sample; empty strings where there is none.
  std::vector<bool> normals;
  Vector<double> baselines;  ///< NaN where the normal level is to be estimated.

  Matrix<double> copy_number;
  genome::Annotation probes;
  Indices chromosomes;
  bool segmented = false;

  Matrix<double> expression;  ///< Empty if not given.
  genome::Annotation genes;
  Indices gene_probes;
  SamplePairs pairs;
  std::string origin;  ///< The file of copy number.
};

/// Each sample's entry in the column --group, in one spelling; empty strings where there is none.
inline Names read_groups(Run& run, const CohortFiles& files, const Names& samples) {
  if (files.group.empty()) return Names(samples.size());
  Names groups = read_rows_of(run, files.samples, samples).column(files.group);
  std::map<std::string, std::string> spellings;
  for (std::string& group : groups)
    group =
        io::is_missing(group) ? "" : spellings.try_emplace(lower_case(group), group).first->second;
  if (!files.normal_group.empty() && !spellings.contains(lower_case(files.normal_group))) {
    Check{files.samples}.fail("no sample is in group \"", files.normal_group, "\"; give one of ",
                              genome::examples(attribute_of("", groups).levels),
                              " to --normal-group");
  }
  return groups;
}

/// Keeps the samples with copy number, and the normal ones that have only expression.
/// Takes the values out of both assays.
/// @param columns Of expression, for each sample of copy number.
inline void choose_samples(Run& run, const CohortFiles& files, Assay& copy_number,
                           Assay& expression, Indices columns, Cohort& cohort) {
  Names names = copy_number.samples;
  for (Index column = 0; column < std::ssize(expression.samples); ++column) {
    if (std::find(columns.begin(), columns.end(), column) != columns.end()) continue;
    names.push_back(expression.samples[column]);
    columns.push_back(column);
  }
  const Names groups = read_groups(run, files, names);
  Indices dna;
  Indices rna;
  for (const Index sample : genome::name_order(names)) {
    const bool measured = sample < std::ssize(copy_number.samples);
    const bool normal = genome::is_tcga_normal(names[sample]) ||
                        (!files.normal_group.empty() &&
                         lower_case(groups[sample]) == lower_case(files.normal_group));
    const bool wanted =
        files.paired_only ? columns[sample] >= 0 && (measured || normal) : measured || normal;
    if (!wanted) continue;
    cohort.samples.push_back(names[sample]);
    cohort.normals.push_back(normal);
    cohort.groups.push_back(normal ? "" : groups[sample]);
    dna.push_back(measured ? sample : -1);
    rna.push_back(columns[sample]);
  }
  run.summary("matched")["normal_samples"] =
      std::count(cohort.normals.begin(), cohort.normals.end(), true);
  cohort.copy_number =
      rearranged(std::move(copy_number.values), all_indices(std::ssize(copy_number.rows.ids)), dna,
                 run.threads());
  cohort.expression = rearranged(std::move(expression.values),
                                 all_indices(std::ssize(expression.rows.ids)), rna, run.threads());
}

/// `common` for every sample, except those that the file lists.
inline Vector<double> read_baselines(Run& run, const std::string& path, double common,
                                     const Names& samples) {
  Vector<double> baselines = Vector<double>::Constant(std::ssize(samples), common);
  if (path.empty()) return baselines;
  const auto table = read_column(run, "baselines", path);
  const Indices rows = genome::look_up_samples({table.features, path}, samples);
  for (Index row = 0; row < table.values.rows(); ++row) {
    if (std::find(rows.begin(), rows.end(), row) != rows.end()) continue;
    Check{text(path, ':', table.lines[row])}.fail(
        '"', table.features[row], "\" is not a sample of the data (", genome::examples(samples),
        "); correct or remove it");
  }
  for (const Index sample : found(rows)) baselines(sample) = table.values(rows[sample]);
  return baselines;
}

inline Cohort read_cohort(Run& run, const CohortFiles& files) {
  Cohort cohort;
  const bool has_baselines = !std::isnan(files.baseline) || !files.baselines.empty();
  Assay copy_number =
      read_copy_number(run, files, {.keep_order = true, .centre_segments = !has_baselines});
  cohort.chromosomes = place_probes(run, files, copy_number.rows);
  if (cohort.chromosomes.empty()) {
    run.warn("without --probes, the rows are taken as one chromosome in the order of the file");
  }
  Assay expression;
  Join joined{Indices(copy_number.samples.size(), -1), {}, {}};
  if (!files.expression.empty()) {
    expression = read_expression(run, files);
    joined = join(run, copy_number, expression, files.reach);
    const Indices paired = found(joined.columns);
    cohort.pairs = {pick(copy_number.samples, paired),
                    pick(expression.samples, pick(joined.columns, paired)), joined.check};
  }
  choose_samples(run, files, copy_number, expression, joined.columns, cohort);
  cohort.baselines = read_baselines(run, files.baselines, files.baseline, cohort.samples);
  cohort.probes = std::move(copy_number.rows);
  cohort.genes = genome::completed(std::move(expression.rows), cohort.probes, joined.probes);
  cohort.origin = files.copy_number;
  cohort.segmented = copy_number.segmented;
  cohort.gene_probes = std::move(joined.probes);

  // With few genes the median would take up their signal.
  const bool centre = !files.keep_offsets && cohort.expression.rows() >= 50;
  if (centre) stats::centre_columns(cohort.expression, run.execution("Centring"));
  stop_if_interrupted();
  if (!files.expression.empty()) run.summary("read")["expression"]["centred"] = centre;
  return cohort;
}

}  // namespace factome::cli
