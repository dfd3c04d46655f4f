#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/order.hpp>
#include <factome/genome/segments.hpp>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace factome::genome {

struct GeneValues {
  Matrix<double> values;  ///< Genes x samples; NaN where no segment overlaps.
  Index split_cells = 0;  ///< Those that span a breakpoint.
};

namespace detail {

/// Genes sorted by start within their chromosomes, so that a segment meets one run of them.
class SortedGenes {
 public:
  explicit SortedGenes(const std::vector<Locus>& genes)
      : order(sorted_indices(std::ssize(genes), [&](Index a, Index b) {
          return std::tie(genes[a].chromosome, genes[a].start) <
                 std::tie(genes[b].chromosome, genes[b].start);
        })) {
    for (const Index gene : order) {
      const Locus& locus = genes[gene];
      const auto [run, is_new] = runs_.try_emplace(locus.chromosome, std::ssize(starts), 0);
      starts.push_back(static_cast<double>(locus.start));
      ends.push_back(static_cast<double>(locus.end));
      furthest_.push_back(is_new ? ends.back() : std::max(furthest_.back(), ends.back()));
      run->second.second = std::ssize(starts);
    }
  }

  /// The places in `order`, first and past the last, of all genes that may overlap.
  [[nodiscard]] std::pair<Index, Index> near(const Locus& locus) const {
    const auto run = runs_.find(locus.chromosome);
    if (run == runs_.end() || !locus.placed()) return {};
    const auto [first, last] = run->second;
    return {std::lower_bound(furthest_.begin() + first, furthest_.begin() + last,
                             static_cast<double>(locus.start)) -
                furthest_.begin(),
            std::upper_bound(starts.begin() + first, starts.begin() + last,
                             static_cast<double>(locus.end)) -
                starts.begin()};
  }

  Indices order;
  std::vector<double> starts;
  std::vector<double> ends;

 private:
  std::vector<double> furthest_;  ///< The greatest end so far on the chromosome.
  std::map<std::string, std::pair<Index, Index>> runs_;
};

}  // namespace detail

/// The mean of the segments that overlap each gene, weighted by the bases of overlap.
[[nodiscard]] inline GeneValues segments_to_genes(const Segments& segments,
                                                  const std::vector<Locus>& genes,
                                                  const Execution& execution = {}) {
  const detail::SortedGenes sorted(genes);
  const std::vector<Indices> by_sample = segments.by_sample();
  const Index count = std::ssize(genes);
  check_memory(Check{"genome::segments_to_genes"}, matrix_bytes(count, std::ssize(by_sample)),
               execution, "use fewer genes or samples");
  GeneValues result{large_matrix(count, std::ssize(by_sample))};
  std::atomic<Index> split_cells = 0;
  parallel_for(result.values.cols(), execution, [&](Index sample, Monitor&) {
    Eigen::ArrayXd means = Eigen::ArrayXd::Zero(count);
    Eigen::ArrayXd bases = means;
    Eigen::ArrayXd parts = means;
    for (const Index row : by_sample[sample]) {
      const Segment& segment = segments.rows[row];
      const auto [first, last] = sorted.near(segment.locus);
      if (first >= last || !segment.measured()) continue;
      const Index size = last - first;
      const auto overlaps = (Eigen::ArrayXd::Map(&sorted.ends[first], size)
                                 .min(static_cast<double>(segment.locus.end)) -
                             Eigen::ArrayXd::Map(&sorted.starts[first], size)
                                 .max(static_cast<double>(segment.locus.start)) +
                             1)
                                .max(0);
      bases.segment(first, size) += overlaps;
      parts.segment(first, size) += overlaps.min(1);
      // A running mean gives genes within one segment its very value, so that they stay equal.
      means.segment(first, size) += (segment.value - means.segment(first, size)) *
                                    (overlaps / bases.segment(first, size).max(1));
    }
    means *= bases / bases;  // NaN where nothing overlaps.
    for (Index place = 0; place < count; ++place)
      result.values(sorted.order[place], sample) = means(place);
    split_cells += static_cast<Index>((parts - 1).max(0).min(1).sum());
  });
  result.split_cells = split_cells;
  return result;
}

}  // namespace factome::genome
