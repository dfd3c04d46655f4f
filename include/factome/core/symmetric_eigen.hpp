#pragma once
#include <Eigen/Eigenvalues>
#include <factome/core/matrix.hpp>

namespace factome {

struct Eigenpairs {
  Vector<double> values;   ///< Descending.
  Matrix<double> vectors;  ///< One a column.
};

/// Of a symmetric matrix, given by its lower triangle.
[[nodiscard]] inline Eigenpairs symmetric_eigen(const Matrix<double>& matrix) {
  if (matrix.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Matrix<double>> solver(matrix);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

}  // namespace factome
