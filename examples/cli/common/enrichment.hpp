#pragma once
#include <factome/genome/annotation.hpp>
#include <factome/io/table_writer.hpp>
#include <factome/stats/enrichment.hpp>
#include <factome/stats/groups.hpp>
#include <string>
#include <vector>

#include "common/run.hpp"
#include "common/sets.hpp"

namespace factome::cli {

inline constexpr const char* enrichment_file = "enrichment.tsv";

struct GeneList {
  std::string name;
  Indices genes;
};

/// For each list, the sets that hold any of it, best first.
/// @param means Of each gene's expression: bright genes follow copy number best, which favours
/// their sets.
/// @param tested The genes that could have been chosen and have a position, ascending.
inline void write_enrichment(Run& run, const std::vector<PlacedSet>& sets,
                             const genome::Annotation& genes, const Vector<double>& means,
                             const Indices& tested, const std::vector<GeneList>& lists) {
  const Indices order = genome::genome_order(genome::pick(genes, tested));
  Indices places(genes.ids.size(), -1);
  for (Index place = 0; const Index gene : pick(tested, order)) places[gene] = place++;
  const auto on_circle = [&](const Indices& rows) {
    Indices kept = pick(places, rows);
    std::erase(kept, -1);
    return kept;
  };
  std::vector<Indices> members;
  members.reserve(sets.size());
  for (const PlacedSet& set : sets) members.push_back(on_circle(set.rows));

  io::TableWriter table(run.file(enrichment_file));
  table.row("list", "set", "size", "chosen", "expected", "adjusted_p", "hypergeometric_p",
            "mean_expression", "description");
  for (const GeneList& list : lists) {
    const auto found = stats::enrichment(std::ssize(tested), on_circle(list.genes), members,
                                         {.execution = run.execution("Testing sets")});
    stop_if_interrupted();
    const auto better = [&](Index a, Index b) {
      return found[a].hypergeometric_p < found[b].hypergeometric_p;
    };
    for (const Index set : sorted_indices(std::ssize(found), better)) {
      const auto [size, chosen, expected, hypergeometric_p, adjusted_p] = found[set];
      if (chosen > 0)
        table.row(list.name, sets[set].name, size, chosen, expected, adjusted_p, hypergeometric_p,
                  pick_rows(means, sets[set].rows).mean(), sets[set].description);
    }
  }
  table.close();
}

/// The same, for the genes that `is_tested` accepts.
template <std::predicate<Index> IsTested>
void write_enrichment(Run& run, const std::vector<PlacedSet>& sets, const genome::Annotation& genes,
                      const Matrix<double>& expression, const IsTested& is_tested,
                      const std::vector<GeneList>& lists) {
  Indices tested = all_indices(expression.rows());
  std::erase_if(tested, [&](Index gene) { return !is_tested(gene) || !genes.loci[gene].placed(); });
  const Vector<double> means = stats::group_means(expression, Indices(expression.cols(), 0));
  write_enrichment(run, sets, genes, means, tested, lists);
}

/// Sets for enrichment, which turns lists round the genome and so needs positions.
inline std::vector<PlacedSet> read_enrichment_sets(Run& run, const std::string& path,
                                                   const genome::Annotation& genes) {
  if (path.empty()) return {};
  if (!genes.any_placed())
    Check{path}.fail(
        "its sets are tested by turning a list round the genome; give the genes' positions with "
        "--genes");
  return read_sets(run, path, genes, {});
}

}  // namespace factome::cli
