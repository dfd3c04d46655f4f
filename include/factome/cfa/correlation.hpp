#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/check.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/core/tiles.hpp>

namespace factome::cfa::detail {

/// The correlation structure of the arrays. Its eigenpairs give the SVD of the standardised values
/// at a fraction of the cost, since arrays are few.
struct Correlation {
  Vector<double> means;
  Vector<double> sds;
  Matrix<double> matrix;
  Eigenpairs factors;  ///< The entry of largest magnitude in each vector is positive.

  /// Standardised values times `directions`: genes x directions.
  [[nodiscard]] tiles::Padded<double> project(const Matrix<double>& values,
                                              const Matrix<double>& directions, int threads) const {
    return tiles::centred_product<double>(values, means, divide_rows(directions, sds), threads);
  }

  /// The genes' scores on some factors, with sd 1; zero for an empty factor.
  [[nodiscard]] tiles::Padded<double> scores(const Matrix<double>& values, const Indices& chosen,
                                             int threads) const {
    Matrix<double> directions = pick_columns(factors.vectors, chosen);
    for (Index place = 0; place < directions.cols(); ++place) {
      const double variance = factors.values(chosen[place]);
      directions.col(place) *=
          variance > rank_tolerance<double> * factors.values(0) ? 1 / std::sqrt(variance) : 0;
    }
    return project(values, directions, threads);
  }
};

inline Correlation correlate(const Matrix<double>& values, int threads) {
  Correlation result;
  result.means.resize(values.cols());
  parallel_each(values.cols(), threads,
                [&](Index array) { result.means(array) = values.col(array).mean(); });
  const Matrix<double> covariance =
      centred_gram<double>(values, result.means, threads) / static_cast<double>(values.rows() - 1);
  result.sds = covariance.diagonal().cwiseSqrt();
  for (Index array = 0; array < values.cols(); ++array) {
    if (!std::isfinite(result.sds(array))) {
      Check{"cfa"}.fail_in(array, "has values too large for logarithms; give log2 values");
    }
    if (result.sds(array) < 1e-10) {
      Check{"cfa"}.fail_in(array, "has the same value for every gene; leave it out");
    }
  }
  result.matrix = divide_both(covariance, result.sds);
  result.factors = symmetric_eigen(result.matrix, threads);
  for (Index factor = 0; factor < values.cols(); ++factor) {
    auto vector = result.factors.vectors.col(factor);
    vector *= peak_sign(vector);
    result.factors.values(factor) = std::max(result.factors.values(factor), 0.0);
  }
  return result;
}

}  // namespace factome::cfa::detail
