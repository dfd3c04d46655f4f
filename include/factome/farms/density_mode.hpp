#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <span>
#include <vector>

namespace factome::farms::detail {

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
  const double deviation = std::sqrt((values - mean_of(sorted)).square().sum() / (count - 1));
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

}  // namespace factome::farms::detail
