#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <factome/core/bytes.hpp>

namespace factome::io::detail {

/// The place of the first byte of a word that equals `byte`, or 8.
inline int find_byte(std::uint64_t word, char byte) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  word ^= ones * static_cast<unsigned char>(byte);
  return std::countr_zero((word - ones) & ~word & ones << 7) / 8;
}

/// Reads a number of up to eight characters, such as -12.3456, as one word and without a branch on
/// its length. Nine bytes must be readable. Returns its end, or null for any other text.
/// The digits and the power of ten are exact, so their quotient is correctly rounded.
inline const char* parse_short_decimal(const char* at, char separator, double& number) {
  static constexpr std::array<double, 16> scales{1,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7};
  const auto word = load<std::uint64_t>(at);
  const int length = find_byte(word, separator);
  const int negative = static_cast<int>(*at == '-');
  if (at[length] != separator || length <= negative + static_cast<int>(at[negative] == '.'))
    return nullptr;

  // The sign becomes a 0, the last character the highest byte, and the point leaves.
  std::uint64_t digits =
      (word ^ 0x3030303030303030 ^ static_cast<std::uint64_t>(negative * ('-' ^ '0')))
      << (64 - 8 * length);
  const int point = find_byte(digits, '.' ^ '0');
  const std::uint64_t fraction = point == 8 ? ~std::uint64_t{0} : ~std::uint64_t{0xFF} << 8 * point;
  digits = (digits & fraction) | (digits << 8 & ~fraction);
  if ((((digits + 0x7676767676767676) | digits) & 0x8080808080808080) != 0) return nullptr;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  const auto value = static_cast<std::uint32_t>(digits * 10'000 + (digits >> 32));
  number = value / scales[8 * negative + std::max(0, 7 - point)];
  return at + length;
}

}  // namespace factome::io::detail
