#pragma once
#include <Eigen/LU>
#include <factome/cfa.hpp>

// Generalised least squares and the counting of the null, one gene at a time and as printed.

namespace textbook {

using namespace factome;

inline Matrix<double> inverse(const Matrix<double>& matrix) { return matrix.inverse(); }

struct Gene {
  double effect;
  double unit_variance;
  double squares;
};

/// On the arrays in which the gene has a value.
inline Gene regress(const Vector<double>& values, const Matrix<double>& design,
                    const Vector<double>& contrast, const Matrix<double>& covariance) {
  using cfa::detail::times;
  using cfa::detail::transpose_times;
  Indices seen = all_indices(values.size());
  std::erase_if(seen, [&](Index array) { return std::isnan(values(array)); });
  const Matrix<double> x = pick_rows(design, seen);
  const Matrix<double> y = pick_rows(values, seen);
  const Matrix<double> precision = inverse(pick(covariance, seen, seen));
  const Matrix<double> spread = inverse(transpose_times(x, times(precision, x)));
  const Matrix<double> coefficients = times(spread, transpose_times(x, times(precision, y)));
  const Matrix<double> residuals = y - times(x, coefficients);
  return {transpose_times(contrast, coefficients)(0),
          transpose_times(contrast, times(spread, contrast))(0),
          transpose_times(residuals, times(precision, residuals))(0)};
}

/// @param null Genes x null statistics.
inline Vector<double> q_values(const Vector<double>& observed, const Matrix<double>& null) {
  Vector<double> q = Vector<double>::Ones(observed.size());
  for (const double bar : observed) {
    const auto false_ones = static_cast<double>(1 + (null.array() >= bar).count());
    const auto chances = static_cast<double>(null.cols() * (observed.array() >= bar).count());
    for (Index gene = 0; gene < q.size(); ++gene) {
      if (observed(gene) >= bar) q(gene) = std::min(q(gene), false_ones / chances);
    }
  }
  return q;
}

}  // namespace textbook
