#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <numbers>
#include <span>
#include <string>

namespace factome::genome {

enum class CopyScale : std::uint8_t {
  log2,
  log10,   ///< Cannot be told from log2 by the values.
  ratio,   ///< 1 is normal.
  copies,  ///< 2 is normal.
};

/// No copies at all would be minus infinity.
inline constexpr double least_copy_ratio = 1.0 / 32;

namespace detail {

inline void check_copy_scale(std::span<const double> values, CopyScale scale, const Check& check) {
  Index observed = 0;
  Index whole = 0;
  Index high = 0;
  double least = infinity;
  double most = -infinity;
  const bool linear = scale == CopyScale::ratio || scale == CopyScale::copies;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const bool is_whole = value == std::rint(value);
    if (!linear && value < 0 && !is_whole) return;  // Only log ratios have these.
    ++observed;
    whole += is_whole ? 1 : 0;
    high += value > 0.6 ? 1 : 0;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (linear) {
    if (least < 0) {
      check.fail("holds ", least,
                 ", but ratios and copies are not negative; state the copy number scale as log2");
    }
  } else if (least >= 0 && 2 * high > observed) {
    check.fail(
        "is never negative and mostly above 0.6, unlike log ratios; state the copy number scale as "
        "ratio (1 is normal) or copies (2 is normal)");
  } else if (whole == observed && least >= -2 && most <= 2 && most > least) {
    check.fail(
        "holds only whole numbers from -2 to 2, which are calls; give log2 ratios, or use the "
        "calls in the factor analysis");
  }
}

}  // namespace detail

/// Brings copy number from its stated scale to log2 ratios.
/// @throws InvalidInput where the values contradict the statement.
inline void to_log2(std::span<double> values, CopyScale scale, const std::string& origin) {
  detail::check_copy_scale(values, scale, Check{origin});
  if (scale == CopyScale::log2) return;
  const double normal = scale == CopyScale::copies ? 2 : 1;
  for (double& value : values) {
    value = scale == CopyScale::log10 ? value * std::numbers::ln10 / std::numbers::ln2
                                      : std::log2(std::max(value / normal, least_copy_ratio));
  }
}

}  // namespace factome::genome
