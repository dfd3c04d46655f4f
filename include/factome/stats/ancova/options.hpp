#pragma once
#include <cstdint>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <vector>

// What GlobalANCOVA takes and gives.

namespace factome::stats {

struct AncovaOptions {
  Matrix<double> adjust = {};  ///< Samples x covariates of the reduced model, beside its intercept.
  Index permutations = 9999;
  std::uint64_t seed = 1;
  Execution execution = {};
};

/// All but `size` are NaN for a set without variance, or a covariate that adds nothing.
struct SetTest {
  Index size = 0;
  double extra = missing_value<>;  ///< The sum of squares that the covariate explains.
  double error = missing_value<>;
  double f = missing_value<>;
  double p = missing_value<>;  ///< By permutation.
  double q = missing_value<>;  ///< Benjamini and Hochberg's, across the sets.
  double approximate_p =
      missing_value<>;  ///< Slightly liberal; it ranks sets whose `p` is the least possible.
  double independent_p =
      missing_value<>;  ///< By the F distribution, which is wrong for correlated genes.
};

/// What each gene adds to the sums of squares, and its slopes.
struct GeneContributions {
  Vector<double> extra;
  Vector<double> error;
  Matrix<double> coefficients;  ///< Genes x tested columns; NaN unless each column adds rank.
};

/// After cancellation it holds only `diagnostics`.
struct AncovaResult {
  std::vector<SetTest> sets;
  std::vector<GeneContributions>
      genes;         ///< One for all rows, or one for each hypothesis and its genes.
  Index filled = 0;  ///< Missing values, which took their gene's mean.
  Diagnostics diagnostics;
};

/// A set with a covariate of its own, such as its factor.
struct Hypothesis {
  Indices genes;
  Matrix<double> tested;  ///< Samples x columns.
};

}  // namespace factome::stats
