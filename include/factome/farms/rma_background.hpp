#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/core/special.hpp>
#include <factome/farms/intensities.hpp>
#include <span>
#include <vector>

namespace factome::farms {
namespace detail {

inline constexpr Index density_points = 16'384;

/// Sums of the masses under a parabola, 1 - (lag / width)^2, around each point. They follow from
/// running moments, so the cost does not grow with the width.
inline std::vector<double> smooth_with_parabola(const std::vector<double>& masses, double width) {
  std::vector<std::array<double, 3>> moments(density_points + 1);
  for (Index point = 0; point < density_points; ++point) {
    const auto x = static_cast<double>(point);
    const auto [m0, m1, m2] = moments[point];
    moments[point + 1] = {m0 + masses[point], m1 + masses[point] * x, m2 + masses[point] * x * x};
  }
  const auto reach = static_cast<Index>(width);
  const double curvature = 1 / (width * width);
  std::vector<double> density(density_points);
  for (Index point = 0; point < density_points; ++point) {
    const auto x = static_cast<double>(point);
    const auto& from = moments[std::max(Index{0}, point - reach)];
    const auto& to = moments[std::min(density_points, point + reach + 1)];
    const double mass = to[0] - from[0];
    density[point] =
        mass - (to[2] - from[2] - 2 * x * (to[1] - from[1]) + x * x * mass) * curvature;
  }
  return density;
}

/// The peak of an Epanechnikov density estimate, on the very grids that preprocessCore uses.
/// NaN for values without spread.
inline double density_mode(std::span<const double> sorted) {
  if (sorted.size() < 2) return missing_value<>;
  const auto values = Eigen::ArrayXd::Map(sorted.data(), std::ssize(sorted));
  const auto count = static_cast<double>(sorted.size());
  const double deviation = std::sqrt((values - values.mean()).square().sum() / (count - 1));
  const double quartiles = quantile_of_sorted(sorted, 0.75) - quantile_of_sorted(sorted, 0.25);
  const double bandwidth = 0.9 * std::pow(count, -0.2) *
                           (quartiles > 0 ? std::min(deviation, quartiles / 1.34) : deviation);
  if (!(bandwidth > 1e-12 * values.abs().maxCoeff())) return missing_value<>;
  const double low = sorted.front() - 7 * bandwidth;
  const double range = sorted.back() + 7 * bandwidth - low;
  const double step = range / (density_points - 1);

  const double per_step = 1 / step;
  std::vector<double> masses(density_points + 1);
  // Distant parts of the values take turns, so that no addition waits for the one before.
  constexpr std::size_t parts = 8;
  const std::size_t stride = (sorted.size() + parts - 1) / parts;
  for (std::size_t first = 0; first < stride; ++first) {
    for (std::size_t rank = first; rank < sorted.size(); rank += stride) {
      const double place = (sorted[rank] - low) * per_step;
      const auto point = static_cast<Index>(place);
      masses[point] += static_cast<double>(point + 1) - place;
      masses[point + 1] += place - static_cast<double>(point);
    }
  }
  const auto density =
      smooth_with_parabola(masses, std::sqrt(5.0) * bandwidth * (density_points - 0.5) / range);

  double peak = -1;
  double mode = 0;
  for (Index point = 0; point < density_points; ++point) {
    const double x = 4 * bandwidth +
                     static_cast<double>(point) * ((range - 8 * bandwidth) / (density_points - 1));
    const double place = x * per_step;
    const Index left = std::min(static_cast<Index>(place), density_points - 2);
    const double height =
        density[left] + (place - static_cast<double>(left)) * (density[left + 1] - density[left]);
    if (height <= peak) continue;
    peak = height;
    mode = low + x;
  }
  return mode;
}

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
    Check{"farms::correct_rma_background"}.fail_at(
        0, array,
        "the array has too few distinct low intensities to estimate RMA's background; give whole "
        "arrays, or no background correction");
  }
  expect_signals(sorted, level + variance / signal, std::sqrt(variance));
}

}  // namespace detail

/// Takes normal noise out of exponential signal, each array by itself (Irizarry et al. 2003).
inline void correct_rma_background(Intensities values, const Execution& execution = {}) {
  detail::check_intensities(Check{"farms::correct_rma_background"}, values, detail::Sign::any);
  parallel_for(values.cols(), execution, [&](Index array, Monitor&) {
    RadixSorter sorter;
    sorter.sort(detail::array_of(values, array));
    detail::correct_sorted_rma(sorter.sorted(), array);
    for (Index rank = 0; rank < values.rows(); ++rank)
      values(sorter.order()[rank], array) = sorter.sorted()[rank];
  });
}

}  // namespace factome::farms
