#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <factome/genome/annotation.hpp>
#include <factome/genome/matching.hpp>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace factome::genome {

enum class Include : std::uint8_t { autosomes, all };

/// For each row a number that stands for its chromosome, or -1 if it is unplaced or left out.
/// X, Y and MT follow sex and cell type, not the tumour. Where there is no X and no chromosome 25,
/// 23 and 24 are taken for the human X and Y.
[[nodiscard]] inline Indices chromosome_labels(const Annotation& annotation, Include include) {
  std::map<std::string, Index> labels;
  for (const Locus& locus : annotation.loci)
    labels.try_emplace(locus.chromosome, std::ssize(labels));
  std::set<std::string> left_out{""};
  if (include == Include::autosomes) {
    left_out.insert({"X", "Y", "MT"});
    if (!labels.contains("X") && !labels.contains("25")) left_out.insert({"23", "24"});
  }
  for (const std::string& name : left_out) labels[name] = -1;

  Indices rows;
  rows.reserve(annotation.loci.size());
  for (const Locus& locus : annotation.loci) rows.push_back(labels[locus.chromosome]);
  return rows;
}

/// For each gene the row of its probe, or -1. That is the probe of the same id, unless their
/// positions contradict it, and else the one whose midpoint is nearest on the chromosome.
[[nodiscard]] inline Indices probes_of_genes(const Annotation& genes, const Annotation& probes) {
  using Midpoints = std::vector<std::pair<std::int64_t, Index>>;  // Doubled, with their rows.
  std::map<std::string, Midpoints> by_chromosome;
  for (Index row = 0; const Locus& locus : probes.loci)
    by_chromosome[locus.chromosome].emplace_back(locus.start + locus.end, row++);
  for (auto& [name, midpoints] : by_chromosome) std::sort(midpoints.begin(), midpoints.end());

  const NameIndex index(probes.ids);
  Indices rows(genes.ids.size(), -1);
  for (std::size_t gene = 0; gene < rows.size(); ++gene) {
    const Locus& locus = genes.loci[gene];
    const Indices& namesakes = index.rows(genes.ids[gene]);
    const auto namesake = std::find_if(namesakes.begin(), namesakes.end(), [&](Index row) {
      const Locus& probe = probes.loci[row];
      return !locus.placed() || !probe.placed() ||
             (probe.chromosome == locus.chromosome && probe.start <= locus.end &&
              locus.start <= probe.end);
    });
    const Midpoints& midpoints = by_chromosome[locus.chromosome];
    if (namesake != namesakes.end()) {
      rows[gene] = *namesake;
    } else if (locus.placed() && !midpoints.empty()) {
      const std::int64_t middle = locus.start + locus.end;
      auto next =
          std::lower_bound(midpoints.begin(), midpoints.end() - 1, std::pair{middle, Index{0}});
      if (next != midpoints.begin() && middle - (next - 1)->first <= std::abs(next->first - middle))
        --next;
      rows[gene] = next->second;
    }
  }
  return rows;
}

}  // namespace factome::genome
