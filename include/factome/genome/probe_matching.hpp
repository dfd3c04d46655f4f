#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <factome/genome/annotation.hpp>
#include <factome/genome/gene_index.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace factome::genome {

/// Above the gaps of BAC arrays and the shifts between builds, and far below an arm.
inline constexpr double default_probe_reach = 3e6;

/// The bases between two loci: 0 if they overlap, infinite across chromosomes, NaN if unknown.
[[nodiscard]] inline double distance(const Locus& a, const Locus& b) {
  if (!a.placed() || !b.placed()) return missing_value<>;
  if (a.chromosome != b.chromosome) return infinity;
  return static_cast<double>(std::max({std::int64_t{0}, a.start - b.end, b.start - a.end}));
}

namespace detail {

/// Finds the probe whose midpoint is nearest.
class Midpoints {
 public:
  explicit Midpoints(const std::vector<Locus>& probes) {
    for (Index row = 0; const Locus& locus : probes)
      by_chromosome_[locus.chromosome].emplace_back(locus.start + locus.end, row++);
    for (auto& [name, points] : by_chromosome_) std::sort(points.begin(), points.end());
  }

  [[nodiscard]] Index nearest(const Locus& locus) const {
    const auto found = by_chromosome_.find(locus.chromosome);
    if (!locus.placed() || found == by_chromosome_.end()) return -1;
    const auto& points = found->second;
    const std::int64_t middle = locus.start + locus.end;
    auto next = std::lower_bound(points.begin(), points.end() - 1, std::pair{middle, Index{0}});
    if (next != points.begin() && middle - (next - 1)->first <= std::abs(next->first - middle))
      --next;
    return next->second;
  }

 private:
  /// Doubled midpoints, with their rows.
  std::map<std::string, std::vector<std::pair<std::int64_t, Index>>> by_chromosome_;
};

}  // namespace detail

/// For each gene the row of its probe, or -1. That is the nearest probe of the same name, and else
/// the nearest of any; but never one known to lie more than `reach` bases away.
[[nodiscard]] inline Indices probes_of_genes(const Annotation& genes, const Annotation& probes,
                                             double reach = default_probe_reach) {
  const GeneIndex index(probes);
  const detail::Midpoints midpoints(probes.loci);
  const bool same_rows = genes.ids == probes.ids;
  Indices rows(genes.ids.size(), -1);
  for (Index gene = 0; gene < std::ssize(rows); ++gene) {
    const auto gap = [&](Index probe) { return distance(genes.loci[gene], probes.loci[probe]); };
    const auto nearer = [&](Index a, Index b) { return gap(a) < gap(b); };
    const Indices& namesakes = index.rows(genes, gene);
    const auto namesake = std::min_element(namesakes.begin(), namesakes.end(), nearer);
    for (const Index probe : {same_rows ? gene : -1, namesakes.empty() ? -1 : *namesake,
                              midpoints.nearest(genes.loci[gene])}) {
      if (probe < 0 || gap(probe) > reach) continue;
      rows[gene] = probe;
      break;
    }
  }
  return rows;
}

}  // namespace factome::genome
