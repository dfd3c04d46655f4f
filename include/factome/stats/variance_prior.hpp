#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/log2.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/core/special.hpp>
#include <factome/stats/trend.hpp>
#include <numbers>
#include <utility>
#include <vector>

namespace factome::stats {

/// What the variances of many features say about each one: as much as `df` more residuals would.
struct VariancePrior {
  double df = 0;
  Vector<double> variances;  ///< Of each feature.
};

namespace detail {

/// A variance of zero would outweigh all others on the log scale; 1e-5 of the median is the least.
inline void raise_zeros(Vector<double>& variances) {
  // No median is above twice the mean, so it is seldom needed.
  if (!(variances.array() <= 2e-5 * variances.mean()).any() && !std::isnan(variances.sum())) return;
  const double least = 1e-5 * std::max(median({variances.begin(), variances.end()}), 1e-30);
  for (double& variance : variances) variance = std::max(variance, least);
}

}  // namespace detail

/// Matches a scaled inverse chi-squared prior to the mean and variance of the log variances
/// (Smyth 2004), about their trend. Its degrees of freedom are at most 1000.
/// @param squares Residual sums of squares; a feature with NaN takes no part.
/// @param df Their degrees of freedom: whole numbers, and at least 1 unless the sum is NaN.
[[nodiscard]] inline VariancePrior variance_prior(const VectorView<double>& squares,
                                                  const VectorView<double>& df,
                                                  const Trend& trend) {
  Vector<double> logs = squares.cwiseQuotient(df);
  detail::raise_zeros(logs);
  take_log2(column_of(logs, 0));
  logs *= std::numbers::ln2;

  // The mean and variance of the log of a chi-squared variate over its degrees of freedom.
  const auto log_bias = [](double freedom) { return digamma(freedom / 2) - std::log(freedom / 2); };
  // Few different degrees of freedom occur, so each is looked up once.
  std::vector<double> biases;
  Indices features;
  for (Index feature = 0; feature < logs.size(); ++feature) {
    if (std::isnan(logs(feature))) continue;
    const auto place = static_cast<std::size_t>(df(feature)) - 1;
    while (biases.size() <= place) {
      biases.push_back(log_bias(static_cast<double>(biases.size() + 1)));
      features.push_back(0);
    }
    logs(feature) -= biases[place];
    ++features[place];
  }
  double count = 0;
  double sampling_variance = 0;
  for (double freedom = 0; const Index having : features) {
    count += static_cast<double>(having);
    sampling_variance += static_cast<double>(having) * trigamma(++freedom / 2);
  }

  Vector<double> expected = trend(logs);
  logs -= expected;
  for (double& rest : logs) rest = std::isnan(rest) ? 0 : rest;
  const double scatter = logs.squaredNorm() - logs.sum() * logs.sum() / count;
  const double excess = scatter / (count - 1) - sampling_variance / count;
  const double prior_df = excess > 0.002 ? std::min(1000.0, 2 * inverse_trigamma(excess)) : 1000;
  const double bias = log_bias(prior_df);
  if (trend.is_flat()) {
    expected.setConstant(std::exp(expected(0) + bias));
  } else {
    expected = (expected.array() + bias).exp();
  }
  return {prior_df, std::move(expected)};
}

}  // namespace factome::stats
