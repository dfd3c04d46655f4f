#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/noise.hpp>
#include <factome/cfa/null.hpp>
#include <factome/cfa/options.hpp>
#include <factome/cfa/regression.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <optional>
#include <utility>

namespace factome::cfa {

/// A hidden pattern among the arrays that many genes follow, such as an unrecorded batch.
struct Artefacts {
  Matrix<double> patterns;   ///< Arrays x artefacts, of length 1; the largest entry is positive.
  Vector<double> strengths;  ///< Their variance over that of a noise factor; strongest first.
  Vector<double> reaches;    ///< Above 1, most of a pattern lies within the design.
};

/// The result of the calibrated rule. A gene that cannot be tested has NaN.
struct Tests {
  Matrix<double> effects;  ///< Genes x contrasts, in log2 units.
  Matrix<double> t;        ///< Moderated t statistics.
  Matrix<double> q;        ///< The least false discovery rate at which each gene is selected.
  Vector<double> df;       ///< The degrees of freedom of each gene's t.

  Vector<double> spread;        ///< Of the bulk of the genes on each contrast; noise alone gives 1.
  Vector<double> inflation;     ///< The part of that variance that `q` takes for noise.
  Vector<double> array_scales;  ///< The noise of each array, relative to a typical one.
  Artefacts artefacts;
  bool confounded = false;  ///< An artefact reaches above 1; see docs/cfa.md.
  Index null_scores = 0;    ///< Of each gene. No list is shorter than 1 / (null_scores * q).
  stats::VariancePrior prior;
};

namespace detail {

inline constexpr Index noise_rounds = 4;

inline Artefacts describe_artefacts(const Noise& noise) {
  Artefacts artefacts{noise.arrays.artefacts, noise.strengths, noise.reaches};
  for (auto pattern : artefacts.patterns.colwise()) {
    pattern.array() *= noise.arrays.scales.array();
    pattern /= peak_sign(pattern) * pattern.norm();
  }
  return artefacts;
}

inline Tests test_genes(const Data& data, GeneFits fits, const Noise& noise, int threads) {
  Tests tests;
  Matrix<double> scores = std::move(fits.unit_variances);
  scores = fits.estimates.cwiseQuotient(scores.cwiseSqrt());
  tests.effects = std::move(fits.estimates);
  tests.t = scores.array().colwise() * fits.precisions(fits.all()).sqrt().eval();
  tests.df = fits.pooled_df(fits.all());
  tests.spread = tests.inflation = Vector<double>::Ones(scores.cols());
  tests.array_scales = noise.arrays.scales;
  tests.artefacts = describe_artefacts(noise);

  const NullScores null(data, fits, noise, threads);
  tests.prior = std::exchange(fits, {}).prior;  // The rest makes room for counting.
  tests.null_scores = null.per_gene();
  const double null_square = null.central_square();
  for (Index contrast = 0; contrast < scores.cols(); ++contrast) {
    tests.spread(contrast) = central_spread(tests.t.col(contrast), null_square);
    tests.inflation(contrast) =
        std::min(noise.most_inflation, std::max(1.0, tests.spread(contrast)));
    scores.col(contrast) /= std::sqrt(tests.inflation(contrast));
  }
  tests.q = null.q_values(std::move(scores));
  return tests;
}

/// Whether the last round changed so little that another would make no difference.
inline bool is_settled(const Noise& before, const Noise& after) {
  const auto is_near = [](const Vector<double>& a, const Vector<double>& b, double tolerance) {
    return a.size() == b.size() && ((a - b).array().abs() < tolerance).all();
  };
  return is_near(before.arrays.scales, after.arrays.scales, 0.03) &&
         is_near(before.reaches, after.reaches, 0.02) &&
         is_near(before.strengths.cwiseInverse(), after.strengths.cwiseInverse(), 0.03);
}

/// The other reading of the artefacts that lie mostly within the design: that part is biology.
inline Noise as_biology(Noise noise, const Model& model) {
  const Matrix<double> effects = orthonormal(divide_arrays(model, noise.arrays.scales)).effects;
  for (Index k = 0; k < noise.reaches.size(); ++k) {
    if (noise.reaches(k) <= 1) continue;
    noise.arrays.artefacts.col(k) = outside(effects, noise.arrays.artefacts.col(k));
    noise.most_inflation = std::max(noise.most_inflation, noise.strengths(k));
  }
  return noise;
}

/// A gene must pass under both readings, and in one direction.
inline Tests cautious(const Tests& as_artefact, Tests tests) {
  for (Index cell = 0; cell < tests.q.size(); ++cell) {
    const bool opposed = as_artefact.t(cell) * tests.t(cell) < 0;
    tests.q(cell) = opposed ? 1 : std::max(tests.q(cell), as_artefact.q(cell));
  }
  tests.artefacts = as_artefact.artefacts;
  tests.confounded = true;
  return tests;
}

/// Fits the genes and learns the noise in turn, and then tests. Nothing if cancelled.
/// @param model Orthonormal, with at least one contrast.
inline std::optional<Tests> calibrated_rule(Data& data, const Model& model, const Options& options,
                                            Monitor& monitor) {
  const int threads = options.execution.threads;
  const Index arrays = data.values.cols();
  const stats::Trend trend =
      options.trend && data.intensity.size() > 0 ? stats::Trend(data.intensity) : stats::Trend();
  Noise noise{{Vector<double>::Ones(arrays), Matrix<double>(arrays, 0)}, {}, {}, {}};
  GeneFits fits = fit_genes(data, model, noise.arrays, trend, threads);
  for (Index round = 0; round < noise_rounds; ++round) {
    if (!monitor.proceed()) return std::nullopt;
    const Noise before =
        std::exchange(noise, learn_noise(data.values, model, noise.arrays, fits, options));
    fits = fit_genes(data, model, noise.arrays, trend, threads, std::move(fits));
    monitor.finish_item();
    if (is_settled(before, noise)) break;
  }
  Tests tests = test_genes(data, std::move(fits), noise, threads);
  if ((noise.reaches.array() <= 1).all()) return tests;

  noise = as_biology(std::move(noise), model);
  return cautious(tests, test_genes(data, fit_genes(data, model, noise.arrays, trend, threads),
                                    noise, threads));
}

}  // namespace detail
}  // namespace factome::cfa
