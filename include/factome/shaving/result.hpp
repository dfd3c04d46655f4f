#pragma once
#include <factome/core/diagnostics.hpp>
#include <factome/core/matrix.hpp>
#include <factome/stats/ica/options.hpp>
#include <vector>

// Genes are rows of the input. A "block" is one of the matrices: copy number, then expression.

namespace factome::shaving {

struct Round {
  Index genes = 0;       ///< Left after the round.
  Index components = 0;  ///< Of its decomposition; 0 if it kept the direction of the round before.
  stats::IcaConvergence convergence = {};

  /// With an automatic size: the rule's measure of the genes left, and its mean on shuffled data.
  double measure = missing_value<>;
  double shuffled_measure = missing_value<>;
};

struct Cluster {
  Indices members;  ///< By descending |PA + PB|.

  /// For each member, 1 if it rises with the profiles and -1 if it falls. At least half are 1.
  Vector<double> signs;
  Vector<double> correlations;  ///< For each member, Pearson's between its rows in the two blocks.

  /// Samples x blocks: the members' signed mean, on the scale of the prepared data.
  Matrix<double> profiles;
  Vector<double> coherence;           ///< For each block, the members' variance in the profile.
  Vector<double> variance_explained;  ///< For each block, all genes' variance along the profile.

  /// The cosine between the members' two blocks, or their share of variance that the outcome
  /// explains if there is one.
  double statistic = missing_value<>;
  double p = missing_value<>;  ///< NaN without permutations.

  // The rest has a row for each gene, which is NaN, or 0 rounds, for one that was left out.
  Matrix<double> projections;  ///< PA and PB, on the direction that selected the members.
  Matrix<double> loadings;     ///< Regression on the profile, in each block.
  Vector<double> stability;    ///< The share of resamples that chose it; NaN without any.
  Indices rounds_survived;

  std::vector<Round> rounds;
};

/// Prepared data are (value - mean) / scale, or value / scale if not centred.
struct Scaling {
  Matrix<double> means;   ///< Genes x blocks. They also stand in for missing values.
  Vector<double> scales;  ///< For each block, the root mean square.
  bool centred = true;
};

struct Result {
  /// Each is found in what the profiles of those before it leave unexplained. They may overlap.
  std::vector<Cluster> clusters;
  Scaling scaling;
  Indices left_out;  ///< Genes that are over half missing in a block.
  Index permutations = 0;
  Index resamples = 0;
  Diagnostics diagnostics;  ///< Iterations are those of ICA, over all rounds and clusters.
};

}  // namespace factome::shaving
