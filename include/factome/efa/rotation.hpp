#pragma once
#include <cmath>
#include <factome/core/cholesky.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/posterior.hpp>
#include <factome/efa/summaries.hpp>
#include <factome/stats/varimax.hpp>

namespace factome::efa::detail {

/// The rows of the samples with data, less their mean.
inline Matrix<double> centred_rows(const MatrixView<double>& values, const Indices& samples) {
  Matrix<double> rows = pick_rows(values, samples);
  for (Index column = 0; column < rows.cols(); ++column) {
    rows.col(column).array() -= rows.col(column).mean();
  }
  return rows;
}

/// The direction in factor space that best predicts `target`. A factor that the penalty has
/// switched off has scores near 0, and the ridge keeps it from a large coefficient.
inline Vector<double> regression_axis(const Matrix<double>& scores, const Matrix<double>& target) {
  Matrix<double> gram = transpose_times_thin(scores, scores);
  for (Index d = 0; d < gram.rows(); ++d) gram(d, d) += 1e-3 * static_cast<double>(scores.rows());
  const Matrix<double> root = inverse_cholesky_factor(gram);
  return times_thin(root, transpose_times_thin(root, transpose_times_thin(scores, target)));
}

/// The varimax rotation, with the strongest factor first.
inline Matrix<double> ordered_varimax(const Matrix<double>& loadings) {
  const Matrix<double> rotation = stats::varimax(loadings);
  const Matrix<double> rotated = times_thin(loadings, rotation);
  Vector<double> weakness(rotated.cols());
  for (Index factor = 0; factor < rotated.cols(); ++factor)
    weakness(factor) = -rotated.col(factor).norm();
  Matrix<double> ordered = rotation;
  for (Index place = 0; const Index factor : ascending_order(weakness))
    ordered.col(place++) = rotation.col(factor);
  return ordered;
}

/// The orthogonal matrix by which loadings and scores are multiplied. Factor 1 is signed to rise
/// with the aberrations, and the others with gain minus loss.
inline Matrix<double> choose_rotation(Rotation rule, const Matrix<double>& loadings,
                                      const Matrix<double>& all_scores, const Profiles& profiles,
                                      const Indices& samples) {
  const Index factors = loadings.cols();
  if (rule == Rotation::none) return Matrix<double>::Identity(factors, factors);
  const Matrix<double> scores = centred_rows(all_scores, samples);
  const Matrix<double> aberration = centred_rows(profiles.aberration, samples);
  const Matrix<double> contrast = centred_rows(profiles.contrast, samples);

  Matrix<double> rotation;
  if (rule == Rotation::varimax || aberration.isZero(1e-12)) {
    rotation = ordered_varimax(loadings);
  } else {
    rotation = orthogonal_completion(regression_axis(scores, aberration));
    auto others = rotation.rightCols(factors - 1);
    others = times_thin(others, ordered_varimax(times_thin(loadings, others)));
  }
  const Matrix<double> rotated = times_thin(scores, rotation);
  for (Index factor = 0; factor < factors; ++factor) {
    const Matrix<double>& guide = factor == 0 ? aberration : contrast;
    if (rotated.col(factor).dot(guide.col(0)) < 0) rotation.col(factor) *= -1;
  }
  return rotation;
}

inline void rotate(const Matrix<double>& rotation, Matrix<double>& coefficients,
                   Posterior<double>& posterior) {
  const Index factors = rotation.cols();
  coefficients.rightCols(factors) = times_thin(coefficients.rightCols(factors), rotation);
  posterior.scores = times_thin(posterior.scores, rotation);
  // R' C R, flattened, is the flattened C times the Kronecker square of R.
  Matrix<double> square(factors * factors, factors * factors);
  for (Index row = 0; row < square.rows(); ++row) {
    for (Index column = 0; column < square.cols(); ++column) {
      square(row, column) =
          rotation(row / factors, column / factors) * rotation(row % factors, column % factors);
    }
  }
  posterior.covariances = times_thin(posterior.covariances, square);
}

}  // namespace factome::efa::detail
