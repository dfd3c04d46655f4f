#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <factome/core/bytes.hpp>

// printf's %.10g without the cost of std::to_chars. It rounds a product, so a value within 1e-6 of
// a unit of the tenth digit from a tie may round the other way.

namespace factome::io {

/// What writing one number may touch.
inline constexpr std::size_t number_room = 32;

namespace detail {

struct PowersOfTen {
  std::array<double, 601> powers{};  ///< From 1e-300.

  PowersOfTen() {
    for (int exponent = -300; double& power : powers) power = std::pow(10.0, exponent++);
  }
};

/// Each 16-bit field, which holds up to 99, becomes two digits with the first in the lower byte.
inline std::uint64_t split_pairs(std::uint64_t pairs) {
  const std::uint64_t tens = pairs * 103 >> 10 & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8;
}

}  // namespace detail

/// A number in ten digits. Where one number's text ends depends on its last digit, so each step is
/// taken for many numbers before the next; their work can then overlap.
class Decimal {
 public:
  /// The first step: ten digits as a whole number, and their exponent.
  void round(double value) {
    static const detail::PowersOfTen tables;
    const double size = std::abs(value);
    value_ = value;
    // The binary exponent times log10(2) falls short by one at most.
    int exponent =
        (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023) * 78'913 >> 18;
    whole_ = 0;
    if (std::abs(exponent) > 280) return;
    exponent += static_cast<int>(size * tables.powers[309 - exponent] >= 9'999'999'999.5);
    // Adding 2^52 leaves the rounded whole number in the low bits.
    whole_ =
        std::bit_cast<std::uint64_t>(size * tables.powers[309 - exponent] + 0x1p52) << 12 >> 12;
    exponent_ = exponent;
  }

  /// The second step: the digits as text. Multiplications divide all fields of a word at once.
  void spell() {
    const std::uint64_t two = whole_ / 100'000'000;
    const std::uint64_t six = whole_ / 10'000;
    const std::uint64_t fours = (six - 10'000 * two) | (whole_ - 10'000 * six) << 32;
    const std::uint64_t hundreds = fours * 10'486 >> 20 & 0x0000007F0000007F;
    const std::uint64_t tail = detail::split_pairs(hundreds | (fours - 100 * hundreds) << 16);
    const std::uint64_t head = detail::split_pairs(two);
    store(digits_.data(), static_cast<std::uint16_t>(head | 0x3030));
    store(&digits_[2], tail | 0x3030303030303030);
    count_ = 10 - std::countl_zero(tail) / 8 - static_cast<int>((tail | head >> 8) == 0);
  }

  /// Returns the end of the text; NaN is written as NA.
  char* write(char* out) const {
    if (whole_ == 0) return write_unusual(out);
    *out = '-';
    out += static_cast<int>(value_ < 0);
    if (exponent_ < 0 && exponent_ >= -4) {
      std::copy_n("0.000000", 8, out);
      std::memcpy(out + 1 - exponent_, digits_.data(), 16);
      return out + 1 - exponent_ + count_;
    }
    const bool plain = exponent_ >= 0 && exponent_ < 10;
    const int whole = plain ? exponent_ + 1 : 1;
    std::memcpy(out, digits_.data(), 16);
    std::memcpy(out + whole + 1, &digits_[whole], 16);
    out[whole] = '.';
    out += std::max(count_, whole) + static_cast<int>(count_ > whole);
    if (plain) return out;
    out = std::copy_n(exponent_ < 0 ? "e-0" : "e+0", 3, out) -
          static_cast<int>(std::abs(exponent_) >= 10);
    return std::to_chars(out, out + 3, std::abs(exponent_)).ptr;
  }

 private:
  char* write_unusual(char* out) const {
    if (value_ == 0) return std::copy_n("0", 1, out);
    if (std::isnan(value_)) return std::copy_n("NA", 2, out);
    return std::to_chars(out, out + number_room, value_, std::chars_format::general, 10).ptr;
  }

  std::array<char, 32> digits_{};
  double value_ = 0;
  std::uint64_t whole_ = 0;  ///< 0 for zero, NaN and the extremes.
  int exponent_ = 0;
  int count_ = 0;  ///< Of digits without trailing zeros.
};

inline char* format_number(double value, char* out) {
  Decimal decimal;
  decimal.round(value);
  decimal.spell();
  return decimal.write(out);
}

}  // namespace factome::io
