#pragma once
#include <algorithm>
#include <bit>
#include <cstdint>
#include <factome/core/load_ahead.hpp>
#include <factome/core/matrix.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace factome {

namespace detail {

/// Ordered as the doubles are.
inline std::uint64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value + 0);  // Adding 0 turns -0 into 0.
  return bits ^ ((0 - (bits >> 63)) | std::uint64_t{1} << 63);
}

/// Keys of so many bits that span the range of the values, and never fall as those rise.
inline void leading_bits(std::span<const double> values, int bits,
                         std::vector<std::uint32_t>& keys) {
  const auto all = Vector<double>::Map(values.data(), std::ssize(values));
  const std::uint64_t least = ordered_bits(all.minCoeff());
  const auto range_bits = static_cast<int>(std::bit_width(ordered_bits(all.maxCoeff()) - least));
  const int shift = std::max(0, range_bits - bits);
  keys.resize(values.size());
  std::transform(values.begin(), values.end(), keys.begin(), [&](double value) {
    return static_cast<std::uint32_t>((ordered_bits(value) - least) >> shift);
  });
}

}  // namespace detail

/// Sorts doubles in linear time, and keeps its buffers from one call to the next. Two counting
/// passes on the leading bits leave so little disorder that insertion finishes the job.
class RadixSorter {
 public:
  static constexpr Index doubles_per_value = 3;  ///< Its memory.

  /// @param values Fewer than 2^32, and no NaN.
  void sort(std::span<const double> values) {
    const std::size_t count = values.size();
    sorted_.resize(count);
    order_.resize(count);
    if (count == 0) return;
    order_by_leading_bits(values);
    if (!insert_stragglers(values)) sort_by_comparison(values);
  }

  /// Ascending. The caller may change them.
  [[nodiscard]] std::span<double> sorted() { return sorted_; }

  /// The place of each sorted value in the input; ties keep their order.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

 private:
  void order_by_leading_bits(std::span<const double> values) {
    const int digit_bits = std::min(13, static_cast<int>(std::bit_width(values.size()) + 7) / 2);
    const std::uint32_t mask = (1U << digit_bits) - 1;
    detail::leading_bits(values, 2 * digit_bits, keys_);
    by_low_digit_.resize(values.size());
    std::vector<std::uint32_t> low(mask + 1);
    std::vector<std::uint32_t> high(mask + 1);
    visit_loading_ahead(keys_, [&](std::uint32_t key) {
      ++low[key & mask];
      ++high[key >> digit_bits];
    });
    std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
    std::exclusive_scan(high.begin(), high.end(), high.begin(), 0U);
    std::uint64_t place = 0;
    visit_loading_ahead(keys_, [&](std::uint32_t key) {
      by_low_digit_[low[key & mask]++] = std::uint64_t{key >> digit_bits} << 32 | place++;
    });
    visit_loading_ahead(by_low_digit_, [&](std::uint64_t entry) {
      order_[high[entry >> 32]++] = static_cast<std::uint32_t>(entry);
    });
  }

  /// Gives up if the values crowd into a small part of their range.
  bool insert_stragglers(std::span<const double> values) {
    for (std::size_t rank = 0; rank < values.size(); ++rank) sorted_[rank] = values[order_[rank]];
    std::size_t moves = 0;
    for (std::size_t rank = 1; rank < values.size(); ++rank) {
      const double value = sorted_[rank];
      if (value >= sorted_[rank - 1]) [[likely]]
        continue;
      const std::uint32_t place = order_[rank];
      std::size_t hole = rank;
      for (; hole > 0 && sorted_[hole - 1] > value; --hole) {
        sorted_[hole] = sorted_[hole - 1];
        order_[hole] = order_[hole - 1];
      }
      sorted_[hole] = value;
      order_[hole] = place;
      moves += rank - hole;
      if (moves > 32 * values.size()) return false;
    }
    return true;
  }

  void sort_by_comparison(std::span<const double> values) {
    std::sort(order_.begin(), order_.end(), [&](std::uint32_t a, std::uint32_t b) {
      return values[a] != values[b] ? values[a] < values[b] : a < b;
    });
    insert_stragglers(values);
  }

  std::vector<double> sorted_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint64_t> by_low_digit_;  ///< The high digit, and the place in the input.
};

}  // namespace factome
