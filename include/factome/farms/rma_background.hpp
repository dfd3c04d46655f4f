#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/core/special.hpp>
#include <factome/farms/density_mode.hpp>
#include <factome/farms/intensities.hpp>
#include <span>
#include <vector>

namespace factome::farms {
namespace detail {

/// The Taylor series of h = phi / Phi around x, from h' = -h (x + h).
inline std::array<double, 8> hazard_series(double x) {
  const double inverse_square = 1 / (x * x);
  std::array<double, 8> h{
      x > -30 ? std::exp(-x * x / 2) / (sqrt_two_pi * normal_tail(-x))
              : -x * (1 + inverse_square *
                              (1 - inverse_square *
                                       (2 - inverse_square * (10 - 74 * inverse_square))))};
  for (std::size_t order = 0; order + 1 < h.size(); ++order) {
    double sum = x * h[order] + (order > 0 ? h[order - 1] : 0);
    for (std::size_t part = 0; part <= order; ++part) sum += h[part] * h[order - part];
    h[order + 1] = -sum / static_cast<double>(order + 1);
  }
  return h;
}

/// Each value becomes the mean of the signal, given that the value is signal + N(offset, noise^2)
/// and the signal positive. Sorted neighbours share one series in place of an erfc and an exp each.
inline void expect_signals(std::span<double> sorted, double offset, double noise) {
  constexpr double half_span = 1.0 / 32;  // The series is good to 1e-14.
  constexpr double far_above_noise = 9;
  for (double& value : sorted) value = (value - offset) / noise;
  for (auto first = sorted.begin(); first != sorted.end() && *first < far_above_noise;) {
    const double centre = *first + half_span;
    const auto h = hazard_series(centre);
    const auto last = std::upper_bound(first, sorted.end(), centre + half_span);
    for (; first != last; ++first) {
      const double t = *first - centre;
      *first +=
          h[0] +
          t * (h[1] + t * (h[2] + t * (h[3] + t * (h[4] + t * (h[5] + t * (h[6] + t * h[7]))))));
    }
  }
  for (double& value : sorted) value *= noise;
}

inline void correct_sorted_rma(std::span<double> sorted, Index array) {
  const auto below = [&](double limit) {
    return sorted.first(std::lower_bound(sorted.begin(), sorted.end(), limit) - sorted.begin());
  };
  const double level = density_mode(below(density_mode(sorted)));
  const auto noise = Eigen::ArrayXd::Map(sorted.data(), std::ssize(below(level)));
  const double variance =
      2 * (noise - level).square().sum() / static_cast<double>(noise.size() - 1);
  const double signal =
      density_mode({std::upper_bound(sorted.begin(), sorted.end(), level), sorted.end()}) - level;
  if (noise.size() < 2 || !(signal > 0)) {
    Check{"farms::correct_rma_background"}.fail_in(
        array,
        "has too few distinct low intensities to estimate RMA's background; give whole "
        "arrays, or no background correction");
  }
  expect_signals(sorted, level + variance / signal, std::sqrt(variance));
}

}  // namespace detail

/// Takes normal noise out of exponential signal, each array by itself (Irizarry et al. 2003).
inline void correct_rma_background(Intensities values, const Execution& execution = {}) {
  detail::check_intensities(Check{"farms::correct_rma_background"}, values, detail::Sign::any,
                            execution.threads);
  parallel_for(values.cols(), execution, [&](Index array, Monitor&) {
    RadixSorter sorter;
    sorter.sort(column_of(values, array));
    detail::correct_sorted_rma(sorter.sorted(), array);
    for (Index rank = 0; rank < values.rows(); ++rank)
      values(sorter.order()[rank], array) = sorter.sorted()[rank];
  });
}

}  // namespace factome::farms
