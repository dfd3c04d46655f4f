#pragma once
#include <algorithm>
#include <factome/genome/chromosomes.hpp>
#include <factome/genome/expression_scale.hpp>
#include <factome/stats/median.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/inputs.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct CohortFiles {
  std::string copy_number;
  std::string probes;
  std::string expression;
  std::string genes;
  std::string samples;
  std::string group;
  std::string normal_group;
  std::string baselines;
  genome::Scale scale = genome::Scale::log2;
  bool keep_offsets = false;
  bool sex_chromosomes = false;
};

/// Both kinds of data on one list of samples, in an order that does not depend on the files'.
struct Cohort {
  Names samples;
  Names groups;  ///< Of each sample; empty strings where there is none.
  std::vector<bool> normals;

  Matrix<double> copy_number;
  genome::Annotation probes;
  Indices chromosomes;

  Matrix<double> expression;  ///< Empty if not given.
  genome::Annotation genes;
  Indices gene_probes;
};

/// The chosen rows, with a column for each of `samples`; NaN for those that the matrix lacks.
inline Matrix<double> on_samples(const LabelledMatrix<>& matrix, const Indices& rows,
                                 const Names& samples) {
  const genome::NameIndex index(matrix.samples);
  Matrix<double> values =
      Matrix<double>::Constant(std::ssize(rows), std::ssize(samples), missing_value<>);
  for (Index sample = 0; sample < values.cols(); ++sample) {
    for (const Index column : index.rows(samples[sample]))
      values.col(sample) = pick_rows(matrix.values.col(column), rows);
  }
  return values;
}

/// The samples with copy number, and the normal ones that have only expression.
inline void choose_samples(const CohortFiles& files, const Names& with_copy_number,
                           const Names& with_expression, Cohort& cohort) {
  std::map<std::string, std::string> groups;
  if (!files.group.empty()) groups = io::read_sample_column(files.samples, files.group);
  const auto is_normal = [&](const std::string& sample) {
    return !files.normal_group.empty() &&
           genome::lower_case(groups[sample]) == genome::lower_case(files.normal_group);
  };
  std::set<std::string> names(with_copy_number.begin(), with_copy_number.end());
  std::copy_if(with_expression.begin(), with_expression.end(), std::inserter(names, names.end()),
               is_normal);
  cohort.samples.assign(names.begin(), names.end());
  cohort.samples = pick(cohort.samples, genome::name_order(cohort.samples));

  std::set<std::string> seen;
  for (const std::string& sample : cohort.samples) {
    cohort.normals.push_back(is_normal(sample));
    cohort.groups.push_back(is_normal(sample) ? "" : groups[sample]);
    if (!groups[sample].empty()) seen.insert(groups[sample]);
  }
  if (!files.group.empty() && seen.empty()) {
    Check{files.samples}.fail("gives no group to any sample of the data (",
                              genome::examples(cohort.samples),
                              "); use the same sample names in both files");
  }
  if (!files.normal_group.empty() &&
      std::count(cohort.normals.begin(), cohort.normals.end(), true) == 0) {
    Check{files.samples}.fail("no sample is in group \"", files.normal_group, "\"; give one of ",
                              genome::examples({seen.begin(), seen.end()}), " to --normal-group");
  }
}

inline void place_copy_number(Run& run, const CohortFiles& files, const LabelledMatrix<>& ratios,
                              Cohort& cohort) {
  const auto annotation =
      read_annotation(run, "probes", files.probes, {ratios.features, files.copy_number});
  const Indices rows =
      files.probes.empty() ? all_indices(ratios.values.rows()) : genome::genome_order(annotation);
  cohort.probes = genome::pick(annotation, rows);
  cohort.copy_number = on_samples(ratios, rows, cohort.samples);
  if (files.probes.empty()) {
    run.warn("without --probes, the rows are taken as one chromosome in the order of the file");
    return;
  }
  cohort.chromosomes = genome::chromosome_labels(
      cohort.probes, files.sex_chromosomes ? genome::Include::all : genome::Include::autosomes);
  const auto unplaced = std::count_if(annotation.loci.begin(), annotation.loci.end(),
                                      [](const auto& locus) { return !locus.placed(); });
  const auto left_out = std::count(cohort.chromosomes.begin(), cohort.chromosomes.end(), -1);
  if (left_out == std::ssize(rows)) {
    Check{files.probes}.fail(
        "places no probe on an autosome; give chromosome and start, or use --sex-chromosomes");
  }
  if (unplaced > 0) run.warn(text(unplaced, " probes have no position and are NA"));
  if (left_out > unplaced) {
    run.warn(text(left_out - unplaced,
                  " probes on X, Y or MT are NA, as sex would look like an aberration; "
                  "--sex-chromosomes includes them"));
  }
  run.summary("dropped")["probes"] = {{"unplaced", unplaced},
                                      {"sex_chromosomes", left_out - unplaced}};
}

