#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>

namespace factome::stats {

struct Convergence {
  double r_hat = missing_value<>;
  double effective_draws = missing_value<>;
};

/// Split R-hat and the effective sample size (Gelman et al. 2013, sections 11.4 and 11.5), with
/// Geyer's initial monotone sequence. Both are NaN for a constant or fewer than 4 draws.
/// @param draws Draws x chains.
[[nodiscard]] inline Convergence convergence(const MatrixView<double>& draws) {
  const Index length = draws.rows() / 2;
  if (length < 2 || draws.minCoeff() == draws.maxCoeff()) return {};
  Matrix<double> halves(length, 2 * draws.cols());
  Eigen::ArrayXd means(halves.cols());
  for (Index half = 0; half < halves.cols(); ++half) {
    halves.col(half) = draws.col(half / 2).segment(half % 2 * (draws.rows() - length), length);
    means(half) = halves.col(half).mean();
    halves.col(half).array() -= means(half);
  }
  const auto total = static_cast<double>(halves.size());
  const auto autocovariance = [&](Index lag) {
    return halves.topRows(length - lag).cwiseProduct(halves.bottomRows(length - lag)).sum() / total;
  };
  const double within =
      autocovariance(0) * static_cast<double>(length) / static_cast<double>(length - 1);
  const double pooled = autocovariance(0) + (means - means.mean()).square().sum() /
                                                static_cast<double>(means.size() - 1);
  const auto correlation = [&](Index lag) {
    return lag == 0 ? 1 : 1 - (within - autocovariance(lag)) / pooled;
  };

  double time = -1;
  double pair = infinity;
  for (Index lag = 0; lag + 1 < length; lag += 2) {
    pair = std::min(pair, correlation(lag) + correlation(lag + 1));
    if (pair <= 0) break;
    time += 2 * pair;
  }
  return {std::sqrt(pooled / within), total / std::max(time, 1 / std::log10(total))};
}

}  // namespace factome::stats
