#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/factors.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/radix_sort.hpp>
#include <vector>

// The paper's comparison of a factor with noise, rank by rank, from the scores that a fit keeps.

namespace factome::cfa {

/// The genes that have a score, from the lowest to the highest.
[[nodiscard]] inline Indices genes_by_score(const VectorView<double>& scores) {
  Indices genes;
  std::vector<double> values;
  for (Index gene = 0; gene < scores.size(); ++gene) {
    if (std::isnan(scores(gene))) continue;
    genes.push_back(gene);
    values.push_back(scores(gene));
  }
  RadixSorter sorter;
  sorter.sort(values);
  return pick(genes, Indices(sorter.order().begin(), sorter.order().end()));
}

/// The mean score at each rank, ascending, of those noise factors whose scores were kept; empty if
/// there is none. The paper's rule has `Result::noise_curve`, which averages all of them.
[[nodiscard]] inline std::vector<double> kept_noise_curve(const Factors& factors) {
  Indices kept = factors.noise;
  std::erase_if(kept, [&](Index factor) { return factor >= factors.scores.cols(); });
  std::vector<double> curve;
  for (const Index factor : kept) {
    const Indices genes = genes_by_score(factors.scores.col(factor));
    curve.resize(genes.size());
    for (std::size_t rank = 0; rank < genes.size(); ++rank)
      curve[rank] += factors.scores(genes[rank], factor) / static_cast<double>(kept.size());
  }
  return curve;
}

}  // namespace factome::cfa
