#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/correlation.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/in_order.hpp>
#include <factome/core/radix_sort.hpp>
#include <vector>

// The paper's rule: scores against the noise factors' scores of the same rank.

namespace factome::cfa {

/// The genes that the paper's rule takes from one factor.
struct Selection {
  double low = -infinity;  ///< Scores up to this are selected,
  double high = infinity;  ///< and from this on.
  Indices genes;           ///< In the order of the input.

  /// The paper's estimate, or NaN without genes. It is uncalibrated: the truth can be 0.95 where
  /// this is 0.3, because genes that are merely variable are extreme on every factor.
  double uncalibrated_fdr = missing_value<>;
};

namespace detail {

/// The memory that sorting takes, in columns as long as the genes.
inline Index sorting_columns(Index arrays, int threads) {
  return RadixSorter::doubles_per_value * slots_in_use(arrays, threads);
}

/// Adds each column, sorted, to `sum`, along with a constant.
/// @param sorters One for each slot.
inline void add_sorted(tiles::Padded<double> scores, int threads, std::vector<RadixSorter>& sorters,
                       Vector<double>& sum) {
  const auto sort = [&](Index factor, Index slot) {
    // Far from zero doubles are evenly spaced, and sort twice as fast by their leading bits.
    auto column = scores.values.col(factor).head(scores.rows);
    column.array() += 3 * column.cwiseAbs().maxCoeff();
    sorters[slot].sort({column.data(), column.data() + scores.rows});
  };
  const auto add = [&](Index slot) {
    sum += Vector<double>::Map(sorters[slot].sorted().data(), scores.rows);
    return true;
  };
  parallel_in_order(scores.values.cols(), {threads}, {.work = sort, .finish = add});
}

/// The scores of the noise factors, sorted, averaged by rank and standardised.
inline Vector<double> noise_curve(const Matrix<double>& values, const Correlation& correlation,
                                  const Indices& noise, int threads) {
  Vector<double> curve = Vector<double>::Zero(values.rows());
  // A few factors at a time, since all their scores are as large as the data.
  const Index at_once = std::max(Index{5}, values.cols() / 15 * 5);
  std::vector<RadixSorter> sorters(slot_count(threads));
  for (const tiles::Rows part : tiles::split({0, std::ssize(noise)}, at_once)) {
    const auto first = noise.begin() + part.first;
    const Indices chosen(first, first + part.count);
    add_sorted(correlation.scores(values, chosen, threads), threads, sorters, curve);
  }
  curve.array() -= curve.mean();
  return curve.normalized() * std::sqrt(static_cast<double>(curve.size() - 1));
}

/// Selects from the first score on either side that lies 1 beyond the curve.
inline Selection select_extremes(const VectorView<double>& scores, const Vector<double>& curve) {
  RadixSorter sorter;
  sorter.sort(span_of(scores));
  Selection selection;
  for (Index rank = 0; rank < curve.size(); ++rank) {
    const double score = sorter.sorted()[rank];
    if (score < 0 && score - curve(rank) <= -1) selection.low = score;
    if (score > 0 && score - curve(rank) >= 1) selection.high = std::min(selection.high, score);
  }
  const auto is_beyond = [&](double x) { return x <= selection.low || x >= selection.high; };
  for (Index gene = 0; gene < scores.size(); ++gene) {
    if (is_beyond(scores(gene))) selection.genes.push_back(gene);
  }
  const auto expected = std::count_if(curve.begin(), curve.end(), is_beyond);
  if (!selection.genes.empty()) {
    selection.uncalibrated_fdr =
        static_cast<double>(expected) / static_cast<double>(selection.genes.size());
  }
  return selection;
}

}  // namespace detail
}  // namespace factome::cfa
