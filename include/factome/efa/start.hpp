#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/random.hpp>
#include <factome/core/subspace.hpp>
#include <factome/efa/data.hpp>

namespace factome::efa::detail {

/// Added to every count, so that a state that never occurs has finite log odds.
inline constexpr double pseudocount = 0.5;

/// For each feature, the count of normal calls.
inline Vector<double> normal_totals(const Data& data) {
  return data.counts - Vector<double>(data.over_slots(data.totals));
}

/// The log frequency of each state against normal.
inline Vector<double> frequency_intercepts(const Data& data) {
  const Vector<double> normals = normal_totals(data);
  Vector<double> intercepts(data.totals.size());
  for (Index row = 0; row < intercepts.size(); ++row) {
    intercepts(row) =
        std::log((data.totals(row) + pseudocount) / (normals(row % data.features) + pseudocount));
  }
  return intercepts;
}

/// The paper's start.
inline Matrix<double> random_start(const Data& data, Index factors, Random random) {
  return with_intercepts(frequency_intercepts(data), random.normals(data.totals.size(), factors));
}

/// The leading principal components of the calls, with variance 1: samples x factors.
/// Missing cells count as the feature's mean.
inline Matrix<double> principal_scores(const Data& data, Index factors, int threads) {
  const auto multiply = [&](const Matrix<double>& scores) -> Matrix<double> {
    // The calls are centred on the fly, to spare a copy.
    const Matrix<double> observed_sums = data.over_observed_samples(scores);
    Matrix<double> axes = data.score_sums(scores, threads);
    Matrix<double> offsets = Matrix<double>::Zero(data.features, factors);
    for (Index row = 0; row < axes.rows(); ++row) {
      const Index feature = row % data.features;
      const double mean = data.totals(row) / std::max(1.0, data.counts(feature));
      for (Index d = 0; d < factors; ++d) {
        axes(row, d) = data.weights(feature) * (axes(row, d) - mean * observed_sums(feature, d));
        offsets(feature, d) += mean * axes(row, d);
      }
    }
    return data.tilts(axes, threads) - data.over_observed_features(offsets);
  };
  const Matrix<double> guess = Random(0).normals(data.calls.samples(), factors);
  return std::sqrt(data.sample_count()) * dominant_subspace(multiply, guess, 0.01);
}

/// Regresses each feature on the principal scores by linear discriminant analysis, which is close
/// to logistic regression and needs no iteration.
inline Matrix<double> principal_start(const Data& data, Index factors, int threads) {
  const Matrix<double> scores = principal_scores(data, factors, threads);
  const Matrix<double> sums = data.score_sums(scores, threads);
  const Matrix<double> normal_sums = data.over_observed_samples(scores) - data.over_slots(sums);

  const Vector<double> normals = normal_totals(data);

  Matrix<double> coefficients = with_intercepts(frequency_intercepts(data), sums);
  for (Index d = 0; d < factors; ++d) {
    for (Index feature = 0; feature < data.features; ++feature) {
      // The mean score in each state, shrunk towards 0 by one imagined sample.
      const auto mean = [&](Index row) { return sums(row, d) / (data.totals(row) + 1); };
      const double normal_mean = normal_sums(feature, d) / (normals(feature) + 1);
      double between = normal_mean * normal_sums(feature, d);
      for (Index row = feature; row < sums.rows(); row += data.features)
        between += mean(row) * sums(row, d);
      const double within = std::max(0.25, 1 - between / (data.counts(feature) + 1));
      for (Index row = feature; row < sums.rows(); row += data.features) {
        coefficients(row, d + 1) = (mean(row) - normal_mean) / within;
        coefficients(row, 0) -= coefficients(row, d + 1) * (mean(row) + normal_mean) / 2;
      }
    }
  }
  return coefficients;
}

}  // namespace factome::efa::detail