inline void note_pairs(Run& run, const CohortFiles& files, const Names& with_expression,
                       const Cohort& cohort) {
  const Names unused = genome::absent_from(cohort.samples, with_expression);
  const Names unmeasured = genome::absent_from(with_expression, cohort.samples);
  const std::size_t pairs = with_expression.size() - unused.size();
  if (pairs < 3) {
    Check{files.expression}.fail("shares ", pairs, " samples with ", files.copy_number,
                                 ", but needs 3; its own are ", genome::examples(with_expression),
                                 " and the others ", genome::examples(cohort.samples),
                                 "; use the same names in both files");
  }
  if (!unused.empty())
    run.warn(text(unused.size(), " samples have expression but no copy number (",
                  genome::examples(unused), ") and are left out"));
  if (!unmeasured.empty())
    run.warn(text(unmeasured.size(), " samples have no expression (", genome::examples(unmeasured),
                  "), so their scores are NA"));
  run.summary("matched")["samples"] = {{"paired", pairs}, {"without_expression", unmeasured}};
  run.summary("dropped")["samples"] = unused;
}

inline void place_expression(Run& run, const CohortFiles& files, LabelledMatrix<>& expression,
                             Cohort& cohort) {
  note_pairs(run, files, expression.samples, cohort);
  genome::to_log2(expression, files.scale, files.expression);
  const auto annotation =
      read_annotation(run, "genes", files.genes, {expression.features, files.expression});
  const Indices rows = genome::genome_order(annotation);
  cohort.genes = genome::pick(annotation, rows);
  cohort.expression = on_samples(expression, rows, cohort.samples);
  // With few genes the median would take up their signal.
  const bool centre = !files.keep_offsets && rows.size() >= 50;
  if (centre) stats::centre_columns(cohort.expression);
  run.summary("read")["expression"]["centred"] = centre;

  cohort.gene_probes = genome::probes_of_genes(cohort.genes, cohort.probes);
  const auto without = std::count(cohort.gene_probes.begin(), cohort.gene_probes.end(), -1);
  if (without == std::ssize(rows)) {
    Check{files.expression}.fail("no gene (", genome::examples(cohort.genes.ids), ") has a probe (",
                                 genome::examples(cohort.probes.ids),
                                 "); give their positions with --genes and --probes");
  }
  run.summary("matched")["genes_with_a_probe"] = std::ssize(rows) - without;
}

inline Cohort read_cohort(Run& run, const CohortFiles& files) {
  const auto ratios = read_matrix(run, "copy_number", files.copy_number);
  io::MatrixFile<> expression;
  if (!files.expression.empty()) expression = read_matrix(run, "expression", files.expression);
  Cohort cohort;
  choose_samples(files, ratios.samples, expression.samples, cohort);
  place_copy_number(run, files, ratios, cohort);
  if (!files.expression.empty()) place_expression(run, files, expression, cohort);
  return cohort;
}

/// `common` for every sample, except those that the file lists.
inline Vector<double> read_baselines(Run& run, const std::string& path, double common,
                                     const Names& samples) {
  Vector<double> baselines = Vector<double>::Constant(std::ssize(samples), common);
  if (path.empty()) return baselines;
  const auto table = read_column(run, "baselines", path);
  const genome::NameIndex index(samples);
  for (Index row = 0; row < table.values.rows(); ++row) {
    const Indices& places = index.rows(table.features[row]);
    if (places.empty()) {
      Check{text(path, ':', table.lines[row])}.fail(
          '"', table.features[row], "\" is not a sample of the data (", genome::examples(samples),
          "); correct or remove it");
    }
    baselines(places.front()) = table.values(row);
  }
  return baselines;
}

}  // namespace factome::cli
