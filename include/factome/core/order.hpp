#pragma once
#include <algorithm>
#include <cmath>
#include <concepts>
#include <factome/core/matrix.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace factome {

/// The indices 0 to count - 1, sorted by `precedes(a, b)`; ties keep their order.
template <std::predicate<Index, Index> Precedes>
[[nodiscard]] Indices sorted_indices(Index count, const Precedes& precedes) {
  Indices order = all_indices(count);
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return a < b ? !precedes(b, a) : precedes(a, b); });
  return order;
}

template <class Values>
concept Sortable = requires(const Values& values) {
  { values[std::ssize(values)] } -> std::totally_ordered;
};

/// The indices that put `values` in ascending order; ties keep their order.
template <Sortable Values>
[[nodiscard]] Indices ascending_order(const Values& values) {
  // Sorting copies is twice as fast as sorting indices that point to them.
  using Entry = std::pair<std::remove_cvref_t<decltype(values[0])>, Index>;
  std::vector<Entry> entries(values.size());
  for (Index index = 0; index < std::ssize(values); ++index)
    entries[index] = {values[index], index};
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.first < b.first; });
  Indices order(entries.size());
  std::transform(entries.begin(), entries.end(), order.begin(),
                 [](const Entry& entry) { return entry.second; });
  return order;
}

/// The places of the values from largest to smallest; NaN comes last.
[[nodiscard]] inline Indices descending_order(const VectorView<double>& values) {
  std::vector<double> keys(values.size());
  for (Index index = 0; index < values.size(); ++index)
    keys[index] = std::isnan(values(index)) ? infinity : -values(index);
  return ascending_order(keys);
}

}  // namespace factome
