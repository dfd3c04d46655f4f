#pragma once
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/special.hpp>

// Approximate p-values, which rank sets below the floor of the permutations.

namespace factome::stats::detail {

/// P(sum of weights * chi-squared(1) > 0), by Barndorff-Nielsen's saddlepoint formula.
inline double weighted_chi_squares_tail(const Eigen::ArrayXd& weights) {
  if (!(weights.maxCoeff() > 0)) return 0;
  if (!(weights.minCoeff() < 0)) return 1;
  double low = 0.5 / weights.minCoeff();
  double high = 0.5 / weights.maxCoeff();
  double t = 0;
  Eigen::ArrayXd tilted = weights;
  for (int step = 0; step < 200 && std::abs(tilted.sum()) > 1e-12 * tilted.abs().sum(); ++step) {
    (tilted.sum() > 0 ? high : low) = t;
    t -= tilted.sum() / (2 * tilted.square().sum());
    if (t <= low || t >= high) t = (low + high) / 2;
    tilted = weights / (1 - 2 * t * weights);
  }
  const double w = std::copysign(std::sqrt(std::max(0.0, (1 - 2 * t * weights).log().sum())), t);
  const double u = t * std::sqrt(2 * tilted.square().sum());
  return std::abs(w) < 1e-5 ? 0.5 : normal_tail(w + std::log(u / w) / w);
}

/// The tail of the shifted gamma distribution (Pearson III) with these means of the first three
/// powers.
inline double pearson_tail(double x, double mean, double square, double cube) {
  const double variance = square - mean * mean;
  const double skewness = (cube - mean * (3 * variance + mean * mean)) / std::pow(variance, 1.5);
  const double z = (x - mean) / std::sqrt(variance);
  if (!(skewness > 0.01)) return normal_tail(z);
  const double df = 8 / (skewness * skewness);
  return chi_squared_tail(df + z * std::sqrt(2 * df), df);
}

}  // namespace factome::stats::detail
