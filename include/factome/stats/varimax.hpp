#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>

namespace factome::stats {

/// The orthogonal matrix R for which `loadings * R` has the largest variance of squared loadings
/// (Kaiser 1958, without row normalisation).
[[nodiscard]] inline Matrix<double> varimax(Matrix<double> loadings) {
  const Index factors = loadings.cols();
  Matrix<double> rotation = Matrix<double>::Identity(factors, factors);
  const auto turn = [](Matrix<double>& matrix, Index a, Index b, double angle) {
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    for (Index row = 0; row < matrix.rows(); ++row) {
      const double x = matrix(row, a);
      const double y = matrix(row, b);
      matrix(row, a) = cosine * x + sine * y;
      matrix(row, b) = cosine * y - sine * x;
    }
  };

  double largest_angle = infinity;
  for (int sweep = 0; sweep < 1000 && largest_angle > 1e-12; ++sweep) {
    largest_angle = 0;
    for (Index a = 0; a < factors; ++a) {
      for (Index b = a + 1; b < factors; ++b) {
        Vector<double> u = loadings.col(a).cwiseAbs2() - loadings.col(b).cwiseAbs2();
        Vector<double> v = 2 * loadings.col(a).cwiseProduct(loadings.col(b));
        u.array() -= u.mean();
        v.array() -= v.mean();
        const double angle = std::atan2(2 * u.dot(v), u.dot(u) - v.dot(v)) / 4;
        turn(loadings, a, b, angle);
        turn(rotation, a, b, angle);
        largest_angle = std::max(largest_angle, std::abs(angle));
      }
    }
  }
  return rotation;
}

}  // namespace factome::stats
