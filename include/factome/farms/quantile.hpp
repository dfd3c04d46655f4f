#pragma once
#include <algorithm>
#include <bit>
#include <cstdint>
#include <factome/core/bands.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/in_order.hpp>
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

/// So many probes are ranked band by band; fewer stay in the cache as they are.
inline constexpr std::size_t banded_probes = 750'000;

/// Stands in for a value while the target is learnt. With bands, the halves belong to two lists:
/// a probe's note gives its place among the bands, and the note at that place its rank.
struct RankNote {
  std::uint32_t doubled_rank = 0;  ///< Twice the mean rank of a tie, counting from 0.
  std::uint32_t place = 0;

  static RankNote in(double value) { return std::bit_cast<RankNote>(value); }
  [[nodiscard]] double packed() const { return std::bit_cast<double>(*this); }
};

class Ranker {
 public:
  static constexpr Index doubles_per_value = RadixSorter::doubles_per_value + 1;  ///< Its memory.

  /// Replaces the values by notes, and returns them sorted.
  std::span<double> rank(std::span<double> values) {
    if (values.size() < banded_probes) return sorted_ = note_ranks(values, 0, values);
    bands_.split(values);
    for (std::size_t band = 0; band < bands_.size(); ++band) {
      const std::span<double> part = bands_.values(band);
      const std::uint32_t start = bands_.start(band);
      std::copy_n(note_ranks(part, start, values.subspan(start)).begin(), part.size(),
                  part.begin());
      for (std::size_t probe = start; probe < start + part.size(); ++probe)
        values[probe] =
            RankNote{RankNote::in(values[probe]).doubled_rank, bands_.places()[probe]}.packed();
    }
    return sorted_ = bands_.values();
  }

  [[nodiscard]] std::span<double> sorted() const { return sorted_; }

 private:
  /// @param below How many other values rank below these.
  std::span<double> note_ranks(std::span<const double> values, std::uint32_t below,
                               std::span<double> notes) {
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
      notes[order[rank]] = RankNote{2 * below + firsts_[rank] + last}.packed();
      last -= static_cast<std::uint32_t>(firsts_[rank] == rank) * (last - rank + 1);
    }
    return sorted;
  }

  Bands bands_;
  RadixSorter sorter_;
  std::vector<std::uint32_t> firsts_;  ///< For each rank, the first of its tie.
  std::span<double> sorted_;
};

/// Replaces values by notes of their ranks, and returns the mean of the sorted arrays; nothing if
/// cancelled.
inline Vector<double> rank_arrays(Intensities values, Sign sign, const Execution& execution,
                                  const SortedCorrection& correct = {}) {
  const Check check{"farms::normalise_quantiles"};
  check_shape(check, values);
  Vector<double> total = Vector<double>::Zero(values.rows());
  std::vector<Ranker> rankers(slot_count(execution.threads));
  const auto rank = [&](Index array, Index slot) {
    check_array(check, values, array, sign);
    const std::span<double> sorted = rankers[slot].rank(column_of(values, array));
    if (correct) correct(sorted, array);
  };
  const auto add = [&](Index slot) {
    total += Vector<double>::Map(rankers[slot].sorted().data(), total.size());
    return true;
  };
  if (!parallel_in_order(values.cols(), execution, {.work = rank, .finish = add})) return {};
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
  const auto value_of = [&](double note) { return table[RankNote::in(note).doubled_rank]; };
  parallel_for(ranks.cols(), execution, [&](Index array, Monitor&) {
    const std::span<double> notes = column_of(ranks, array);
    if (notes.size() < banded_probes) {
      for (double& note : notes) note = value_of(note);
    } else {
      const Vector<double> banded = ranks.col(array).unaryExpr(value_of);
      for (double& note : notes) note = banded(RankNote::in(note).place);
    }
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
