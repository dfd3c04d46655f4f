#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/stats/ladder.hpp>
#include <span>
#include <utility>
#include <vector>

namespace factome::stats {

/// The share of false discoveries expected among `observed` ones, if `permutations` null data sets
/// gave `null` in all. One more is counted, as in a permutation p-value.
[[nodiscard]] inline double permutation_fdr(Index observed, Index null, Index permutations) {
  if (observed == 0) return 1;
  return std::min(1.0,
                  static_cast<double>(null + 1) / static_cast<double>(permutations * observed));
}

/// Turns large statistics into q-values by counting the null statistics that reach them. The null
/// comes in parts of any size, and is neither stored nor sorted.
class NullCounter {
 public:
  /// For each k, how many null statistics reached exactly k observed ones. Tallies can be added.
  using Tally = Eigen::Ref<Vector<double>>;

  explicit NullCounter(Vector<double> observed)
      : observed_(std::move(observed)), ladder_(observed_) {}

  [[nodiscard]] Index tally_size() const { return observed_.size() + 1; }

  /// NaN reaches nothing.
  void count(const VectorView<double>& null, Tally tally) const {
    for_each_rank(null, [&](std::uint32_t rank) { tally(rank) += 1; });
  }

  /// NaN where the statistic is NaN.
  /// @param null_sets How many null statistics were counted for each feature.
  [[nodiscard]] Vector<double> q_values(const VectorView<double>& tally, Index null_sets) const {
    Vector<double> by_rank(ladder_.size() + 1);
    auto beyond = static_cast<Index>(tally.sum());
    by_rank(0) = 1;
    for (Index rank = 1; rank <= ladder_.size(); ++rank) {
      beyond -= static_cast<Index>(tally(rank - 1));
      by_rank(rank) = std::min(by_rank(rank - 1),
                               permutation_fdr(ladder_.size() - rank + 1, beyond, null_sets));
    }
    by_rank(0) = missing_value<>;
    Vector<double> q(observed_.size());
    double* next = q.data();
    for_each_rank(observed_, [&](std::uint32_t rank) { *next++ = by_rank(rank); });
    return q;
  }

 private:
  template <std::invocable<std::uint32_t> Visit>
  void for_each_rank(const VectorView<double>& values, const Visit& visit) const {
    std::array<std::uint32_t, 512> room{};
    for (auto rest = span_of(values); !rest.empty();) {
      const auto ranks = std::span(room).first(std::min(room.size(), rest.size()));
      ladder_.at_most(rest.first(ranks.size()), ranks);
      for (const std::uint32_t rank : ranks) visit(rank);
      rest = rest.subspan(ranks.size());
    }
  }

  Vector<double> observed_;
  Ladder ladder_;
};

/// q-values of large statistics, against those of all features in permuted data.
/// NaN where the statistic is NaN or there are no permutations.
/// @param null Features x permutations.
[[nodiscard]] inline Vector<double> permutation_q_values(const VectorView<double>& observed,
                                                         const Matrix<double>& null) {
  if (null.cols() == 0) return Vector<double>::Constant(observed.size(), missing_value<>);
  const NullCounter counter(observed);
  Vector<double> tally = Vector<double>::Zero(counter.tally_size());
  counter.count(Vector<double>::Map(null.data(), null.size()), tally);
  return counter.q_values(tally, null.cols());
}

/// The q-values of Benjamini and Hochberg (1995). A p-value of NaN is no test, and stays NaN.
[[nodiscard]] inline Vector<double> benjamini_hochberg(const VectorView<double>& p) {
  std::vector<double> tested = observed_values(p);
  RadixSorter sorter;
  sorter.sort(tested);
  double least = 1;
  for (std::size_t rank = tested.size(); rank > 0; --rank) {
    const double inflation = static_cast<double>(tested.size()) / static_cast<double>(rank);
    least = std::min(least, inflation * sorter.sorted()[rank - 1]);
    tested[sorter.order()[rank - 1]] = least;
  }
  Vector<double> q = p;
  for (auto next = tested.begin(); double& value : q) value = std::isnan(value) ? value : *next++;
  return q;
}

}  // namespace factome::stats
