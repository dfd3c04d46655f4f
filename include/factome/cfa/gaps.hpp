#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/data.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/cholesky.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/tiles.hpp>
#include <vector>

// Least squares on a gene's observed arrays equals least squares on all arrays, once the gaps hold
// their own fitted values. So all genes share one model, and a gap costs a small correction.

namespace factome::cfa::detail {

/// How well one gene's other values tell its missing ones, in units of its variance.
class GapCovariance {
 public:
  /// @param residual_maker Arrays x arrays: turns scaled values into their residuals.
  GapCovariance(const Matrix<double>& residual_maker, const Indices& missing)
      : missing_(missing), root_(inverse_cholesky_factor(pick(residual_maker, missing, missing))) {}

  /// False if the other values do not determine the model.
  [[nodiscard]] bool is_finite() const { return root_.squaredNorm() < 1e8; }

  /// Multiplies the first entries, one for each missing value, by the covariance.
  void apply(Vector<double>& values) const {
    for (Index b = root_.cols() - 1; b >= 0; --b) {
      double sum = 0;
      for (Index a = 0; a <= b; ++a) sum += root_(a, b) * values(a);
      values(b) = sum;
    }
    for (Index a = 0; a < root_.cols(); ++a) values(a) = row_times(a, values, a);
  }

  /// Adds the covariance to one of all arrays.
  void add_to(Matrix<double>& covariance) const {
    for (Index b = 0; b < root_.cols(); ++b) {
      for (Index a = 0; a <= b; ++a) {
        covariance(missing_[a], missing_[b]) += row_times(a, root_.row(b), b);
        covariance(missing_[b], missing_[a]) = covariance(missing_[a], missing_[b]);
      }
    }
  }

  /// The variance that the missing values bring to some weighted sums of the arrays.
  /// @param weights Sums x arrays.
  /// @param room Sums x 2. The first column gets the result.
  void variances(const Matrix<double>& weights, Matrix<double>& room) const {
    room.col(0).setZero();
    for (Index b = 0; b < root_.cols(); ++b) {
      room.col(1) = root_(b, b) * weights.col(missing_[b]);
      for (Index a = 0; a < b; ++a) room.col(1) += root_(a, b) * weights.col(missing_[a]);
      room.col(0) += room.col(1).cwiseAbs2();
    }
  }

 private:
  template <RealMatrix Values>
  [[nodiscard]] double row_times(Index row, const Values& values, Index from) const {
    double sum = 0;
    for (Index k = from; k < root_.cols(); ++k) sum += root_(row, k) * values(k);
    return sum;
  }

  const Indices& missing_;
  Matrix<double> root_;  ///< Upper triangular; times its transpose, it is the covariance.
};

/// The price of the gaps.
struct Imputation {
  /// Gaps x contrasts: what each adds to the variance of the estimate, in units of the gene's
  /// variance. NaN if the gene has too few values.
  Matrix<double> added_variance;

  /// Arrays x arrays: the scatter that fitted values lack, averaged over all genes. Without it an
  /// array with many gaps would look precise.
  Matrix<double> lost_covariance;
};

/// Moves the missing values of `data` to where their residuals are zero.
/// @param estimators Scaled arrays x contrasts.
inline Imputation fill_gaps(Data& data, const Matrix<double>& residual_maker,
                            const Matrix<double>& estimators, const Vector<double>& scales,
                            Index residual_df, int threads) {
  const Index arrays = scales.size();
  const Index count = std::ssize(data.gaps);
  Imputation imputation{Matrix<double>::Constant(count, estimators.cols(), missing_value<>),
                        Matrix<double>::Zero(arrays, arrays)};
  if (count == 0) return imputation;
  const Matrix<double> weights = estimators.transpose();
  const Matrix<double> to_residuals = divide_rows(residual_maker, scales);
  const auto fill_some = [&](tiles::Rows some, Matrix<double>& lost) {
    Vector<double> row(arrays);
    Vector<double> shifts(arrays);
    Matrix<double> room(weights.rows(), 2);
    for (Index index = some.first; index < some.first + some.count; ++index) {
      const auto& [gene, missing] = data.gaps[index];
      if (std::ssize(missing) >= residual_df) continue;
      const GapCovariance covariance(residual_maker, missing);
      if (!covariance.is_finite()) continue;
      row = data.values.row(gene);
      for (Index k = 0; const Index array : missing) shifts(k++) = to_residuals.col(array).dot(row);
      covariance.apply(shifts);
      for (Index k = 0; const Index array : missing) {
        data.values(gene, array) -= shifts(k++) * scales(array);
      }
      covariance.add_to(lost);
      covariance.variances(weights, room);
      imputation.added_variance.row(index) = room.col(0);
    }
  };
  imputation.lost_covariance =
      tiles::sum_over_chunks(count, imputation.lost_covariance, threads, fill_some) /
      static_cast<double>(data.values.rows());
  return imputation;
}

/// Fitted values have no noise, so they shrink a gene's scores on noise factors. This restores each
/// score to variance 1. One factor for all of a gene's scores would not do: in a small experiment,
/// some would outgrow what any contrast can reach.
/// @param factors Noise factors x scaled arrays.
/// @param scores Of the genes in `rows`.
inline void restore_scores(const std::vector<Gap>& gaps, const Matrix<double>& residual_maker,
                           const Matrix<double>& factors, tiles::Rows rows,
                           Matrix<double>& scores) {
  Matrix<double> room(factors.rows(), 2);
  const auto is_before = [&](const Gap& gap) { return gap.row < rows.first; };
  for (auto gap = std::partition_point(gaps.begin(), gaps.end(), is_before);
       gap != gaps.end() && gap->row < rows.first + rows.count; ++gap) {
    GapCovariance(residual_maker, gap->arrays).variances(factors, room);
    room.col(1) = (1 - room.col(0).array()).max(1e-12).rsqrt();
    scores.row(gap->row - rows.first).array() *= room.col(1).array().transpose();
  }
}

}  // namespace factome::cfa::detail
