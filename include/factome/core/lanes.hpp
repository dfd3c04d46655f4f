#pragma once
#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <numbers>

// Arrays that fill one vector register. Wider ones would push a loop's values out of the registers.

namespace factome {

inline constexpr int register_bytes = std::max(16, EIGEN_MAX_ALIGN_BYTES);
inline constexpr bool has_32_registers = register_bytes == 64;

template <std::floating_point Scalar>
using Pack = Eigen::Array<Scalar, register_bytes / sizeof(Scalar), 1>;

using Lanes = Pack<double>;
inline constexpr Index lane_count = Lanes::SizeAtCompileTime;

/// GCC would load a plain pack again for each use, until the loads set the pace of a loop.
/// With the narrowest registers it does not.
template <std::floating_point Scalar>
[[nodiscard]] Pack<Scalar> load_once(const Scalar* first) {
  if constexpr (register_bytes == 16) return Pack<Scalar>::Map(first);
  using Register [[gnu::vector_size(register_bytes), gnu::aligned(sizeof(Scalar))]] = Scalar;
  Pack<Scalar> pack;
  *reinterpret_cast<Register*>(pack.data()) = *reinterpret_cast<const volatile Register*>(first);
  return pack;
}

[[nodiscard]] constexpr Index round_up(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// exp(x) to a relative 1e-15, for x from -700 to 700. Without Eigen's division and its care for
/// the extremes, it takes under half the time.
template <int Size>
[[nodiscard, gnu::flatten]] Eigen::Array<double, Size, 1> bounded_exp(
    const Eigen::Array<double, Size, 1>& x) {
  using Values = Eigen::Array<double, Size, 1>;
  const Values count = (x * std::numbers::log2e).rint();
  Values powers = count + (0x1p52 + 1023);  // Its low bits are the exponent of 2^count.
  // The leading part of ln 2 has so few bits that its products are exact.
  constexpr double leading = 355.0 / 512;
  constexpr double rest = -2.121944400546905827679e-4;
  const Values r = x - count * leading - count * rest;
  const Values square = r * r;
  Values even = square * (1.0 / 479'001'600) + 1.0 / 3'628'800;
  Values odd = square * (1.0 / 39'916'800) + 1.0 / 362'880;
  even = (((even * square + 1.0 / 40'320) * square + 1.0 / 720) * square + 1.0 / 24) * square + 0.5;
  odd = (((odd * square + 1.0 / 5040) * square + 1.0 / 120) * square + 1.0 / 6) * square + 1;
  for (int lane = 0; lane < Size; ++lane)
    powers(lane) = std::bit_cast<double>(std::bit_cast<std::uint64_t>(powers(lane)) << 52);
  return (1 + (even * square + odd * r)) * powers;
}

/// The same to a relative 5e-6, for x from -80 to 80.
template <int Size>
[[nodiscard, gnu::flatten]] Eigen::Array<float, Size, 1> bounded_float_exp(
    const Eigen::Array<float, Size, 1>& x) {
  using Values = Eigen::Array<float, Size, 1>;
  constexpr float shift = 0x1.8p23F + 127;
  Values powers = x * std::numbers::log2e_v<float> + shift;  // Rounded, as the sum has no fraction.
  const Values r = x - (powers - shift) * std::numbers::ln2_v<float>;
  Values series = r * (1.0F / 720) + 1.0F / 120;
#pragma GCC unroll 5
  for (const float coefficient : {1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    series = series * r + coefficient;
  for (int lane = 0; lane < Size; ++lane)
    powers(lane) = std::bit_cast<float>(std::bit_cast<std::uint32_t>(powers(lane)) << 23);
  return series * powers;
}

}  // namespace factome
