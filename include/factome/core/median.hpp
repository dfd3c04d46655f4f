#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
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

/// The median of the values that are not NaN; NaN if there are none.
[[nodiscard]] inline double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? missing_value<> : median_in_place<double>(values);
}

}  // namespace factome
