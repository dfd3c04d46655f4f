#pragma once
#include <cmath>
#include <factome/cfa/correlation.hpp>
#include <factome/cfa/design.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/pick.hpp>
#include <optional>

namespace factome::cfa {

/// Orthogonal directions among the confirmed factors, one as near to each contrast as can be.
struct Rotation {
  Vector<double> congruence;  ///< The cosine between each direction and its contrast.
  Matrix<double> loadings;    ///< Arrays x contrasts: their correlations with the scores.
  Matrix<double> scores;      ///< Genes x contrasts, with mean 0 and sd 1.
};

namespace detail {

/// Orthogonal Procrustes rotation; nothing if the factors cannot tell the contrasts apart.
/// @param model Orthonormal, for the standardised arrays.
inline std::optional<Rotation> rotate(const Matrix<double>& values, const Correlation& correlation,
                                      const Indices& confirmed, const Model& model, int threads) {
  if (model.contrasts.cols() == 0) return std::nullopt;
  Matrix<double> targets = model.estimators();
  for (auto target : targets.colwise()) target.normalize();
  const Matrix<double> factors = pick_columns(correlation.factors.vectors, confirmed);
  const Matrix<double> cosines = transpose_times(factors, targets);

  // With cosines = A S B', the rotation is A B' = cosines B S^-1 B'.
  const Eigenpairs squares = symmetric_eigen(transpose_times(cosines, cosines));
  if (squares.values.minCoeff() < 1e-8) return std::nullopt;
  const Matrix<double> inverse_root =
      times(squares.vectors, divide_rows(squares.vectors.transpose(), squares.values.cwiseSqrt()));
  Matrix<double> directions = times(factors, times(cosines, inverse_root));

  Rotation rotation{
      transpose_times(directions, targets).diagonal(), times(correlation.matrix, directions), {}};
  for (Index contrast = 0; contrast < directions.cols(); ++contrast) {
    const double sd = std::sqrt(directions.col(contrast).dot(rotation.loadings.col(contrast)));
    directions.col(contrast) /= sd;
    rotation.loadings.col(contrast) /= sd;
  }
  rotation.scores = correlation.project(values, directions, threads).unpadded(threads);
  return rotation;
}

}  // namespace detail
}  // namespace factome::cfa
