#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/options.hpp>
#include <factome/cfa/regression.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/symmetric_eigen.hpp>

// The calibrated rule, step 2: learn the noise of the arrays from the genes that do not respond.

namespace factome::cfa::detail {

struct Noise {
  ArrayNoise arrays;
  Matrix<double> factors;     ///< Scaled arrays x the factors that give the null distribution.
  Vector<double> strengths;   ///< Each artefact's variance, over that of a noise factor.
  Vector<double> reaches;     ///< Each one's length within the effects, over its length outside.
  double most_inflation = 1;  ///< By how much the variance of a contrast may exceed the model's.
};

/// Of the scaled arrays, over genes of variance 1.
struct QuietCovariance {
  Matrix<double> matrix;
  double genes = 0;  ///< As many genes of equal weight would give the same precision.
};

/// 0 for NaN too.
inline Eigen::ArrayXd positive_part(Eigen::ArrayXd values) {
  for (double& value : values) value = value > 0 ? value : 0;
  return values;
}

inline QuietCovariance quiet_covariance(const Matrix<double>& values, const GeneFits& fits,
                                        const Vector<double>& scales, Index effects, int threads) {
  // A gene that does not respond all but never reaches the limit.
  const double limit = 20 + 2 * static_cast<double>(effects);
  const Index arrays = values.cols();
  // A last column gathers the sum of the weights, and that of their squares.
  const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
    Matrix<double> room = tiles::buffer<double>(chunk, arrays);
    for (const tiles::Rows rows : tiles::split(chunk, tiles::tile_rows<double>)) {
      const Eigen::ArrayXd precisions = fits.precisions(rows);
      // The roots of Tukey's biweight: 1 at 0, and 0 from the limit on and for NaN.
      const Eigen::ArrayXd roots = positive_part(
          1 - fits.response.segment(rows.first, rows.count).array() * precisions * (1 / limit));
      sum(0, arrays) += roots.square().sum();
      sum(1, arrays) += roots.square().square().sum();
      auto tile = room.topRows(round_up(rows.count, tiles::strip_rows<double>));
      tile.topRows(rows.count) = values.middleRows(rows.first, rows.count).array().colwise() *
                                 positive_part(roots * precisions.sqrt());
      tile.bottomRows(tile.rows() - rows.count).setZero();
      tiles::add_inner_products<double>(tile, tile, sum, tiles::Part::lower);
    }
  };
  const Matrix<double> sums = tiles::sum_over_chunks(
      values.rows(), Matrix<double>::Zero(arrays, arrays + 1), threads, add_chunk);
  const double weight = sums(0, arrays);
  if (weight < 1) return {Matrix<double>::Identity(arrays, arrays), 1};
  const Matrix<double> products = sums.leftCols(arrays).selfadjointView<Eigen::Lower>();
  return {divide_both(products, scales) / weight + fits.lost_covariance,
          weight * weight / sums(1, arrays)};
}

/// P covariance P, where P projects off an orthonormal basis.
inline Matrix<double> covariance_outside(const Matrix<double>& basis,
                                         const Matrix<double>& covariance) {
  return outside(basis, outside(basis, covariance).transpose());
}

/// By what to multiply the scales, so that every array's residuals are as large as its leverage
/// calls for.
inline Vector<double> scale_changes(const Model& model, const ArrayNoise& noise,
                                    const Matrix<double>& covariance) {
  const Matrix<double> columns =
      side_by_side(divide_rows(model.columns(), noise.scales), noise.artefacts);
  Vector<double> changes = Vector<double>::Ones(columns.rows());
  for (int round = 0; round < 5; ++round) {
    const Matrix<double> basis = orthonormalise(divide_rows(columns, changes));
    const Matrix<double> residual = covariance_outside(basis, divide_both(covariance, changes));
    Vector<double> logs = changes.cwiseProduct(noise.scales).array().log();
    for (Index array = 0; array < logs.size(); ++array) {
      const double freedom = 1 - basis.row(array).squaredNorm();
      if (freedom < 1e-3) continue;  // The model fits this array exactly, whatever its noise.
      logs(array) += std::log(std::max(residual(array, array) / freedom, 1e-6)) / 2;
    }
    const double centre = logs.mean();
    for (Index array = 0; array < logs.size(); ++array) {
      changes(array) =
          std::clamp(std::exp(logs(array) - centre), 1.0 / 3, 10.0) / noise.scales(array);
    }
  }
  return changes;
}

