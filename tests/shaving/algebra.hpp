#pragma once
#include <factome/core/matrix.hpp>

#include "support/test.hpp"

// Products by their definition, as an answer that shares nothing with the library's kernels.

inline Matrix<double> times(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> product = Matrix<double>::Zero(left.rows(), right.cols());
  for (Index column = 0; column < right.cols(); ++column) {
    for (Index inner = 0; inner < left.cols(); ++inner) {
      product.col(column) += right(inner, column) * left.col(inner);
    }
  }
  return product;
}

inline Matrix<double> cross(const Matrix<double>& left, const Matrix<double>& right) {
  return times(left.transpose(), right);
}

inline Matrix<double> scale_columns(Matrix<double> matrix, const Vector<double>& factors) {
  for (Index column = 0; column < matrix.cols(); ++column) matrix.col(column) *= factors(column);
  return matrix;
}

inline Matrix<double> centre_rows(Matrix<double> matrix) {
  for (Index row = 0; row < matrix.rows(); ++row) matrix.row(row).array() -= matrix.row(row).mean();
  return matrix;
}

inline double distance(const Matrix<double>& a, const Matrix<double>& b) { return gap(a, b); }

inline double distance_from_identity(const Matrix<double>& matrix) {
  return distance(matrix, Matrix<double>::Identity(matrix.rows(), matrix.rows()));
}

/// The largest distance from a column of `wanted` to the nearest of `found`, with either sign.
inline double distance_up_to_order(const Matrix<double>& found, const Matrix<double>& wanted) {
  double largest = 0;
  for (Index column = 0; column < wanted.cols(); ++column) {
    double least = infinity;
    for (Index other = 0; other < 2 * found.cols(); ++other) {
      const double sign = other % 2 == 0 ? 1 : -1;
      least = std::min(least, distance(sign * found.col(other / 2), wanted.col(column)));
    }
    largest = std::max(largest, least);
  }
  return largest;
}
