#pragma once
#include <cmath>
#include <numbers>

namespace factome {

inline constexpr double sqrt_two_pi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

/// P(Z > x) for a standard normal Z.
[[nodiscard]] inline double normal_tail(double x) { return std::erfc(x / std::numbers::sqrt2) / 2; }

/// P(low < Z < high), to a relative 1e-10 even far out in a tail.
[[nodiscard]] inline double normal_between(double low, double high) {
  if (low > 0) return normal_tail(low) - normal_tail(high);
  if (high < 0) return normal_tail(-high) - normal_tail(-low);
  constexpr double negligible = 6.5;
  return 1 - (high < negligible ? normal_tail(high) : 0) -
         (-low < negligible ? normal_tail(-low) : 0);
}

}  // namespace factome
