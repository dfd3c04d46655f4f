#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <factome/efa/calls.hpp>
#include <factome/efa/data.hpp>
#include <optional>
#include <utility>

// The loss is linear in the calls. So features that share their coefficients act as one feature,
// with their mean calls and their total weight; exactly so, if they lack the same samples.

namespace factome::efa::detail {

inline constexpr Index most_groups = 256;

struct Groups {
  Indices of_feature;
  Calls<double> calls;
  Vector<double> weights;
  Vector<double> copies;
};

/// @param of_feature Numbers below `most_groups`. Those that do not occur are passed over.
inline Groups pooled(const Data& data, Indices of_feature, int threads = 1) {
  Indices numbers(most_groups, -1);
  Index count = 0;
  for (Index& group : of_feature) {
    if (numbers[group] < 0) numbers[group] = count++;
    group = numbers[group];
  }
  Groups groups{{},
                allocate_calls<double>(data.calls.states, count, data.calls.samples()),
                Vector<double>::Zero(count),
                Vector<double>::Zero(count)};
  for (Index feature = 0; feature < data.features; ++feature) {
    groups.weights(of_feature[feature]) += data.weights(feature);
    groups.copies(of_feature[feature]) += data.copies(feature);
  }
  groups.calls.aberrant.setZero();
  threads = threads_for(data.calls.aberrant.size(), pass_grain, threads);
  parallel_each(data.calls.samples(), threads, [&](Index sample) {
    Eigen::ArrayXd weights;
    data.sample_weights(sample, weights);
    Vector<double> totals = Vector<double>::Zero(count);
    for (Index feature = 0; feature < data.features; ++feature)
      totals(of_feature[feature]) += weights(feature);
    groups.calls.observed.col(sample) = totals.array() > 0;
    for (Index slot = 0; slot < data.slots; ++slot) {
      const double* const calls = &data.calls.aberrant(slot * data.features, sample);
      double* const sums = &groups.calls.aberrant(slot * count, sample);
      for (Index feature = 0; feature < data.features; ++feature)
        sums[of_feature[feature]] += weights(feature) * calls[feature];
      for (Index group = 0; group < count; ++group)
        sums[group] /= totals(group) > 0 ? totals(group) : 1;
    }
  });
  groups.of_feature = std::move(of_feature);
  return groups;
}

/// A feature a row, with all its calls.
inline auto feature_rows(const Calls<double>& calls) {
  return Matrix<double>::Map(calls.aberrant.data(), calls.features(),
                             calls.aberrant.size() / calls.features());
}

/// For each feature the centre nearest to its calls, in `float`, since groups only give a start.
/// Nothing if cancelled.
inline std::optional<Indices> nearest_centres(const Data& data, const Calls<double>& centres,
                                              const Execution& execution) {
  constexpr Index at_once = tiles::strip_rows<float>;
  const Matrix<float> directions = feature_rows(centres).transpose().cast<float>();
  const Eigen::RowVectorXf halves = directions.colwise().squaredNorm() / 2;

  Indices nearest(data.features);
  const auto place_some = [&](Index item, Monitor&) {
    const Index first = item * at_once;
    const Index count = std::min(at_once, data.features - first);
    Matrix<float> tile = Matrix<float>::Zero(at_once, directions.rows());
    tile.topRows(count) = feature_rows(data.calls).middleRows(first, count).cast<float>();
    Matrix<float> products(at_once, directions.cols());
    tiles::multiply<float>(tile, directions, products);
    for (Index place = 0; place < count; ++place)
      (products.row(place) - halves).maxCoeff(&nearest[first + place]);
  };
  if (!parallel_for((data.features + at_once - 1) / at_once, execution, place_some)) return {};
  return nearest;
}

/// A few rounds of k-means, from evenly spaced features. Nothing if cancelled.
inline std::optional<Groups> group_features(const Data& data, const Execution& execution) {
  Indices seeds(most_groups);
  for (Index seed = 0; seed < most_groups; ++seed) seeds[seed] = seed * data.features / most_groups;
  Groups groups{{}, subset(data.calls, seeds, all_indices(data.calls.samples())), {}, {}};
  for (int round = 0; round < 3; ++round) {
    std::optional<Indices> nearest = nearest_centres(data, groups.calls, execution);
    if (!nearest) return {};
    groups = pooled(data, std::move(*nearest), execution.threads);
  }
  return groups;
}

}  // namespace factome::efa::detail
