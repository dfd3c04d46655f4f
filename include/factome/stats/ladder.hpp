#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/core/radix_sort.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace factome::stats {

/// Sorted values that tell where any other value ranks among them. A table of equal cells leads to
/// the neighbourhood, which for evenly spread values is ten times faster than a binary search.
class Ladder {
 public:
  /// NaN is left out.
  explicit Ladder(const VectorView<double>& values) : rungs_(sorted(values)) {
    size_ = std::ssize(rungs_);
    if (size_ > 1) {
      lowest_ = rungs_.front();
      last_cell_ = std::min(4 * static_cast<double>(size_), 2e9);
      cells_per_unit_ = last_cell_ / (rungs_.back() - lowest_);
    }
    first_in_cell_.resize(static_cast<std::size_t>(last_cell_) + 2);
    for (const double rung : rungs_) ++first_in_cell_[cell(rung) + 1];
    std::partial_sum(first_in_cell_.begin(), first_in_cell_.end(), first_in_cell_.begin());
    rungs_.resize(rungs_.size() + stride, missing_value<>);  // Stops every climb.
  }

  [[nodiscard]] Index size() const { return size_; }

  /// How many of the values are at most `value`; 0 for NaN.
  [[nodiscard]] Index at_most(double value) const {
    return climb(first_in_cell_[cell(value)], value);
  }

  /// The same for a batch. A step at a time for all values lets their look-ups overlap.
  void at_most(std::span<const double> values, std::span<std::uint32_t> counts) const {
    std::transform(values.begin(), values.end(), counts.begin(),
                   [&](double value) { return cell(value); });
    for (std::uint32_t& count : counts) {
      count = first_in_cell_[count];
      __builtin_prefetch(&rungs_[count]);
    }
    for (std::size_t k = 0; k < values.size(); ++k) counts[k] = climb(counts[k], values[k]);
  }

 private:
  static constexpr Index stride = 4;

  /// With room for a stride more.
  static std::vector<double> sorted(const VectorView<double>& values) {
    RadixSorter sorter;
    sorter.sort(observed_values(values));
    std::vector<double> rungs;
    rungs.reserve(sorter.sorted().size() + stride);
    rungs.assign(sorter.sorted().begin(), sorter.sorted().end());
    return rungs;
  }

  /// Never falls as `value` rises. NaN, as from an infinite or empty range, goes to cell 0.
  [[nodiscard]] std::int32_t cell(double value) const {
    const double place = (value - lowest_) * cells_per_unit_;
    const double floored = place > 0 ? place : 0;
    return static_cast<std::int32_t>(floored < last_cell_ ? floored : last_cell_);
  }

  /// From the first rung of the value's cell. One stride, without a branch, crosses nearly every
  /// cell.
  [[nodiscard]] std::uint32_t climb(std::uint32_t first, double value) const {
    const double* const rungs = rungs_.data() + first;
    if (rungs[stride - 1] <= value) [[unlikely]] {
      return std::upper_bound(rungs, rungs_.data() + first_in_cell_[cell(value) + 1], value) -
             rungs_.data();
    }
    for (Index step = 0; step < stride - 1; ++step) first += rungs[step] <= value ? 1 : 0;
    return first;
  }

  std::vector<double> rungs_;
  std::vector<std::uint32_t> first_in_cell_;
  Index size_ = 0;
  double lowest_ = 0;
  double last_cell_ = 0;
  double cells_per_unit_ = 0;
};

}  // namespace factome::stats
