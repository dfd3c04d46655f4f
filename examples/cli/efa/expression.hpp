#pragma once
#include <factome/core/median.hpp>
#include <factome/io/table_writer.hpp>
#include <factome/stats/residual_expression.hpp>
#include <string>
#include <vector>

#include "common/pairing.hpp"
#include "common/sets.hpp"
#include "efa/steps.hpp"

namespace factome::cli {

/// Reads the expression of the samples that have calls.
/// @param residual Whether to take out each gene's regression on its own calls.
inline SetExpression read_set_expression(Run& run, const AssayFiles& files, const CallData& data,
                                         bool residual) {
  const Assay expression = read_expression(run, files);
  const Assay calls{"the calls", efa::contrasts(data.calls), data.features, data.samples};
  const Indices columns = join_samples(run, calls, expression);
  const Indices samples = found(columns);
  const Indices probes = genome::probes_of_genes(expression.rows, calls.rows, files.reach);
  SetExpression paired{
      pick(expression.values, all_indices(expression.values.rows()), pick(columns, samples)),
      genome::completed(expression.rows, calls.rows, probes), samples};
  if (!found(probes).empty()) {
    check_pairs(run, calls, expression, {columns, probes, {}});
  } else if (residual) {
    join_genes(run, calls, expression, files.reach);
  }
  if (residual)
    paired.values =
        stats::residual_expression(std::move(paired.values), pick(calls.values, probes, samples));
  return paired;
}

inline Names association_files() { return {"association.tsv", "contributions.tsv"}; }

inline void write_association(Run& run, const EfaResults& results, const SetExpression& expression,
                              const std::vector<FactorTests>& factors) {
  run.stage("Writing the associations");
  io::TableWriter sets(run.file("association.tsv"));
  io::TableWriter genes(run.file("contributions.tsv"));
  sets.row("set", "factor", "F", "p", "q", "approximate_p", "size", "explained", "description");
  genes.row("set", "factor", "id", "extra", "error", "coefficient");
  for (Index factor = 1; const FactorTests& tests : factors) {
    Vector<double> evidence(std::ssize(tests.sets));
    for (Index test = 0; test < evidence.size(); ++test)
      evidence(test) = -tests.ancova.sets[test].approximate_p;
    for (const Index test : descending_order(evidence)) {
      const PlacedSet& set = results.sets[tests.sets[test]];
      const stats::SetTest& result = tests.ancova.sets[test];
      sets.row(set.name, factor, result.f, result.p, result.q, result.approximate_p, result.size,
               result.extra / (result.extra + result.error), set.description);
      const stats::GeneContributions& parts = tests.ancova.genes[test];
      for (const Index gene : descending_order(parts.extra)) {
        genes.row(set.name, factor, expression.genes.ids[tests.hypotheses[test].genes[gene]],
                  parts.extra(gene), parts.error(gene), parts.coefficients(gene, 0));
      }
    }
    ++factor;
  }
  sets.close();
  genes.close();
}

}  // namespace factome::cli
