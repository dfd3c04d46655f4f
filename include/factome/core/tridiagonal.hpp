#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/random.hpp>
#include <factome/core/subspace.hpp>
#include <limits>
#include <optional>
#include <utility>

// A few eigenpairs of a symmetric tridiagonal matrix; Eigen offers only all of them. Each vector
// lane takes an eigenvalue of its own, which hides the latency of the divisions.

namespace factome::detail {

/// Scaled so that its norm is neither tiny nor huge.
struct Tridiagonal {
  Vector<double> diagonal;
  Vector<double> beside;  ///< One entry fewer.

  [[nodiscard]] Index size() const { return diagonal.size(); }

  [[nodiscard]] double norm_bound() const {
    return diagonal.lpNorm<Eigen::Infinity>() + 2 * beside.lpNorm<Eigen::Infinity>();
  }
};

/// The `count` largest eigenvalues, descending, by bisection on Sturm counts.
[[nodiscard]] inline Vector<double> largest_eigenvalues(const Tridiagonal& matrix, Index count) {
  constexpr double least_pivot = 1e-150;
  Vector<double> guesses = Vector<double>::Zero(round_up(count, lane_count));
  Vector<double> pivots = guesses;
  Vector<double> above = guesses;
  double step = matrix.norm_bound();
  for (int bit = 0; bit <= std::numeric_limits<double>::digits; ++bit) {
    pivots.setOnes();
    above.setZero();
    for (Index row = 0; row < matrix.size(); ++row) {
      const double entry = matrix.diagonal(row);
      const double coupling = row == 0 ? 0 : matrix.beside(row - 1) * matrix.beside(row - 1);
      for (Index lane = 0; lane < guesses.size(); ++lane) {
        const double pivot = entry - guesses(lane) - coupling / pivots(lane);
        pivots(lane) = std::copysign(std::abs(pivot) + least_pivot, pivot);
        above(lane) += 0.5 + std::copysign(0.5, pivot);
      }
    }
    step /= 2;
    for (Index lane = 0; lane < count; ++lane) {
      guesses(lane) += above(lane) > static_cast<double>(lane) ? step : -step;
    }
  }
  return guesses.head(count);
}

/// Replaces `x` by (matrix - shift I)^-1 x, by elimination with row exchanges.
inline void solve_shifted(const Tridiagonal& matrix, double shift, double least_pivot,
                          Eigen::Ref<Vector<double>> x) {
  const Index last = matrix.size() - 1;
  const auto beside = [&](Index row) { return row < last ? matrix.beside(row) : 0; };
  const auto reciprocal = [&](double pivot) {
    return 1 / std::copysign(std::max(std::abs(pivot), least_pivot), pivot);
  };
  Matrix<double> upper(2, matrix.size());  // Each row of the factor, divided by its pivot.
  std::array<double, 3> current{matrix.diagonal(0) - shift, beside(0), 0};
  for (Index row = 0; row < last; ++row) {
    std::array<double, 3> next{beside(row), matrix.diagonal(row + 1) - shift, beside(row + 1)};
    if (std::abs(next[0]) > std::abs(current[0])) {
      std::swap(current, next);
      std::swap(x(row), x(row + 1));
    }
    const double scale = reciprocal(current[0]);
    upper(0, row) = current[1] * scale;
    upper(1, row) = current[2] * scale;
    x(row) *= scale;
    x(row + 1) -= next[0] * x(row);
    current = {next[1] - next[0] * upper(0, row), next[2] - next[0] * upper(1, row), 0};
  }
  x(last) *= reciprocal(current[0]);
  for (Index row = last - 1; row >= 0; --row) {
    x(row) -= upper(0, row) * x(row + 1) + (row + 1 < last ? upper(1, row) * x(row + 2) : 0);
  }
}

/// The largest entry of matrix * x - value * x.
[[nodiscard]] inline double eigen_residual(const Tridiagonal& matrix, double value,
                                           const VectorView<double>& x) {
  double largest = 0;
  for (Index row = 0; row < matrix.size(); ++row) {
    double entry = (matrix.diagonal(row) - value) * x(row);
    if (row > 0) entry += matrix.beside(row - 1) * x(row - 1);
    if (row + 1 < matrix.size()) entry += matrix.beside(row) * x(row + 1);
    largest = std::max(largest, std::abs(entry));
  }
  return largest;
}

/// Eigenvectors by inverse iteration, or nothing if a tight cluster of eigenvalues defeats it.
[[nodiscard]] inline std::optional<Matrix<double>> eigenvectors_for(const Tridiagonal& matrix,
                                                                    const Vector<double>& values) {
  const double rounding = std::numeric_limits<double>::epsilon() * matrix.norm_bound();
  Matrix<double> vectors = Random(0).normals(matrix.size(), values.size());
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (Index pair = 0; pair < values.size(); ++pair) {
      solve_shifted(matrix, values(pair), rounding, vectors.col(pair));
    }
    vectors = orthonormalise(std::move(vectors));
  }
  for (Index pair = 0; pair < values.size(); ++pair) {
    const bool found = vectors.col(pair).norm() > 0.5 &&
                       eigen_residual(matrix, values(pair), vectors.col(pair)) < 100 * rounding;
    if (!found) return std::nullopt;
  }
  return vectors;
}

}  // namespace factome::detail
