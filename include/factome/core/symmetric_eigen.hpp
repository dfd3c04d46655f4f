#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/eigenpairs.hpp>
#include <factome/core/householder.hpp>
#include <factome/core/lanczos.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/tridiagonal.hpp>
#include <functional>
#include <optional>
#include <utility>

namespace factome {

/// Eigenvalues of a Gram matrix below this share of the largest are rounding error.
template <std::floating_point Scalar>
inline constexpr double rank_tolerance = std::same_as<Scalar, float> ? 1e-6 : 1e-10;

namespace detail {

inline Eigenpairs householder_eigen(Matrix<double> matrix, Index count, int threads) {
  const Householder reduction(std::move(matrix), threads);
  return tridiagonal_eigen(reduction.reduced(), count, threads,
                           [&](Strip& vectors) { reduction.reflect(vectors); });
}

}  // namespace detail

/// The `count` largest eigenpairs of a symmetric matrix, given by its lower triangle. They are as
/// exact as those of a full decomposition, and several times cheaper if they are few.
/// All are NaN if an entry is not finite.
[[nodiscard]] inline Eigenpairs leading_eigen(Matrix<double> matrix, Index count, int threads = 1) {
  const Index size = matrix.rows();
  count = std::min(count, size);
  const auto lower = [&](Index column) { return matrix.col(column).tail(size - column); };
  double scale = 0;
  for (Index column = 0; column < size; ++column) {
    if (!lower(column).allFinite()) {
      return {Vector<double>::Constant(count, missing_value<>),
              Matrix<double>::Constant(size, count, missing_value<>)};
    }
    scale = std::max(scale, lower(column).lpNorm<Eigen::Infinity>());
  }
  if (scale == 0) return {Vector<double>::Zero(count), Matrix<double>::Identity(size, count)};
  for (Index column = 0; column < size; ++column) lower(column) /= scale;
  std::optional<Eigenpairs> few = detail::lanczos_eigen(matrix, count, threads);
  Eigenpairs pairs =
      few ? std::move(*few) : detail::householder_eigen(std::move(matrix), count, threads);
  pairs.values *= scale;
  return pairs;
}

/// Of a symmetric matrix, given by its lower triangle.
[[nodiscard]] inline Eigenpairs symmetric_eigen(Matrix<double> matrix, int threads = 1) {
  const Index size = matrix.rows();
  return leading_eigen(std::move(matrix), size, threads);
}

/// The eigenvalues alone, descending, of a matrix whose norm is neither tiny nor huge.
[[nodiscard]] inline Vector<double> symmetric_eigenvalues(Matrix<double> matrix, int threads = 1) {
  const detail::Householder reduction(std::move(matrix), threads);
  Vector<double> values = detail::TridiagonalQr(reduction.reduced()).eigenvalues();
  std::sort(values.begin(), values.end(), std::greater());
  return values;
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
