#pragma once
#include <algorithm>
#include <array>
#include <concepts>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/median_network.hpp>
#include <factome/core/order.hpp>
#include <factome/farms/intensities.hpp>
#include <span>
#include <vector>

// A probe set is too small to fill a vector unit, so sets of one size share it, a lane each.

namespace factome::farms::detail {

using LaneList = std::vector<Lanes>;

/// The first row of each set, and last the number of rows.
inline Indices set_starts(const Check& check, const Indices& sizes, Index rows) {
  Indices starts{0};
  for (const Index size : sizes) {
    check.in_range("the size of a probe set", size, 1, rows);
    starts.push_back(starts.back() + size);
  }
  if (starts.back() != rows) {
    check.fail("the probe sets hold ", starts.back(), " probes, but there are ", rows,
               " rows; give one row for each probe, set by set");
  }
  return starts;
}

/// Up to `lane_count` sets of one size. Spare lanes repeat the last set.
class SetBlock {
 public:
  SetBlock(const Indices& starts, Index probes, Index arrays)
      : starts_(starts),
        probes_(probes),
        arrays_(arrays),
        values_(probes * arrays),
        over_probes_(probes),
        over_arrays_(arrays) {}

  void choose(std::span<const Index> sets) { sets_ = sets; }

  [[nodiscard]] Index probes() const { return probes_; }
  [[nodiscard]] Index arrays() const { return arrays_; }
  [[nodiscard]] Index lanes() const { return std::ssize(sets_); }
  [[nodiscard]] Index set(Index lane) const { return sets_[std::min(lane, lanes() - 1)]; }
  [[nodiscard]] Index first_row(Index lane) const { return starts_[set(lane)]; }

  /// The values of one array, probe by probe. They are the block's own copy.
  [[nodiscard]] Lanes* array(Index index) { return &values_[index * probes_]; }

  Lanes median_over_probes(const Lanes* values) { return over_probes_(values); }
  Lanes median_over_arrays(Index probe) { return over_arrays_(&values_[probe], probes_); }

  /// Copies these sets' entries of a vector with one for each probe.
  void gather(const double* column, Lanes* out) const {
    std::array<const double*, lane_count> firsts{};
    for (Index lane = 0; lane < lane_count; ++lane) firsts[lane] = column + first_row(lane);
    for (Index probe = 0, count = probes_; probe < count; ++probe) {
#pragma GCC unroll 8
      for (Index lane = 0; lane < lane_count; ++lane) out[probe](lane) = firsts[lane][probe];
    }
  }

  void gather(const MatrixView<double>& values) {
    for (Index index = 0; index < arrays_; ++index) {
      // Arrays lie too far apart for the processor to foresee the next.
      const double* ahead = values.col(std::min(index + 4, arrays_ - 1)).data();
      for (Index lane = 0; lane < lanes(); ++lane) {
        for (Index probe = 0; probe < probes_; probe += 8)  // A line of the cache.
          __builtin_prefetch(ahead + first_row(lane) + probe);
      }
      gather(values.col(index).data(), array(index));
    }
  }

  void scatter(const Lanes* values, double* column) const {
    for (Index lane = 0; lane < lanes(); ++lane) {
      for (Index probe = 0; probe < probes_; ++probe)
        column[first_row(lane) + probe] = values[probe](lane);
    }
  }

  /// Into a vector with one entry for each set.
  void store(const Lanes& values, double* column) const {
    for (Index lane = 0; lane < lanes(); ++lane) column[set(lane)] = values(lane);
  }

 private:
  const Indices& starts_;
  std::span<const Index> sets_;
  Index probes_;
  Index arrays_;
  LaneList values_;
  MedianNetwork over_probes_;
  MedianNetwork over_arrays_;
};

/// Calls `work` for blocks that cover all sets, each filled from `values`. False if cancelled.
inline bool for_each_block(const Check& check, const MatrixView<double>& values,
                           const Indices& sizes, const Execution& execution,
                           const std::function<void(SetBlock&)>& work) {
  check_shape(check, values);
  const Indices starts = set_starts(check, sizes, values.rows());
  const Indices order = ascending_order(sizes);
  std::vector<std::span<const Index>> shares;  // Each pays once for its buffers and networks.
  for (auto first = order.begin(); first != order.end(); first += std::ssize(shares.back())) {
    const auto limit = first + std::min(order.end() - first, Index{256});
    shares.emplace_back(
        first, std::find_if(first, limit, [&](Index set) { return sizes[set] != sizes[*first]; }));
  }
  return parallel_for(std::ssize(shares), execution, [&](Index share, Monitor&) {
    std::span<const Index> sets = shares[share];
    SetBlock block(starts, sizes[sets.front()], values.cols());
    for (; !sets.empty(); sets = sets.subspan(block.lanes())) {
      block.choose(sets.first(std::min<std::size_t>(lane_count, sets.size())));
      block.gather(values);
      Lanes total = Lanes::Zero();
      for (const Lanes& value : std::span(block.array(0), block.probes() * block.arrays()))
        total += value.abs();
      if (!(total.sum() < 1e100)) check_intensities(check, values, Sign::any, 1);
      work(block);
    }
  });
}

/// A summary of each set in each array by itself: sets x arrays.
template <std::invocable<SetBlock&, Lanes*> Statistic>
Matrix<double> summarise_arrays(const Check& check, const MatrixView<double>& values,
                                const Indices& sizes, const Execution& execution,
                                const Statistic& prototype) {
  Matrix<double> summaries(std::ssize(sizes), values.cols());
  for_each_block(check, values, sizes, execution, [&](SetBlock& block) {
    Statistic statistic = prototype;  // It may hold a buffer.
    for (Index array = 0; array < block.arrays(); ++array)
      block.store(statistic(block, block.array(array)), summaries.col(array).data());
  });
  return summaries;
}

}  // namespace factome::farms::detail
