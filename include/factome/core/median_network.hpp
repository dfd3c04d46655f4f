#pragma once
#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <factome/core/load_ahead.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <utility>
#include <vector>

namespace factome {
namespace detail {

struct Exchange {
  std::uint32_t low;
  std::uint32_t high;
};

/// Batcher's odd-even merge sort of `count` values whose runs of length `run` are sorted already.
template <std::invocable<Exchange> Visit>
constexpr void merge_exchanges(std::uint32_t count, std::uint32_t run, const Visit& visit) {
  for (; run < count; run *= 2) {
    for (std::uint32_t gap = run; gap >= 1; gap /= 2) {
      for (std::uint32_t low = gap % run; low + gap < count; ++low) {
        const bool starts_pair = (low - gap % run) / gap % 2 == 0;
        if (starts_pair && low / (2 * run) == (low + gap) / (2 * run)) visit({low, low + gap});
      }
    }
  }
}

template <std::uint32_t Count>
inline constexpr auto sorting_network = [] {
  static_assert(Count == 8 || Count == 16);
  std::array<Exchange, Count == 8 ? 19 : 63> exchanges{};
  std::size_t next = 0;
  merge_exchanges(Count, 1, [&](Exchange exchange) { exchanges.at(next++) = exchange; });
  return exchanges;
}();

inline void exchange(Lanes& low, Lanes& high) {
  const Lanes least = low.min(high);
  high = low.max(high);
  low = least;
}

/// Sorts up to `Count` values within the registers.
template <std::uint32_t Count, std::size_t... Step>
[[gnu::flatten]] void sort_run(const Lanes* first, Index stride, Index count, Lanes* sorted,
                               std::index_sequence<Step...> /*steps*/) {
  std::array<Lanes, Count> run;
#pragma GCC unroll 16
  for (Index item = 0; item < Index{Count}; ++item) {
    // A conditional expression would make a temporary, which GCC copies by halves, and stalls on.
    if (item < count) {
      run[item] = first[item * stride];
    } else {
      run[item].setConstant(infinity);
    }
  }
  (exchange(run[sorting_network<Count>[Step].low], run[sorting_network<Count>[Step].high]), ...);
#pragma GCC unroll 16
  for (Index item = 0; item < Index{Count}; ++item) sorted[item] = run[item];
}

}  // namespace detail

/// Medians of a fixed number of values, one in each vector lane. A sorting network has no branches,
/// so it beats selection even for thousands of values.
class MedianNetwork {
 public:
  explicit MedianNetwork(Index count) : count_(count), sorted_(round_up(count, run_length)) {
    std::vector<detail::Exchange> all;
    detail::merge_exchanges(count, run_length,
                            [&](detail::Exchange exchange) { all.push_back(exchange); });
    // Only exchanges that can reach the middle are kept.
    std::vector<bool> needed(count);
    needed[count / 2] = needed[(count - 1) / 2] = true;
    for (auto exchange = all.rbegin(); exchange != all.rend(); ++exchange) {
      if (!needed[exchange->low] && !needed[exchange->high]) continue;
      needed[exchange->low] = needed[exchange->high] = true;
      merges_.push_back(*exchange);
    }
    std::reverse(merges_.begin(), merges_.end());
  }

  /// Of first[0], first[stride], ...; no value may be NaN.
  Lanes operator()(const Lanes* first, Index stride = 1) {
    Lanes* const sorted = sorted_.data();
    for (Index done = 0; done < count_; done += run_length) {
      const Index rest = count_ - done;
      if (rest > 8) {
        detail::sort_run<16>(first + done * stride, stride, rest, sorted + done,
                             std::make_index_sequence<63>());
      } else {
        detail::sort_run<8>(first + done * stride, stride, rest, sorted + done,
                            std::make_index_sequence<19>());
      }
    }
    visit_loading_ahead(merges_, [sorted](detail::Exchange pair) {
      detail::exchange(sorted[pair.low], sorted[pair.high]);
    });
    return (sorted[count_ / 2] + sorted[(count_ - 1) / 2]) / 2;
  }

 private:
  static constexpr Index run_length = 16;

  Index count_;
  std::vector<Lanes> sorted_;
  std::vector<detail::Exchange> merges_;
};

}  // namespace factome
