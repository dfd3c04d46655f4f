#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <factome/core/bytes.hpp>
#include <factome/core/philox.hpp>

// printf's %.10gwithout the cost of std::to_chars. It rounds a product, so a value
// within 1e-6 of a unit of the tenth digit from a tie may round the other way.

namespace factome::io {

/// What `format_number` may touch.
inline constexpr std::size_t number_room = 32;

namespace detail {

inline constexpr int widest_exponent = 280;

struct DecimalTables {
  std::array<double, 601> powers{};           ///< Of ten, from -300.
  std::array<std::uint32_t, 10'000> fours{};  ///< Digits, one a byte, the first in the lowest.

  DecimalTables() {
    for (int exponent = -300; double& power : powers) power = std::pow(10.0, exponent++);
    for (std::uint32_t number = 0; number < fours.size(); ++number) {
      fours[number] =
          number / 1000 | (number / 100 % 10) << 8 | (number / 10 % 10) << 16 | (number % 10) << 24;
    }
  }

  [[nodiscard]] WideWord ten_digits(std::uint64_t number) const {
    const std::uint64_t two = number / 100'000'000;
    const std::uint64_t six = number / 10'000;
    const std::uint64_t eight =
        fours[six - 10'000 * two] | std::uint64_t{fours[number - 10'000 * six]} << 32;
    return WideWord{eight} << 16 | fours[two] >> 16;
  }
};

inline void store_digits(char* out, WideWord digits) {
  constexpr std::uint64_t zeros = 0x3030303030303030;
  store(out, static_cast<std::uint64_t>(digits) | zeros);
  store(out + 8, static_cast<std::uint64_t>(digits >> 64) | zeros);
}

/// How many are left without trailing zeros.
inline int significant(WideWord digits) {
  const int last_eight = std::countl_zero(static_cast<std::uint64_t>(digits >> 16)) / 8;
  return 10 - last_eight - static_cast<int>(digits < 0x100);
}

}  // namespace detail

/// Writes ten significant digits at most, or NA for NaN, and returns their end.
inline char* format_number(double value, char* out) {
  if (value == 0) return std::copy_n("0", 1, out);
  if (std::isnan(value)) return std::copy_n("NA", 2, out);
  const double size = std::abs(value);
  // The binary exponent times log10(2) falls short by one at most.
  int exponent = (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023) * 78'913 >> 18;
  if (std::abs(exponent) > detail::widest_exponent)
    return std::to_chars(out, out + number_room, value, std::chars_format::general, 10).ptr;
  static const detail::DecimalTables tables;
  const double* const power = &tables.powers[300];
  exponent += static_cast<int>(size * power[9 - exponent] >= 9'999'999'999.5);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): positive and far below 2^52; llrint is a call.
  const WideWord digits =
      tables.ten_digits(static_cast<std::int64_t>(size * power[9 - exponent] + 0.5));
  const int count = detail::significant(digits);
  *out = '-';
  out += static_cast<int>(value < 0);

  if (exponent < 0 && exponent >= -4) {
    std::copy_n("0.000000", 8, out);
    detail::store_digits(out + 1 - exponent, digits);
    return out + 1 - exponent + count;
  }
  const bool plain = exponent >= 0 && exponent < 10;
  const int whole = plain ? exponent + 1 : 1;
  detail::store_digits(out, digits);
  detail::store_digits(out + whole + 1, digits >> 8 * whole);
  out[whole] = '.';
  out += count > whole ? count + 1 : whole;
  if (plain) return out;
  out = std::copy_n(exponent < 0 ? "e-0" : "e+0", 3, out) -
        static_cast<int>(std::abs(exponent) >= 10);
  return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
}

}  // namespace factome::io
