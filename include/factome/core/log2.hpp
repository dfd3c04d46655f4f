#pragma once
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <limits>
#include <numbers>
#include <span>

namespace factome {

[[nodiscard]] inline double log2_or_missing(double value) {
  return value > 0 ? std::log2(value) : missing_value<>;
}

namespace detail {

using LogTile = Eigen::Array<double, 16, 1>;

/// Of positive, normal numbers. With x = 2^e m and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
/// Without Eigen's care for all other numbers, it takes under half the time.
inline LogTile plain_log2(const LogTile& values) {
  constexpr auto least = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
  LogTile exponents;
  LogTile mantissas;
  for (Index lane = 0; lane < values.size(); ++lane) {
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(values(lane)) + (one - least);
    exponents(lane) = std::bit_cast<double>(bits >> 52 | std::bit_cast<std::uint64_t>(0x1p52));
    mantissas(lane) = std::bit_cast<double>((bits << 12 >> 12) + least);
  }
  const LogTile z = (mantissas - 1) / (mantissas + 1);
  const LogTile square = z * z;
  constexpr double scale = 2 * std::numbers::log2e;
  LogTile series = LogTile::Constant(scale / 19);
#pragma GCC unroll 9
  for (int power = 17; power > 0; power -= 2) series = series * square + scale / power;
  return exponents - (0x1p52 + 1023) + z * series;
}

/// One copy of the code, so that a value's logarithm does not depend on its address.
[[gnu::flatten, gnu::noinline]] inline void take_log2_of_tiles(std::span<double> values) {
  constexpr double least = std::numeric_limits<double>::min();
  for (; !values.empty(); values = values.subspan(LogTile::SizeAtCompileTime)) {
    const LogTile tile = LogTile::Map(values.data());
    LogTile::Map(values.data()) = plain_log2(tile);
    if (tile.minCoeff() >= least && tile.sum() < infinity) continue;
    for (Index lane = 0; lane < tile.size(); ++lane) {
      if (tile(lane) < least || !std::isfinite(tile(lane))) values[lane] = std::log2(tile(lane));
    }
  }
}

}  // namespace detail

/// Within a few roundings of `std::log2`.
inline void take_log2(std::span<double> values) {
  const std::size_t ragged = values.size() % detail::LogTile::SizeAtCompileTime;
  detail::take_log2_of_tiles(values.first(values.size() - ragged));
  detail::LogTile rest = detail::LogTile::Ones();
  std::copy_n(values.last(ragged).begin(), ragged, rest.data());
  detail::take_log2_of_tiles({rest.data(), detail::LogTile::SizeAtCompileTime});
  std::copy_n(rest.data(), ragged, values.last(ragged).begin());
}

}  // namespace factome
