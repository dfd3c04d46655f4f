#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/tridiagonal.hpp>
#include <optional>
#include <utility>
// Eigen comes last, because matrix.hpp must be the first to include the vector intrinsics.
#include <Eigen/Eigenvalues>

namespace factome {

struct Eigenpairs {
  Vector<double> values;   ///< Descending.
  Matrix<double> vectors;  ///< One a column.
};

/// Eigenvalues of a Gram matrix below this share of the largest are rounding error.
template <std::floating_point Scalar>
inline constexpr double rank_tolerance = std::same_as<Scalar, float> ? 1e-6 : 1e-10;

namespace detail {

inline Eigenpairs tridiagonal_eigen(const Tridiagonal& matrix, Index count) {
  if (3 * count <= matrix.size()) {
    Vector<double> values = largest_eigenvalues(matrix, count);
    if (auto vectors = eigenvectors_for(matrix, values)) {
      return {std::move(values), std::move(*vectors)};
    }
  }
  Eigen::SelfAdjointEigenSolver<Matrix<double>> solver;
  solver.computeFromTridiagonal(matrix.diagonal, matrix.beside);
  Eigenpairs pairs{Vector<double>(count), Matrix<double>(matrix.size(), count)};
  for (Index pair = 0; pair < count; ++pair) {
    pairs.values(pair) = solver.eigenvalues()(matrix.size() - 1 - pair);
    pairs.vectors.col(pair) = solver.eigenvectors().col(matrix.size() - 1 - pair);
  }
  return pairs;
}

}  // namespace detail

/// The `count` largest eigenpairs of a symmetric matrix, given by its lower triangle. They are as
/// exact as those of a full decomposition, and several times cheaper if they are few.
[[nodiscard]] inline Eigenpairs leading_eigen(const Matrix<double>& matrix, Index count) {
  const Index size = matrix.rows();
  count = std::min(count, size);
  Matrix<double> scaled = matrix.triangularView<Eigen::Lower>();
  const double scale = size == 0 ? 0 : scaled.lpNorm<Eigen::Infinity>();
  if (scale == 0) return {Vector<double>::Zero(count), Matrix<double>::Identity(size, count)};
  scaled /= scale;

  const Eigen::Tridiagonalization<Matrix<double>> reduction(scaled);
  Eigenpairs pairs =
      detail::tridiagonal_eigen({reduction.diagonal(), reduction.subDiagonal()}, count);
  pairs.values *= scale;
  // Eigen's own product with a sequence of reflections would double the time to compile this.
  const Vector<double> weights = reduction.householderCoefficients();
  for (Index step = size - 2; step >= 0; --step) {
    Vector<double> mirror = reduction.packedMatrix().col(step).tail(size - 1 - step);
    mirror(0) = 1;
    for (Index pair = 0; pair < count; ++pair) {
      auto part = pairs.vectors.col(pair).tail(mirror.size());
      part -= weights(step) * mirror.dot(part) * mirror;
    }
  }
  return pairs;
}

/// Of a symmetric matrix, given by its lower triangle.
[[nodiscard]] inline Eigenpairs symmetric_eigen(const Matrix<double>& matrix) {
  return leading_eigen(matrix, matrix.rows());
}

/// The eigenvalues alone, descending.
[[nodiscard]] inline Vector<double> symmetric_eigenvalues(const Matrix<double>& matrix) {
  const Eigen::Tridiagonalization<Matrix<double>> reduction(matrix);
  Eigen::SelfAdjointEigenSolver<Matrix<double>> solver;
  solver.computeFromTridiagonal(reduction.diagonal(), reduction.subDiagonal(),
                                Eigen::EigenvaluesOnly);
  return solver.eigenvalues().reverse();
}

/// (M M')^-1/2 M, the orthogonal matrix nearest to a square M; nothing if M is nearly singular.
[[nodiscard]] inline std::optional<Matrix<double>> nearest_orthogonal(
    const Matrix<double>& matrix) {
  const auto outer = [](const Matrix<double>& rows) { return times_thin(rows, rows.transpose()); };
  if (!std::isfinite(matrix.norm())) return std::nullopt;
  auto [squares, vectors] = symmetric_eigen(outer(matrix));
  if (squares(squares.size() - 1) <= 1e-13 * squares(0)) return std::nullopt;
  for (Index pair = 0; pair < squares.size(); ++pair) {
    vectors.col(pair) /= std::sqrt(std::sqrt(squares(pair)));
  }
  Matrix<double> nearest = times_thin(outer(vectors), matrix);
  // Newton's steps win back the digits that squaring M has cost.
  double error = 1e-16 * squares(0) / squares(squares.size() - 1);
  while (error > 1e-14) {
    nearest = 1.5 * nearest - 0.5 * times_thin(outer(nearest), nearest);
    error *= 10 * error;
  }
  return nearest;
}

}  // namespace factome
