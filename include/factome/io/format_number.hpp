#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <factome/core/bytes.hpp>
#include <factome/core/matrix.hpp>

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

/// A number up to 9999 as text, with the first digit in the lowest byte. Multiplications divide
/// both halves of the word at once.
inline std::uint32_t four_digits(std::uint32_t number) {
  const std::uint32_t hundreds = number * 10'486 >> 20;
  const std::uint32_t pairs = hundreds | (number - 100 * hundreds) << 16;
  const std::uint32_t tens = pairs * 103 >> 10 & 0x000F000F;
  return tens | (pairs - 10 * tens) << 8 | 0x30303030;
}

}  // namespace detail

/// Numbers in ten digits. Where one number's text ends depends on its last digit, so each step is
/// taken for a batch before the next; their work can then overlap, or fill a vector.
class Decimals {
 public:
  static constexpr Index capacity = 64;

  /// The first step: ten digits as a whole number, and their exponent.
  void round(Index place, double value) {
    const double size = std::abs(value);
    values_[place] = value;
    // The binary exponent times log10(2) falls short by one at most.
    int exponent =
        (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023) * 78'913 >> 18;
    exponents_[place] = unusual;
    scaled_[place] = 0;
    if (std::abs(exponent) > 280) return;
    exponent += static_cast<int>(size * powers_[309 - exponent] >= 9'999'999'999.5);
    scaled_[place] = size * powers_[309 - exponent];
    exponents_[place] = exponent;
  }

  /// The second step, for the first `count` places: the digits as text.
  void spell(Index count) {
    for (Index place = 0; place < count; ++place) {
      const double whole = scaled_[place] + 0x1p52 - 0x1p52;  // Rounded.
      const auto six = static_cast<std::int32_t>((whole + 0.5) * 1e-4);
      const auto two = static_cast<std::int32_t>((whole + 0.5) * 1e-8);
      char* const out = &text_[stride * place];
      store(out, detail::four_digits(two));
      store(out + 4, detail::four_digits(six - 10'000 * two));
      store(out + 8, detail::four_digits(static_cast<std::int32_t>(whole - 1e4 * six)));
      store(out + 12, std::uint32_t{0});  // A loop that leaves gaps is not vectorised.
    }
  }

  /// Returns the end of the text; NaN is written as NA.
  char* write(Index place, char* out) const {
    const int exponent = exponents_[place];
    if (exponent == unusual) return write_unusual(values_[place], out);
    const char* const digits = &text_[stride * place + 2];
    const std::uint64_t tail = load<std::uint64_t>(digits + 2) ^ 0x3030303030303030;
    const int count =
        10 - std::countl_zero(tail) / 8 - static_cast<int>(tail == 0 && digits[1] == '0');
    *out = '-';
    out += static_cast<int>(values_[place] < 0);
    if (exponent < 0 && exponent >= -4) {
      std::copy_n("0.000000", 8, out);
      std::memcpy(out + 1 - exponent, digits, 16);
      return out + 1 - exponent + count;
    }
    const bool plain = exponent >= 0 && exponent < 10;
    const int whole = plain ? exponent + 1 : 1;
    std::memcpy(out, digits, 16);
    std::memcpy(out + whole + 1, digits + whole, 16);
    out[whole] = '.';
    out += std::max(count, whole) + static_cast<int>(count > whole);
    if (plain) return out;
    out = std::copy_n(exponent < 0 ? "e-0" : "e+0", 3, out) -
          static_cast<int>(std::abs(exponent) >= 10);
    return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
  }

  /// All steps for one number.
  char* format(double value, char* out) {
    round(0, value);
    spell(1);
    return write(0, out);
  }

 private:
  static constexpr Index stride = 16;

  /// The exponent of zero, NaN and the extremes.
  static constexpr int unusual = 1000;

  static char* write_unusual(double value, char* out) {
    if (value == 0) return std::copy_n("0", 1, out);
    if (std::isnan(value)) return std::copy_n("NA", 2, out);
    return std::to_chars(out, out + number_room, value, std::chars_format::general, 10).ptr;
  }

  static const double* powers_of_ten() {
    static const detail::PowersOfTen table;
    return table.powers.data();
  }

  const double* powers_ = powers_of_ten();
  std::array<double, capacity> values_{};
  std::array<double, capacity> scaled_{};  ///< To ten digits before the point.
  std::array<int, capacity> exponents_{};
  std::array<char, stride*(capacity + 1)> text_{};  ///< For each, two zeros and the digits.
};

}  // namespace factome::io
