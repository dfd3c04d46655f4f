#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/association.hpp>
#include <factome/dlmm/options.hpp>
#include <factome/stats/false_discovery.hpp>
#include <vector>

namespace factome::dlmm::detail {

/// The paper's thresholds, more where they matter, and the user's.
inline std::vector<double> threshold_grid(const Options& options) {
  std::vector<double> grid{0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15,
                           0.2,  0.25, 0.3,  0.4,  0.5,  0.6,  0.7,  0.8, 0.9};
  if (!std::isnan(options.threshold) &&
      !std::binary_search(grid.begin(), grid.end(), options.threshold)) {
    grid.insert(std::lower_bound(grid.begin(), grid.end(), options.threshold), options.threshold);
  }
  return grid;
}

/// The smallest threshold that meets the false discovery rate; 0.1 without permutations.
inline double choose_threshold(const std::vector<Threshold>& thresholds, const Options& options) {
  if (!std::isnan(options.threshold)) return options.threshold;
  if (options.permutations == 0) return 0.1;
  for (const Threshold& threshold : thresholds) {
    if (threshold.fdr <= options.fdr) return threshold.value;
  }
  return missing_value<>;
}

/// @param reaches For each gene, the |score| that `least_samples` reach: observed, then shuffled.
template <std::floating_point Scalar>
void select_signature(const Matrix<double>& reaches, const Options& options,
                      Association<Scalar>& result) {
  for (Threshold& threshold : result.thresholds) {
    const auto selected = [&](const double* first, Index count) {
      return std::count_if(first, first + count,
                           [&](double reach) { return reach >= threshold.value; });
    };
    threshold.genes = selected(reaches.data(), reaches.rows());
    if (options.permutations == 0) continue;
    const Index shuffled = selected(reaches.data(), reaches.size()) - threshold.genes;
    threshold.shuffled_genes =
        static_cast<double>(shuffled) / static_cast<double>(options.permutations);
    threshold.fdr = stats::permutation_fdr(threshold.genes, shuffled, options.permutations);
  }
  result.threshold = choose_threshold(result.thresholds, options);
  result.sample_index.assign(result.scores.cols(), 0);
  for (Index gene = 0; gene < reaches.rows(); ++gene) {
    if (!(reaches(gene, 0) >= result.threshold)) continue;
    result.signature.push_back(gene);
    for (Index sample = 0; sample < result.scores.cols(); ++sample) {
      result.sample_index[sample] +=
          std::abs(result.scores(gene, sample)) >= result.threshold ? 1 : 0;
    }
  }
}

}  // namespace factome::dlmm::detail
