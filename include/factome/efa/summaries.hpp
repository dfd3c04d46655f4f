#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/data.hpp>
#include <factome/efa/node_set.hpp>
#include <factome/efa/start.hpp>

namespace factome::efa::detail {

/// The two summaries of a sample by which the paper reads its factors; NaN without data.
struct Profiles {
  Vector<double> aberration;  ///< The weighted mean of 1 - P(normal).
  Vector<double> contrast;    ///< The weighted mean of P(gain) - P(loss).
};

inline Profiles profiles_of(const Data& data, int threads = 1) {
  Matrix<double> signs = Matrix<double>::Ones(data.totals.size(), 2);
  signs.col(1).head(-data.calls.states.lowest * data.features).setConstant(-1);
  const Matrix<double> sums = data.tilts(data.scaled(signs, data.weights), threads);
  const Matrix<double> observed = data.over_observed_features(data.weights);

  const Vector<double> unknown = Vector<double>::Constant(data.calls.samples(), missing_value<>);
  Profiles profiles{unknown, unknown};
  // Rounding error must not break ties, or ranks would depend on the order of the features.
  const auto rounded = [](double mean) { return std::rint(mean * 0x1p40) * 0x1p-40; };
  for (const Index sample : data.informative) {
    profiles.aberration(sample) = rounded(sums(sample, 0) / observed(sample));
    profiles.contrast(sample) = rounded(sums(sample, 1) / observed(sample));
  }
  return profiles;
}

/// The least loss without factors: each feature at its mean probabilities.
inline double null_loss(const Data& data) {
  const auto x_log_x = [](double x) { return x > 0 ? x * std::log(x) : 0; };
  const Vector<double> normals = normal_totals(data);
  double sum = 0;
  for (Index feature = 0; feature < data.features; ++feature) {
    double entropy = x_log_x(data.counts(feature)) - x_log_x(normals(feature));
    for (Index row = feature; row < data.totals.size(); row += data.features)
      entropy -= x_log_x(data.totals(row));
    sum += data.weights(feature) * entropy;
  }
  return sum;
}

/// Equation 3 before it is divided by the number of cells, with each sample at the given scores.
inline double cross_entropy(const Data& data, const Matrix<double>& coefficients,
                            const Matrix<double>& scores, int threads = 1) {
  // The scores serve as nodes, a patch of samples at a time.
  const auto add_normalisers = [&](tiles::Rows samples, Matrix<double>& sum) {
    NodeSet nodes(data, coefficients, scores.cols());
    FeatureGroup all;
    FeatureGroup missing;
    all.assign(data, coefficients, data.by_weight);
    constexpr Index batch = 4 * patch_size;
    Matrix<double> offsets = Matrix<double>::Zero(batch, scores.cols());
    for (const auto [first, count] : tiles::split(samples, batch)) {
      offsets.topRows(count) = scores.middleRows(first, count);
      nodes.reset(offsets);
      nodes.add_block(Vector<double>::Zero(scores.cols()));
      Patch normalisers;
      for (Index node = 0; node < count; ++node) {
        if (node % patch_size == 0) normalisers = nodes.log_normaliser(all, node / patch_size);
        sum(0) += normalisers(node % patch_size);
        if (data.missing[first + node].empty()) continue;
        missing.assign(data, coefficients, data.missing[first + node]);
        sum(0) -= nodes.log_normaliser(missing, node / patch_size)(node % patch_size);
      }
    }
  };
  threads = threads_for(data.calls.aberrant.size(), pass_grain, threads);
  return tiles::sum_over_chunks(scores.rows(), Matrix<double>::Zero(1, 1), threads, add_normalisers,
                                256)(0) -
         data.scaled(coefficients, data.weights)
             .cwiseProduct(data.statistics(scores, threads))
             .sum();
}

}  // namespace factome::efa::detail
