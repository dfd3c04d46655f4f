#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <vector>

namespace factome::stats {

/// A function given at evenly spaced points, and linear between and beyond them.
struct Curve {
  static constexpr int points = 97;

  double low = 0;
  double per_unit = 0;  ///< Intervals for each unit of x.
  Eigen::Array<double, points, 1> values = Eigen::Array<double, points, 1>::Zero();

  [[nodiscard]] double operator()(double x) const {
    const double place = (x - low) * per_unit;
    const int left = std::clamp(static_cast<int>(place), 0, points - 2);
    return values(left) + (place - left) * (values(left + 1) - values(left));
  }
};

namespace detail {

/// Points are pooled in narrow bins, so a fit costs little more than reading them.
class BinnedLoess {
 public:
  BinnedLoess(const VectorView<double>& x, double low, double high, double span)
      : x_(x),
        low_(low),
        width_((high - low) / bins),
        bin_of_(x.size()),
        kernels_(bins, Curve::points) {
    PerBin counts = PerBin::Zero();
    PerBin centres = PerBin::Zero();
    for (Index point = 0; point < x.size(); ++point) {
      const int bin = bin_of_[point] = std::clamp(static_cast<int>(place(point)), 0, bins - 1);
      counts(bin) += 1;
      centres(bin) += place(point);
    }
    centres /= counts.max(1);
    for (int knot = 0; knot < Curve::points; ++knot) {
      const double reach =
          bandwidth(counts, knot * bins_per_knot, span * static_cast<double>(x.size()));
      kernels_.col(knot) =
          (1 - ((centres - knot * bins_per_knot).abs() / reach).cube()).max(0).cube();
    }
  }

  /// Local lines, with tricube weights times the given ones.
  [[nodiscard]] Curve fit(const VectorView<double>& y, const Vector<double>& weights) const {
    Eigen::Matrix<double, 5, bins> pooled = Eigen::Matrix<double, 5, bins>::Zero();
    for (Index point = 0; point < y.size(); ++point) {
      const double t = place(point);
      pooled.col(bin_of_[point]) +=
          weights(point) * Eigen::Matrix<double, 5, 1>(1, t, t * t, y(point), t * y(point));
    }
    const Matrix<double> moments = pooled.transpose();
    Curve curve{low_, 1 / (bins_per_knot * width_)};
    for (int knot = 0; knot < Curve::points; ++knot) {
      const double total = kernels_.col(knot).dot(moments.col(0));
      if (total == 0) continue;
      const auto mean = [&](Index moment) {
        return kernels_.col(knot).dot(moments.col(moment)) / total;
      };
      const double t = mean(1);
      const double level = mean(3);
      const double variance = mean(2) - t * t;
      const double slope = variance > 1e-6 ? (mean(4) - t * level) / variance : 0;
      curve.values(knot) = level + slope * (knot * bins_per_knot - t);
    }
    return curve;
  }

 private:
  static constexpr int bins_per_knot = 2;
  static constexpr int bins = bins_per_knot * (Curve::points - 1);
  using PerBin = Eigen::Array<double, bins, 1>;

  [[nodiscard]] double place(Index point) const { return (x_(point) - low_) / width_; }

  /// The distance from a bin's edge, in bins, within which `wanted` points lie.
  static double bandwidth(const PerBin& counts, int edge, double wanted) {
    for (int reach = 0; reach < bins; ++reach) {
      const double ring = (reach < edge ? counts(edge - reach - 1) : 0) +
                          (edge + reach < bins ? counts(edge + reach) : 0);
      if (ring >= wanted) return std::max(1.0, reach + wanted / ring);
      wanted -= ring;
    }
    return bins;
  }

  const VectorView<double>& x_;
  double low_;
  double width_;
  std::vector<int> bin_of_;
  Matrix<double> kernels_;  ///< Bins x knots.
};

}  // namespace detail

/// Robust local linear regression (Cleveland 1979) from `low` to `high`, which must span the finite
/// values of `x`. Four fits; the later ones weigh down large residuals.
/// @param span The share of the points in each local fit.
[[nodiscard]] inline Curve loess(const VectorView<double>& x, const VectorView<double>& y,
                                 double low, double high, double span = 2.0 / 3) {
  const detail::BinnedLoess smoother(x, low, std::max(high, low + 1e-6), span);
  Vector<double> weights = Vector<double>::Ones(x.size());
  Curve curve = smoother.fit(y, weights);
  for (int pass = 1; pass < 4; ++pass) {
    for (Index point = 0; point < x.size(); ++point)
      weights(point) = std::abs(y(point) - curve(x(point)));
    const double limit = 6 * median({weights.begin(), weights.end()});
    if (!(limit > 1e-12)) break;
    weights = (1 - (weights.array() / limit).square()).max(0).square();
    curve = smoother.fit(y, weights);
  }
  return curve;
}

}  // namespace factome::stats
