#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/core/radix_sort.hpp>
#include <numeric>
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
      last_cell_ = 4 * static_cast<double>(size_);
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
    const Index home = cell(value);
    const Index first = first_in_cell_[home];
    // One stride, without a branch, crosses nearly every cell.
    Index passed = 0;
    for (Index step = 0; step < stride; ++step) passed += rungs_[first + step] <= value ? 1 : 0;
    if (passed == stride) [[unlikely]] {
      const auto rungs = rungs_.begin();
      return std::upper_bound(rungs + first, rungs + first_in_cell_[home + 1], value) - rungs;
    }
    return first + passed;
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
  [[nodiscard]] Index cell(double value) const {
    const double place = (value - lowest_) * cells_per_unit_;
    return static_cast<Index>(std::min(last_cell_, std::max(0.0, place)));
  }

  std::vector<double> rungs_;
  std::vector<std::uint32_t> first_in_cell_;
  Index size_ = 0;
  double lowest_ = 0;
  double last_cell_ = 0;
  double cells_per_unit_ = 0;
};

}  // namespace factome::stats
