#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/tiles.hpp>
#include <factome/efa/calls.hpp>
#include <iterator>
#include <utility>
#include <vector>

namespace factome::efa::detail {

inline Matrix<double> with_intercepts(const Vector<double>& first, const Matrix<double>& rest) {
  Matrix<double> joined(first.size(), rest.cols() + 1);
  std::copy_n(rest.data(), rest.size(), std::copy_n(first.data(), first.size(), joined.data()));
  return joined;
}

/// Weighted calls, with the sums and lists that every pass needs. It does not own the calls.
struct Data {
  const Calls<double>& calls;
  Index features;
  Index slots;
  Vector<double> weights;  ///< Of each feature in the loss.
  Vector<double> copies;   ///< Of each feature in the penalty.
  Vector<double> totals;   ///< Of each row of `calls.aberrant`, unweighted.
  Indices by_weight;       ///< The features; neighbours of equal weight can share a logarithm.
  std::vector<Indices> missing;  ///< For each sample, the features that it lacks, by weight.
  Vector<double> counts;         ///< For each feature, the samples that have it.
  Indices informative;           ///< The samples with any data of positive weight.

  Data(const Calls<double>& all_calls, Vector<double> feature_weights,
       Vector<double> feature_copies, int threads = 1)
      : calls(all_calls),
        features(calls.features()),
        slots(calls.states.aberrant()),
        weights(std::move(feature_weights)),
        copies(std::move(feature_copies)),
        totals(score_sums(Vector<double>::Ones(calls.samples()), threads)),
        by_weight(ascending_order(weights)),
        missing(calls.samples()),
        counts(Vector<double>::Constant(features, static_cast<double>(calls.samples()))) {
    parallel_each(calls.samples(), threads_for(calls.observed.size(), pass_grain, threads),
                  [&](Index sample) { missing[sample] = missing_features(sample); });
    const Index weighted_features = (weights.array() > 0).count();
    for (Index sample = 0; sample < calls.samples(); ++sample) {
      Index present = weighted_features;
      for (const Index feature : missing[sample]) {
        counts(feature) -= 1;
        present -= weights(feature) > 0 ? 1 : 0;
      }
      if (present > 0) informative.push_back(sample);
    }
  }

  [[nodiscard]] double sample_count() const { return static_cast<double>(informative.size()); }

  /// For each row of the calls, the sum over samples of call * scores.
  [[nodiscard]] Matrix<double> score_sums(const MatrixView<double>& scores, int threads) const {
    Matrix<double> sums(calls.aberrant.rows(), scores.cols());
    const auto sum_rows = [&](tiles::Rows rows) {
      sums.middleRows(rows.first, rows.count) =
          times_thin(calls.aberrant.middleRows(rows.first, rows.count), scores);
    };
    tiles::for_each_chunk(sums.rows(), threads_for(calls.aberrant.size(), pass_grain, threads),
                          sum_rows, std::max(Index{512}, round_up(sums.rows() / 16, lane_count)));
    return sums;
  }

  /// The same of call * (1, scores).
  [[nodiscard]] Matrix<double> statistics(const MatrixView<double>& scores, int threads = 1) const {
    return with_intercepts(totals, score_sums(scores, threads));
  }

  /// For each sample, the sum over the rows of the calls of call * that row of `values`.
  [[nodiscard]] Matrix<double> tilts(const MatrixView<double>& values, int threads) const {
    Matrix<double> sums(calls.samples(), values.cols());
    const auto sum_samples = [&](tiles::Rows samples) {
      sums.middleRows(samples.first, samples.count) =
          transpose_times_thin(calls.aberrant.middleCols(samples.first, samples.count), values);
    };
    tiles::for_each_chunk(sums.rows(), threads_for(calls.aberrant.size(), pass_grain, threads),
                          sum_samples, round_up(1 + pass_grain / values.rows(), 16));
    return sums;
  }

  /// Multiplies each feature's rows, in every slot, by that feature's scale.
  [[nodiscard]] Matrix<double> scaled(Matrix<double> rows, const Vector<double>& scales) const {
    for (Index first = 0; first < rows.size(); first += features) {
      Eigen::Map<Eigen::ArrayXd>(&rows(first), features) *= scales.array();
    }
    return rows;
  }

  /// For each feature, the sum of its rows over the slots.
  [[nodiscard]] Matrix<double> over_slots(const MatrixView<double>& rows) const {
    Matrix<double> sum = rows.topRows(features);
    for (Index slot = 1; slot < slots; ++slot) sum += rows.middleRows(slot * features, features);
    return sum;
  }

  /// For each sample, the sum of the rows of `values` over the features that it has.
  [[nodiscard]] Matrix<double> over_observed_features(const Matrix<double>& values) const {
    Matrix<double> sums(calls.samples(), values.cols());
    for (Index column = 0; column < values.cols(); ++column) {
      sums.col(column).setConstant(values.col(column).sum());
      for (Index sample = 0; sample < calls.samples(); ++sample) {
        for (const Index feature : missing[sample]) sums(sample, column) -= values(feature, column);
      }
    }
    return sums;
  }

  /// For each feature, the sum of the rows of `values` over the samples that have it.
  [[nodiscard]] Matrix<double> over_observed_samples(const Matrix<double>& values) const {
    Matrix<double> sums(features, values.cols());
    for (Index column = 0; column < values.cols(); ++column) {
      sums.col(column).setConstant(values.col(column).sum());
      for (Index sample = 0; sample < calls.samples(); ++sample) {
        for (const Index feature : missing[sample]) sums(feature, column) -= values(sample, column);
      }
    }
    return sums;
  }

  /// The weights of the features in one sample: 0 where it lacks them.
  void sample_weights(Index sample, Eigen::ArrayXd& out) const {
    out = weights;
    for (const Index feature : missing[sample]) out(feature) = 0;
  }

 private:
  [[nodiscard]] Indices missing_features(Index sample) const {
    const bool* const observed = calls.observed.data() + sample * features;
    Indices lacking;
    if (std::count(observed, observed + features, false) == 0) return lacking;
    std::copy_if(by_weight.begin(), by_weight.end(), std::back_inserter(lacking),
                 [&](Index feature) { return !observed[feature]; });
    return lacking;
  }
};

}  // namespace factome::efa::detail
