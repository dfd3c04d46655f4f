#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/radix_sort.hpp>
#include <numeric>
#include <vector>

namespace factome::stats {

/// Sorted values that tell where any other value ranks among them. A table of equal cells leads to
/// the neighbourhood, which for evenly spread values is ten times faster than a binary search.
class Ladder {
 public:
  /// NaN is left out.
  explicit Ladder(const VectorView<double>& values) : rungs_(values.begin(), values.end()) {
    std::erase_if(rungs_, [](double value) { return std::isnan(value); });
    RadixSorter sorter;
    sorter.sort(rungs_);
    std::copy(sorter.sorted().begin(), sorter.sorted().end(), rungs_.begin());
    size_ = std::ssize(rungs_);
    if (size_ > 1) {
      lowest_ = rungs_.front();
      last_cell_ = 4 * static_cast<double>(size_);
      cells_per_unit_ = last_cell_ / (rungs_.back() - lowest_);
    }
    first_in_cell_.resize(static_cast<std::size_t>(last_cell_) + 2);
    for (const double rung : rungs_) ++first_in_cell_[cell(rung) + 1];
    std::partial_sum(first_in_cell_.begin(), first_in_cell_.end(), first_in_cell_.begin());
    rungs_.push_back(missing_value<>);  // Stops every climb.
  }

  [[nodiscard]] Index size() const { return size_; }

  /// How many of the values are at most `value`; 0 for NaN.
  [[nodiscard]] Index at_most(double value) const {
    const Index home = cell(value);
    Index rank = first_in_cell_[home];
    // Three steps without a branch cross nearly every cell.
    for (int step = 0; step < 3; ++step) rank += static_cast<Index>(rungs_[rank] <= value);
    if (rungs_[rank] <= value) [[unlikely]] {
      const auto first = rungs_.begin();
      return std::upper_bound(first + rank, first + first_in_cell_[home + 1], value) - first;
    }
    return rank;
  }

 private:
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
