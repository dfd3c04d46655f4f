#pragma once
#include <cmath>
#include <factome/core/matrix.hpp>
#include <utility>

namespace factome {

/// For a small positive definite matrix, given by its lower triangle, the upper triangular C with
/// C C' = its inverse. Eigen's LLT brings blocked kernels that take longer to compile than a model.
[[nodiscard]] inline Matrix<double> inverse_cholesky_factor(const Matrix<double>& matrix) {
  // The columns of C are the unit vectors, made orthonormal in the inner product of `matrix`.
  Matrix<double> factor = Matrix<double>::Identity(matrix.rows(), matrix.rows());
  for (Index column = 0; column < matrix.rows(); ++column) {
    double pivot = matrix(column, column);
    for (Index before = 0; before < column; ++before) {
      double overlap = 0;
      for (Index row = 0; row <= before; ++row)
        overlap += matrix(column, row) * factor(row, before);
      for (Index row = 0; row <= before; ++row)
        factor(row, column) -= overlap * factor(row, before);
      pivot -= overlap * overlap;
    }
    factor.col(column) /= std::sqrt(pivot);
  }
  return factor;
}

/// Cholesky factors of many small symmetric matrices of one size. Eigen vectorises within a matrix,
/// which gains nothing at this size; here each vector lane takes a matrix of its own.
class CholeskyBatch {
 public:
  CholeskyBatch() = default;

  /// @param matrices One matrix a row, flattened by columns. Only lower triangles are read.
  /// @param least_pivot Stands in for smaller pivots, so that singular matrices can be solved.
  CholeskyBatch(Matrix<double> matrices, Index size, double least_pivot)
      : factors_(std::move(matrices)), size_(size) {
    const auto entry = [&](Index row, Index column) {
      return factors_.col(column * size_ + row).array();
    };
    for (Index column = 0; column < size_; ++column) {
      for (Index row = column; row < size_; ++row) {
        for (Index inner = 0; inner < column; ++inner) {
          entry(row, column) -= entry(row, inner) * entry(column, inner);
        }
        if (row == column) {
          entry(row, row) = entry(row, row).max(least_pivot).sqrt().inverse();
        } else {
          entry(row, column) *= entry(column, column);
        }
      }
    }
  }

  /// Replaces each row of `values` by the solution of that row's system.
  void solve_in_place(Eigen::Ref<Matrix<double>> values) const {
    for (Index row = 0; row < size_; ++row) {
      for (Index inner = 0; inner < row; ++inner) {
        values.col(row).array() -= factor(row, inner) * values.col(inner).array();
      }
      values.col(row).array() *= factor(row, row);
    }
    for (Index column = size_ - 1; column >= 0; --column) {
      for (Index inner = column + 1; inner < size_; ++inner) {
        values.col(column).array() -= factor(inner, column) * values.col(inner).array();
      }
      values.col(column).array() *= factor(column, column);
    }
  }

 private:
  [[nodiscard]] Eigen::Map<const Eigen::ArrayXd> factor(Index row, Index column) const {
    return {&factors_(0, column * size_ + row), factors_.rows()};
  }

  Matrix<double> factors_;  ///< The diagonal holds reciprocals.
  Index size_ = 0;
};

}  // namespace factome
