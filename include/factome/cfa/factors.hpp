#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/correlation.hpp>
#include <factome/cfa/design.hpp>
#include <factome/cfa/options.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/special.hpp>
#include <vector>

// The paper's second step: the factors of the arrays, and which of them mirror the design.

namespace factome::cfa {

struct Factor {
  double singular_value = 0;      ///< Of the standardised values.
  double variance_explained = 0;  ///< As a share.
  double design_r2 = 0;           ///< How much of the factor's direction lies in the effects.
  double nuisance_r2 = 0;
  double p = 1;           ///< That a random direction lies as much in them.
  double adjusted_p = 1;  ///< Bonferroni's, with the factors weighted by their shares.
};

/// Strongest first. The largest weight of an array in each is positive.
struct Factors {
  std::vector<Factor> all;
  Indices confirmed;        ///< Those that mirror the design.
  Indices noise;            ///< The others, except empty ones.
  Vector<double> sds;       ///< Of each array, before standardising.
  Matrix<double> loadings;  ///< Arrays x factors: their correlations.
  Matrix<double> scores;    ///< Genes x leading factors, with mean 0 and sd 1.
};

namespace detail {

/// A factor mirrors the design if self-self arrays do not load on it, dye swaps load with opposite
/// signs and replicates alike: that is, if it lies in the span of the effects.
/// @param model Orthonormal, for the standardised arrays.
inline std::vector<Factor> mirror_tests(const Eigenpairs& pairs, const Model& model, Index genes) {
  const Matrix<double> in_effects = transpose_times(model.effects, pairs.vectors);
  const Matrix<double> in_nuisance = transpose_times(model.nuisance, pairs.vectors);
  std::vector<Factor> factors(pairs.values.size());
  for (Index k = 0; Factor & factor : factors) {
    factor.singular_value = std::sqrt(static_cast<double>(genes - 1) * pairs.values(k));
    factor.variance_explained = pairs.values(k) / static_cast<double>(factors.size());
    factor.design_r2 = in_effects.col(k).squaredNorm();
    factor.nuisance_r2 = in_nuisance.col(k++).squaredNorm();
    factor.p = beta_tail(factor.design_r2, static_cast<double>(model.effects.cols()) / 2,
                         static_cast<double>(model.residual_df()) / 2);
    factor.adjusted_p = std::min(1.0, factor.p / factor.variance_explained);
  }
  return factors;
}

inline Factors find_factors(const Matrix<double>& values, const Correlation& correlation,
                            const Model& model, const Options& options) {
  const Eigenpairs& pairs = correlation.factors;
  const Index arrays = values.cols();
  Factors factors;
  factors.all = mirror_tests(pairs, model, values.rows());
  factors.sds = correlation.sds;
  factors.loadings = pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();

  Index scored = std::min(options.scores, arrays);
  // Centring empties the last factor, and too few genes empty more.
  for (Index k = 0; k + 1 < arrays && pairs.values(k) > rank_tolerance<double> * pairs.values(0);
       ++k) {
    const bool mirrors = factors.all[k].adjusted_p <= options.mirror_level;
    (mirrors ? factors.confirmed : factors.noise).push_back(k);
    if (mirrors) scored = std::max(scored, k + 1);
  }
  const int threads = options.execution.threads;
  factors.scores = correlation.scores(values, all_indices(scored), threads).unpadded(threads);
  return factors;
}

/// A contrast along each confirmed factor, scaled to the root mean square change over the arrays.
/// @param model Orthonormal, for the arrays as they are.
/// @param standardised The same for the standardised arrays.
inline Matrix<double> factor_contrasts(const Model& model, const Model& standardised,
                                       const Correlation& correlation, const Indices& confirmed) {
  const Matrix<double> directions = pick_columns(correlation.factors.vectors, confirmed);
  const Matrix<double> inside = directions - outside(standardised.effects, directions);
  Matrix<double> contrasts = transpose_times(divide_rows(model.effects, correlation.sds), inside);
  for (auto contrast : contrasts.colwise()) {
    contrast /= contrast.norm() * std::sqrt(static_cast<double>(directions.rows()));
  }
  return contrasts;
}

}  // namespace detail
}  // namespace factome::cfa
