#pragma once
#include <factome/core/diagnostics.hpp>
#include <factome/core/matrix.hpp>
#include <string_view>
#include <vector>

namespace factome::dlmm {

/// What one threshold on |score| selects.
struct Threshold {
  double value = 0;
  double l_measure = 0;                     ///< The paper's criterion.
  Index genes = 0;                          ///< In the signature.
  double shuffled_genes = missing_value<>;  ///< The same, on average, with shuffled expression.
  double fdr = missing_value<>;
};

/// The posterior of layer 2. Matrices are genes x samples, with NaN where either layer lacks data.
/// After cancellation it holds only `diagnostics`.
template <std::floating_point Scalar>
struct Association {
  Matrix<Scalar> responds;  ///< P(W = 1): expression stands out where copy number is aberrant.
  Matrix<Scalar> scores;    ///< P(responds, gained and high) - P(responds, lost and low).

  Vector<double> gene_scores;  ///< Sum over samples of 2 |score| - P(W = 1).
  Vector<double> q;
  Vector<double> correlations;   ///< Pearson's, of expression with the level above the baseline.
  Vector<double> correlation_q;  ///< For positive correlation.
  Indices ranking;               ///< Genes by falling `gene_scores`.
  std::vector<std::string_view> skipped;  ///< For each gene, why it has no score; else empty.

  std::vector<Threshold> thresholds;   ///< Ascending.
  double threshold = missing_value<>;  ///< The one in use; NaN if none meets the FDR.
  Index least_samples = 0;             ///< In which a gene of the signature reaches it.
  Indices signature;                   ///< Ascending.
  Indices sample_index;                ///< For each sample, the signature's genes that reach it.
  Diagnostics diagnostics;             ///< Iterations are passes.
};

}  // namespace factome::dlmm