/// The eigenpairs of the covariance among the directions that the design leaves free.
inline Eigenpairs residual_factors(const Model& model, const Matrix<double>& covariance,
                                   int threads) {
  const Matrix<double> basis = model.columns();
  // The directions of the design get a negative eigenvalue, which keeps them apart and last.
  const Eigenpairs all = symmetric_eigen(
      covariance_outside(basis, covariance) - times_transpose(basis, basis), threads);
  return {all.values.head(model.residual_df()).cwiseMax(1e-12),
          all.vectors.leftCols(model.residual_df())};
}

/// The largest eigenvalue of pure noise, over the mean (Marchenko and Pastur).
inline double noise_edge(Index factors, double genes) {
  return std::pow(1 + std::sqrt(static_cast<double>(factors) / genes), 2);
}

/// A factor is an artefact while it stands clear of what chance gives among those that follow.
inline Index count_artefacts(const Vector<double>& variances, double genes) {
  const Index size = variances.size();
  const double bar = 1.25 * noise_edge(size, genes);
  const Index most = std::min({size / 2, size - 2, static_cast<Index>(genes / 4)});
  Index count = 0;
  while (count < most && variances(count) > bar * variances.tail(size - count - 1).mean()) {
    ++count;
  }
  return count;
}

/// Where the factors differ by more than chance, a contrast may be a noisy direction too. It may be
/// as noisy as the strongest that is not modelled. A random direction, once all others are known,
/// has the harmonic mean of the factors as its variance; its square leaves room for bad luck.
inline double most_inflation(const Vector<double>& strengths, double strongest_noise, double edge) {
  const double harmonic_mean = 1 / strengths.cwiseInverse().mean();
  return std::max(1.0, std::max(strongest_noise, harmonic_mean * harmonic_mean) / edge);
}

/// Splits the residual factors into artefacts and noise.
/// @param model Orthonormal, for the scaled arrays.
inline Noise split_factors(const Model& model, const QuietCovariance& covariance,
                           const Vector<double>& scales, const Options& options) {
  const Eigenpairs pairs = residual_factors(model, covariance.matrix, options.execution.threads);
  const Index size = pairs.values.size();
  const Index count = options.artefacts ? count_artefacts(pairs.values, covariance.genes) : 0;
  const Vector<double> strengths = pairs.values / pairs.values.tail(size - count).mean();

  // Weak artefacts join the null: they often rest on a few genes, and one like them could lie
  // unseen within the design. A strong one is a batch, whose long tails no contrast shares.
  const Index nulls = size - (strengths.head(count).array() > 10).count();
  Matrix<double> unit_factors = pairs.vectors;
  for (Index k = 0; k < count; ++k) unit_factors.col(k) /= std::sqrt(strengths(k));
  Noise noise{
      {scales, pairs.vectors.leftCols(count)},
      unit_factors.rightCols(nulls),
      strengths.head(count),
      Vector<double>(count),
      most_inflation(strengths.tail(nulls), strengths(count), noise_edge(size, covariance.genes))};

  // Only an artefact's part outside the design is seen directly. Its part within the effects
  // follows from how the genes' estimates covary with their scores on it.
  Matrix<double>& artefacts = noise.arrays.artefacts;
  const Matrix<double> within = transpose_times(model.effects, times(covariance.matrix, artefacts));
  for (Index k = 0; k < count; ++k) {
    const Vector<double> reach = within.col(k) / (pairs.values(k) * (1 - 1 / strengths(k)));
    noise.reaches(k) = reach.norm();
    artefacts.col(k) += times(model.effects, reach);
    artefacts.col(k) *= std::sqrt(strengths(k) - 1);
  }
  return noise;
}

inline Noise learn_noise(const Matrix<double>& values, const Model& model, const ArrayNoise& before,
                         const GeneFits& fits, const Options& options) {
  QuietCovariance covariance = quiet_covariance(values, fits, before.scales, model.effects.cols(),
                                                options.execution.threads);
  Vector<double> scales = before.scales;
  // With fewer residual arrays, scales follow chance and the tests lose their calibration.
  if (options.array_scales && model.residual_df() >= 10) {
    const Vector<double> changes = scale_changes(model, before, covariance.matrix);
    scales.array() *= changes.array();
    covariance.matrix = divide_both(covariance.matrix, changes);
  }
  return split_factors(orthonormal(divide_arrays(model, scales)), covariance, scales, options);
}

}  // namespace factome::cfa::detail
