#pragma once
#include <algorithm>
#include <factome/shaving/options.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/pairing.hpp"
#include "common/run.hpp"
#include "shave/tables.hpp"

namespace factome::cli::shave {

struct Files : AssayFiles {
  std::string samples;
  std::string group;
  std::string outcome;
  std::string new_expression;
};

struct Data {
  std::vector<Matrix<double>> blocks;
  Labels labels;
};

inline Data one_block(Assay assay, const Indices& rows, const std::string& name) {
  return {{pick_rows(assay.values, rows)},
          {genome::pick(assay.rows, rows), std::move(assay.samples), {name}}};
}

inline Data read_data(Run& run, const Files& files) {
  if (files.copy_number.empty() && files.expression.empty()) {
    Check{"shave"}.fail("there is nothing to shave; give --copy-number, --expression or both");
  }
  if (files.copy_number.empty()) {
    Assay expression = read_expression(run, files);
    const Indices rows = all_indices(expression.values.rows());
    return one_block(std::move(expression), rows, "expression");
  }
  if (files.expression.empty()) {
    Assay copy_number = read_copy_number(run, files, false);
    const Indices places = place_probes(run, files, copy_number.rows);
    const Indices rows = places.empty() ? all_indices(copy_number.values.rows()) : found(places);
    return one_block(std::move(copy_number), rows, "copy_number");
  }
  PairedGenes paired = read_paired_genes(run, files);
  Data data{{},
            {std::move(paired.genes), std::move(paired.samples), {"copy_number", "expression"}}};
  data.blocks.push_back(std::move(paired.copy_number));
  data.blocks.push_back(std::move(paired.expression));
  return data;
}

/// Each sample's entry in a column of --samples; empty where there is none.
inline Names read_entries(Run& run, const std::string& path, const std::string& column,
                          const Names& samples) {
  const std::map<std::string, std::string> by_id = io::read_sample_column(path, column);
  Names ids;
  for (const auto& row : by_id) ids.push_back(row.first);
  Names entries;
  Names unknown;
  for (const Index row : genome::look_up_samples({ids, path}, samples)) {
    if (row < 0) unknown.push_back(samples[entries.size()]);
    entries.push_back(row < 0 ? "" : by_id.at(ids[row]));
  }
  if (unknown.size() == samples.size()) {
    Check{path}.fail("has no \"", column, "\" for any sample of the data (",
                     genome::examples(samples), "); use the same sample names in both files");
  }
  if (!unknown.empty()) {
    run.warn(text(unknown.size(), " samples have no \"", column, "\" (", genome::examples(unknown),
                  "), and count as average in it"));
  }
  return entries;
}

/// Letter case does not tell groups apart.
inline Matrix<double> outcome_of_groups(Run& run, const Files& files, const Names& entries) {
  std::map<std::string, Indices> groups;
  for (Index sample = 0; sample < std::ssize(entries); ++sample) {
    if (!entries[sample].empty()) groups[genome::lower_case(entries[sample])].push_back(sample);
  }
  Indices classes(entries.size(), -1);
  Names lonely;
  for (Index number = 0; const auto& [group, samples] : groups) {
    for (const Index sample : samples) classes[sample] = number;
    if (samples.size() == 1) lonely.push_back(group);
    run.summary("matched")["groups"][group] = samples.size();
    ++number;
  }
  if (groups.size() < 2 || lonely.size() == groups.size()) {
    Check{files.samples}.fail("column \"", files.group, "\" puts ", found(classes).size(),
                              " samples in ", groups.size(),
                              " groups; give one that divides them, or use --outcome for numbers");
  }
  if (!lonely.empty()) {
    run.warn(text(lonely.size(), " groups have only one sample (", genome::examples(lonely),
                  "); check their spelling"));
  }
  return shaving::class_indicators(classes);
}

inline Matrix<double> outcome_of_numbers(const Files& files, const Names& entries) {
  Matrix<double> outcome = Matrix<double>::Constant(std::ssize(entries), 1, missing_value<>);
  for (Index sample = 0; sample < outcome.rows(); ++sample) {
    if (entries[sample].empty()) continue;
    const auto number = io::parse_number(entries[sample]);
    if (!number) {
      Check{files.samples}.fail(
          "column \"", files.outcome, "\" holds \"", entries[sample],
          "\"; write numbers with a decimal point, or use --group for classes");
    }
    outcome(sample) = number.value_or(missing_value<>);
  }
  return outcome;
}

/// Empty for unsupervised shaving.
inline Matrix<double> read_outcome(Run& run, const Files& files, const Names& samples) {
  if (files.samples.empty()) return {};
  if (files.group.empty() && files.outcome.empty()) {
    Check{files.samples}.fail("is not used; name its column with --group or --outcome");
  }
  return files.group.empty()
             ? outcome_of_numbers(files, read_entries(run, files.samples, files.outcome, samples))
             : outcome_of_groups(run, files,
                                 read_entries(run, files.samples, files.group, samples));
}

/// --new-expression with the rows of `genes`, which are NaN where it lacks them.
inline LabelledMatrix<> read_new_expression(Run& run, const Files& files, const Names& genes) {
  auto matrix = read_matrix(run, "new_expression", files.new_expression);
  genome::to_log2(matrix, files.scale, files.new_expression);
  const Assay assay = arrange(run, "new_expression",
                              {files.new_expression, std::move(matrix.values),
                               genome::unannotated(matrix.features), matrix.samples},
                              genome::name_order(matrix.features), genome::Merge::highest);
  const genome::NameIndex index(assay.rows.ids);
  Indices rows;
  for (const std::string& gene : genes)
    rows.push_back(index.rows(gene).empty() ? -1 : index.rows(gene).front());
  const std::size_t matched = found(rows).size();
  if (matched == 0) {
    Check{assay.file}.fail("has none of the genes of ", files.expression, " (",
                           genome::examples(genes), "); its own are ",
                           genome::examples(assay.rows.ids), "; use the same ids");
  }
  if (matched < genes.size()) {
    run.warn(text(assay.file, " lacks ", genes.size() - matched, " of the ", genes.size(),
                  " genes, which count as average"));
  }
  return {pick(assay.values.transpose(), all_indices(assay.values.cols()), rows).transpose(), genes,
          assay.samples};
}

}  // namespace factome::cli::shave
