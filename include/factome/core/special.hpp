#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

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

/// P(B > x) for B from Beta(a, b).
[[nodiscard]] inline double beta_tail(double x, double a, double b) {
  return Eigen::numext::betainc(b, a, 1 - std::clamp(x, 0.0, 1.0));
}

/// P(X > x) for chi-squared X.
[[nodiscard]] inline double chi_squared_tail(double x, double df) {
  return std::isnan(x) ? x : Eigen::numext::igammac(df / 2, std::max(x, 0.0) / 2);
}

/// P(F > f) for Fisher's F.
[[nodiscard]] inline double f_tail(double f, double df1, double df2) {
  if (std::isnan(f)) return f;
  // Near 1 the argument of the beta function would lose the digits of a small f.
  const double ratio = std::max(f, 0.0) * df1 / df2;
  return f < 1 ? 1 - Eigen::numext::betainc(df1 / 2, df2 / 2, ratio / (1 + ratio))
               : Eigen::numext::betainc(df2 / 2, df1 / 2, 1 / (1 + ratio));
}

[[nodiscard]] inline double digamma(double x) { return Eigen::numext::digamma(x); }
[[nodiscard]] inline double trigamma(double x) { return Eigen::numext::zeta(2.0, x); }

/// The x > 0 whose trigamma is `value`.
[[nodiscard]] inline double inverse_trigamma(double value) {
  // Newton's method on 1 / trigamma, which is convex and nearly straight (Smyth 2004).
  double x = 0.5 + 1 / value;
  for (int iteration = 0; iteration < 100; ++iteration) {
    const double at_x = trigamma(x);
    const double step = at_x * (1 - at_x / value) / (2 * Eigen::numext::zeta(3.0, x));
    x -= step;
    if (std::abs(step) < 1e-12 * x) break;
  }
  return x;
}

}  // namespace factome
