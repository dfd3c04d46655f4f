#pragma once
#include <concepts>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <utility>

namespace factome {

[[nodiscard]] inline Vector<double> column_lengths(const Matrix<double>& columns) {
  Vector<double> lengths(columns.cols());
  for (Index column = 0; column < columns.cols(); ++column)
    lengths(column) = columns.col(column).norm();
  return lengths;
}

/// 1 or -1, whichever makes the entry of largest magnitude positive.
[[nodiscard]] inline double peak_sign(const VectorView<double>& direction) {
  return direction.maxCoeff() < -direction.minCoeff() ? -1 : 1;
}

/// Gram-Schmidt on a few columns. One that depends on those before it becomes zero.
[[nodiscard]] inline Matrix<double> orthonormalise(Matrix<double> columns) {
  for (Index column = 0; column < columns.cols(); ++column) {
    const double length = columns.col(column).norm();
    for (Index before = 0; before < column; ++before) {
      columns.col(column) -= columns.col(before).dot(columns.col(column)) * columns.col(before);
    }
    const double rest = columns.col(column).norm();
    columns.col(column) *= rest > 1e-8 * length ? 1 / rest : 0;
  }
  return columns;
}

/// An orthogonal matrix whose first column points along `direction`, or the identity for zero.
[[nodiscard]] inline Matrix<double> orthogonal_completion(const Vector<double>& direction) {
  const Index size = direction.size();
  Matrix<double> basis = Matrix<double>::Identity(size, size);
  const double length = direction.norm();
  if (length == 0) return basis;
  // A Householder reflection, with the sign that avoids cancellation.
  const double sign = direction(0) < 0 ? -1 : 1;
  Vector<double> mirror = direction;
  mirror(0) += sign * length;
  const double scale = 2 / mirror.squaredNorm();
  for (Index entry = 0; entry < basis.size(); ++entry) {
    basis(entry) = sign * (scale * mirror(entry % size) * mirror(entry / size) - basis(entry));
  }
  return basis;
}

/// An orthonormal basis for the leading eigenvectors of a positive semi-definite matrix, by
/// subspace iteration from `start`. It ends when less than `tolerance` of the squared image lies
/// outside the subspace, so near ties among eigenvalues cost no time.
template <std::invocable<const Matrix<double>&> Multiply>
[[nodiscard]] Matrix<double> dominant_subspace(const Multiply& multiply, Matrix<double> start,
                                               double tolerance) {
  Matrix<double> basis = orthonormalise(std::move(start));
  for (int step = 0; step < 200; ++step) {
    const Matrix<double> image = multiply(basis);
    const double inside = transpose_times_thin(basis, image).squaredNorm();
    basis = orthonormalise(image);
    if (inside >= (1 - tolerance) * image.squaredNorm()) break;
  }
  return basis;
}

}  // namespace factome
