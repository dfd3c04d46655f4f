#pragma once
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/subspace.hpp>
#include <numeric>

namespace factome::stats::detail {

/// An orthonormal basis for what `columns` add to an intercept and to the basis `known`.
inline Matrix<double> added_directions(const Matrix<double>& known,
                                       const MatrixView<double>& columns) {
  Matrix<double> all(known.rows(), 1 + known.cols() + columns.cols());
  all.col(0).setOnes();
  all.middleCols(1, known.cols()) = known;
  if (columns.cols() > 0) all.rightCols(columns.cols()) = columns;
  all = orthonormalise(orthonormalise(std::move(all)));  // Twice is accurate to rounding.
  Indices added = all_indices(all.cols());
  std::erase_if(added,
                [&](Index column) { return column <= known.cols() || all.col(column).isZero(0); });
  return pick(all, all_indices(all.rows()), added);
}

inline void check_covariates(const Check& check, std::string_view name,
                             const MatrixView<double>& columns, Index samples) {
  if (columns.cols() > 0 && columns.rows() != samples) {
    check.fail(name, " has ", columns.rows(), " rows for ", samples,
               " samples; give a row for each sample");
  }
  for (Index sample = 0; sample < columns.rows(); ++sample) {
    if (columns.row(sample).allFinite()) continue;
    check.fail(name, " has no finite value for sample ", sample + 1,
               " (counting from 1); give one, or leave the sample out");
  }
}

/// What the reduced model leaves of each gene.
struct Residuals {
  Matrix<double> adjusted;  ///< U0 without the intercept: samples x its rank.
  Matrix<double> values;    ///< E', samples x genes.
  Index filled = 0;

  /// A missing value takes its gene's mean, which keeps the permutation test valid.
  Residuals(const Check& check, const MatrixView<double>& expression, const Matrix<double>& adjust,
            int threads)
      : values(transposed(expression, threads)) {
    check_covariates(check, "adjust", adjust, expression.cols());
    adjusted = added_directions(Matrix<double>(expression.cols(), 0), adjust);
    Indices gaps(values.cols());
    parallel_each(values.cols(), threads_for(values.size(), pass_grain, threads), [&](Index gene) {
      auto column = values.col(gene).array();
      const Index missing = gaps[gene] = column.isNaN().count();
      const double mean = column.isNaN().select(0, column).sum() /
                          static_cast<double>(std::max(Index{1}, column.size() - missing));
      if (!std::isfinite(mean))
        check.fail("gene ", gene + 1,
                   " (counting from 1) has an infinite value; mark it as missing");
      column = column.isNaN().select(0, column - mean);
      const double spread = values.col(gene).norm();
      for (const auto& direction : adjusted.colwise())
        values.col(gene) -= direction.dot(values.col(gene)) * direction;
      // Rounding error is no variance.
      if (values.col(gene).norm() <= 1e-12 * (spread + std::abs(mean))) column.setZero();
    });
    filled = std::reduce(gaps.begin(), gaps.end());
  }

  /// n - r.
  [[nodiscard]] Index freedom() const { return values.rows() - 1 - adjusted.cols(); }
};

}  // namespace factome::stats::detail
