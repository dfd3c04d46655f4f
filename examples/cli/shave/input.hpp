#pragma once
#include <algorithm>
#include <factome/shaving/options.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/attributes.hpp"
#include "common/pairing.hpp"
#include "common/run.hpp"
#include "shave/tables.hpp"

namespace factome::cli::shave {

struct Files : AssayFiles, SampleFiles {
  std::string sets;
  std::string group;
  std::string outcome;
  std::string new_expression;
};

struct Data {
  std::vector<Matrix<double>> blocks;
  Labels labels;
};

inline Data one_block(const Run& run, Assay assay, const Indices& rows, const std::string& name) {
  Data data{{}, {genome::pick(assay.rows, rows), assay.samples, {name}}};
  data.blocks.push_back(rearranged(std::move(assay.values), rows,
                                   all_indices(std::ssize(assay.samples)), run.threads()));
  return data;
}

inline Data read_data(Run& run, const Files& files) {
  if (files.copy_number.empty() && files.expression.empty()) {
    Check{"shave"}.fail("there is nothing to shave; give --copy-number, --expression or both");
  }
  if (files.copy_number.empty()) {
    Assay expression = read_expression(run, files);
    const Indices rows = all_indices(expression.values.rows());
    return one_block(run, std::move(expression), rows, "expression");
  }
  if (files.expression.empty()) {
    Assay copy_number = read_copy_number(run, files);
    const Indices places = place_probes(run, files, copy_number.rows);
    const Indices rows = places.empty() ? all_indices(copy_number.values.rows()) : found(places);
    return one_block(run, std::move(copy_number), rows, "copy_number");
  }
  PairedGenes paired = read_paired_genes(run, files);
  Data data{{},
            {std::move(paired.genes), std::move(paired.samples), {"copy_number", "expression"}}};
  data.blocks.push_back(std::move(paired.copy_number));
  data.blocks.push_back(std::move(paired.expression));
  return data;
}

/// Empty for unsupervised shaving.
inline Matrix<double> read_outcome(Run& run, const Files& files, const io::SampleTable& table) {
  const std::string& column = files.group.empty() ? files.outcome : files.group;
  if (column.empty()) return {};
  const NamedAttribute outcome = attribute_of(column, table.column(column), !files.group.empty());
  const Index unknown = outcome.values.array().isNaN().count();
  if (unknown > 0)
    run.warn(text(unknown, " samples have no \"", column, "\", and count as average in it"));
  if (files.group.empty()) {
    const auto word = std::find_if_not(outcome.levels.begin(), outcome.levels.end(), io::is_number);
    if (word == outcome.levels.end()) return outcome.values;
    Check{files.samples}.fail("column \"", column, "\" holds \"", *word,
                              "\"; write numbers, or use --group for classes");
  }
  Indices classes;
  for (const double group : outcome.values)
    classes.push_back(std::isnan(group) ? -1 : static_cast<Index>(group));
  Names lonely;
  for (Index number = 0; const std::string& group : outcome.levels) {
    const Index size = std::count(classes.begin(), classes.end(), number++);
    if (size == 1) lonely.push_back(group);
    run.summary("matched")["groups"][lower_case(group)] = size;
  }
  if (outcome.levels.size() < 2 || lonely.size() == outcome.levels.size()) {
    Check{files.samples}.fail("column \"", column, "\" puts ", table.size() - unknown,
                              " samples in ", outcome.levels.size(),
                              " groups; give one that divides them, or use --outcome for numbers");
  }
  if (!lonely.empty())
    run.warn(text(lonely.size(), " groups have only one sample (", genome::examples(lonely),
                  "); check their spelling"));
  return shaving::class_indicators(classes);
}

/// --new-expression with the rows of `genes`, which are NaN where it lacks them.
inline LabelledMatrix<> read_new_expression(Run& run, const Files& files, const Names& genes) {
  auto matrix = read_matrix(run, "new_expression", files.new_expression);
  genome::to_log2(matrix, files.scale, files.new_expression, run.threads());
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
  return {pick_rows(assay.values, rows), genes, assay.samples};
}

}  // namespace factome::cli::shave
