#pragma once
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>

namespace factome::stats {

/// Takes from each gene its regression on its own copy number, such as P(gain) - P(loss), so that
/// a test sees only what a factor adds to that. Values without a copy number stay as they are.
[[nodiscard]] inline Matrix<double> residual_expression(Matrix<double> expression,
                                                        const MatrixView<double>& dosage) {
  if (expression.rows() != dosage.rows() || expression.cols() != dosage.cols()) {
    Check{"stats::residual_expression"}.fail(
        "the matrices differ in shape; give the same genes and samples");
  }
  for (Index gene = 0; gene < expression.rows(); ++gene) {
    const Eigen::ArrayXd y = expression.row(gene);
    Eigen::ArrayXd x = dosage.row(gene);
    const auto known = (x + y).isFinite().eval();
    x = known.select(x - known.select(x, 0).sum() / static_cast<double>(known.count()), 0);
    if (x.square().sum() > 1e-12)
      expression.row(gene) -= (known.select(x * y, 0).sum() / x.square().sum() * x).matrix();
  }
  return expression;
}

}  // namespace factome::stats
