#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/pick.hpp>
#include <factome/core/radix_sort.hpp>
#include <iterator>
#include <vector>

namespace factome::cfa {

/// The genes that two lists share. The paper reads an excess over `expected` as biology, but
/// variable genes are extreme on any factor, so compare it with the noise factors too.
struct Overlap {
  Index first = 0;  ///< Which lists, counting from 0.
  Index second = 0;
  Index shared = 0;
  double expected = 0;  ///< Of independent lists of these lengths.

  /// Among the most extreme genes of two noise factors, in lists as long; NaN without two.
  double noise_least = missing_value<>;
  double noise_most = missing_value<>;
};

namespace detail {

/// Both lists ascend.
inline Index shared_genes(const Indices& a, const Indices& b) {
  Indices both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return std::ssize(both);
}

/// So many genes with the largest absolute scores, in ascending order of gene.
inline Indices most_extreme(const VectorView<double>& scores, Index count) {
  if (count == 0) return {};
  // Scores have sd 1. Lowering a bar until enough pass spares ranking the rest.
  Indices genes(scores.size());
  Index passed = 0;
  for (double bar = 2; passed < count; bar -= 0.5) {
    passed = 0;
    for (Index gene = 0; gene < scores.size(); ++gene) {
      genes[passed] = gene;
      passed += static_cast<Index>(std::abs(scores(gene)) >= bar);
    }
  }
  genes.resize(passed);
  const Vector<double> sizes = pick_rows(scores, genes).cwiseAbs();
  RadixSorter sorter;
  sorter.sort(span_of(sizes));
  const double least = sorter.sorted()[passed - count];
  std::erase_if(genes, [&](Index gene) { return std::abs(scores(gene)) < least; });
  return {genes.begin(), genes.end()};
}

/// Of every two lists, each in ascending order of gene.
inline std::vector<Overlap> overlaps(const std::vector<Indices>& lists,
                                     const Matrix<double>& noise_scores) {
  std::vector<Overlap> all;
  const Index noise = noise_scores.cols();
  std::vector<std::vector<Indices>> stand_ins(lists.size());
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (Index k = 0; k < noise; ++k) {
      stand_ins[list].push_back(most_extreme(noise_scores.col(k), std::ssize(lists[list])));
    }
  }
  for (Index first = 0; first < std::ssize(lists); ++first) {
    for (Index second = first + 1; second < std::ssize(lists); ++second) {
      Overlap overlap{first, second, shared_genes(lists[first], lists[second]),
                      static_cast<double>(lists[first].size() * lists[second].size()) /
                          static_cast<double>(noise_scores.rows())};
      for (Index pair = 0; pair < noise * noise; ++pair) {
        if (pair / noise == pair % noise) continue;
        const auto shared = static_cast<double>(
            shared_genes(stand_ins[first][pair / noise], stand_ins[second][pair % noise]));
        overlap.noise_least = std::fmin(overlap.noise_least, shared);
        overlap.noise_most = std::fmax(overlap.noise_most, shared);
      }
      all.push_back(overlap);
    }
  }
  return all;
}

}  // namespace detail
}  // namespace factome::cfa
