#pragma once
#include <factome/core/matrix.hpp>

// Small matrices with a row for each array. Each product is written once, since every new kind of
// Eigen expression is slow to compile.

namespace factome::cfa::detail {

inline Matrix<double> times(const Matrix<double>& left, const Matrix<double>& right) {
  return left * right;
}

inline Matrix<double> transpose_times(const Matrix<double>& left, const Matrix<double>& right) {
  return times(left.transpose(), right);
}

inline Matrix<double> times_transpose(const Matrix<double>& left, const Matrix<double>& right) {
  return times(left, right.transpose());
}

/// What is left of `columns` outside the span of an orthonormal basis.
inline Matrix<double> outside(const Matrix<double>& basis, const Matrix<double>& columns) {
  return columns - times(basis, transpose_times(basis, columns));
}

inline Matrix<double> divide_rows(const Matrix<double>& matrix, const Vector<double>& divisors) {
  return matrix.array().colwise() / divisors.array();
}

inline Matrix<double> divide_both(const Matrix<double>& symmetric, const Vector<double>& divisors) {
  return divide_rows(divide_rows(symmetric, divisors).transpose(), divisors);
}

inline Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> both(left.rows(), left.cols() + right.cols());
  both.leftCols(left.cols()) = left;
  if (right.cols() > 0) both.rightCols(right.cols()) = right;
  return both;
}

}  // namespace factome::cfa::detail
