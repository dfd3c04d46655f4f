#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/farms/intensities.hpp>
#include <functional>
#include <span>
#include <vector>

// Quantile normalisation sorts each array once, and notes the ranks where the values stood.

namespace factome::farms {
namespace detail {

/// A correction that keeps the order of an array, applied to its sorted values.
using SortedCorrection = std::function<void(std::span<double> sorted, Index array)>;

class Ranker {
 public:
  /// Replaces each value by twice its mean rank, counting from 0, and returns them sorted.
  std::span<double> rank(std::span<double> values) {
    sorter_.sort(values);
    const std::span<double> sorted = sorter_.sorted();
    const auto order = sorter_.order();
    const auto count = static_cast<std::uint32_t>(values.size());
    // Ties are common and come at random, so these loops have no branches.
    firsts_.resize(count);
    for (std::uint32_t rank = 1, first = 0; rank < count; ++rank) {
      firsts_[rank] = first =
          std::max(first, rank * static_cast<std::uint32_t>(sorted[rank] > sorted[rank - 1]));
    }
    for (std::uint32_t rank = count, last = count - 1; rank-- > 0;) {
      values[order[rank]] = firsts_[rank] + last;
      last -= static_cast<std::uint32_t>(firsts_[rank] == rank) * (last - rank + 1);
    }
    return sorted;
  }

  [[nodiscard]] std::span<double> sorted() { return sorter_.sorted(); }

 private:
  RadixSorter sorter_;
  std::vector<std::uint32_t> firsts_;  ///< For each rank, the first of its tie.
};

/// Replaces values by doubled ranks, and returns the mean of the sorted arrays; nothing if
/// cancelled.
inline Vector<double> rank_arrays(Intensities values, Sign sign, const Execution& execution,
                                  const SortedCorrection& correct = {}) {
  const Check check{"farms::normalise_quantiles"};
  check_shape(check, values);
  Vector<double> total = Vector<double>::Zero(values.rows());
  std::vector<Ranker> rankers(thread_count(execution));
  const auto rank = [&](Index array, Index slot) {
    check_array(check, values, array, sign);
    const std::span<double> sorted = rankers[slot].rank(column_of(values, array));
    if (correct) correct(sorted, array);
  };
  const auto add = [&](Index slot) {
    total += Vector<double>::Map(rankers[slot].sorted().data(), total.size());
    return true;
  };
  if (!parallel_in_order(values.cols(), execution, rank, add)) return {};
  return total / static_cast<double>(values.cols());
}

/// The normalised value of each doubled rank. A half rank lies midway between its neighbours.
inline std::vector<double> rank_values(const Vector<double>& target) {
  std::vector<double> table(2 * target.size() - 1);
  for (Index rank = 0; rank < std::ssize(table); ++rank)
    table[rank] = (target(rank / 2) + target((rank + 1) / 2)) / 2;
  return table;
}

inline void look_up_ranks(Intensities ranks, const std::vector<double>& table,
                          const Execution& execution) {
  parallel_for(ranks.cols(), execution, [&](Index array, Monitor&) {
    for (double& value : column_of(ranks, array)) value = table[static_cast<Index>(value)];
  });
}

}  // namespace detail

/// Gives every array one distribution (Bolstad et al. 2003), and returns that target: the mean of
/// the sorted arrays. Tied values stay tied, as in preprocessCore.
inline Vector<double> normalise_quantiles(const Intensities& values,
                                          const Execution& execution = {}) {
  Vector<double> target = detail::rank_arrays(values, detail::Sign::any, execution);
  if (target.size() > 0) detail::look_up_ranks(values, detail::rank_values(target), execution);
  return target;
}

}  // namespace factome::farms
