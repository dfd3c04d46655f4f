#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <numbers>
#include <span>

namespace factome {

[[nodiscard]] inline double log2_or_missing(double value) {
  return value > 0 ? std::log2(value) : missing_value<>;
}

/// In whole vectors, so that a value's logarithm does not depend on its address.
[[gnu::flatten]] inline void take_log2(std::span<double> values) {
  using Tile = Eigen::Array<double, 64, 1>;
  constexpr std::size_t size = Tile::SizeAtCompileTime;
  const auto convert = [](double* first) {
    Tile::Map(first) = Tile::Map(first).log() * std::numbers::log2e;
  };
  for (; values.size() >= size; values = values.subspan(size)) convert(values.data());
  Tile rest = Tile::Ones();
  std::copy(values.begin(), values.end(), rest.data());
  convert(rest.data());
  std::copy_n(rest.data(), values.size(), values.begin());
}

}  // namespace factome
