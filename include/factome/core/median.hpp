#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <numeric>
#include <span>
#include <vector>

namespace factome {

/// The median of values that are not NaN, of which there is one at least. Reorders them.
template <std::floating_point Scalar>
[[nodiscard]] Scalar median_in_place(std::span<Scalar> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

/// Interpolated at (count - 1) * probability, as R does by default.
[[nodiscard]] inline double quantile_of_sorted(std::span<const double> sorted, double probability) {
  const double place = static_cast<double>(sorted.size() - 1) * probability;
  const auto below = static_cast<std::size_t>(place);
  const double next = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (place - static_cast<double>(below)) * (next - sorted[below]);
}

/// The same for values in any order, which it changes.
[[nodiscard]] inline double quantile_in_place(std::span<double> values, double probability) {
  const double place = static_cast<double>(values.size() - 1) * probability;
  const auto below = values.begin() + static_cast<Index>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 != values.end())
    std::iter_swap(below + 1, std::min_element(below + 1, values.end()));
  return quantile_of_sorted(values, probability);
}

/// Moves the `count` least values to the front. A cut from a sample first rules out most others.
inline void gather_least(std::span<double> values, Index count) {
  constexpr Index step = 16;
  std::vector<double> sample;
  for (Index place = 0; place < std::ssize(values); place += step) sample.push_back(values[place]);
  const double cut = quantile_in_place(
      sample, 2 * static_cast<double>(count) / static_cast<double>(values.size()));
  const auto rest =
      std::partition(values.begin(), values.end(), [&](double value) { return value <= cut; });
  std::nth_element(values.begin(), values.begin() + count,
                   rest - values.begin() >= count ? rest : values.end());
}

/// Unlike Eigen's, this sum does not depend on the address of the values.
[[nodiscard]] inline double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The values that are not NaN.
[[nodiscard]] inline std::vector<double> observed_values(const VectorView<double>& values) {
  std::vector<double> observed(values.begin(), values.end());
  std::erase_if(observed, [](double value) { return std::isnan(value); });
  return observed;
}

/// The median of the values that are not NaN; NaN if there are none.
[[nodiscard]] inline double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? missing_value<> : median_in_place<double>(values);
}

}  // namespace factome
