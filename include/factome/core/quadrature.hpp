#pragma once
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <numbers>
#include <utility>

namespace factome {

/// Approximates E f(z), for standard normal z, by the sum of exp(log_weight) f(node).
struct Rule {
  Matrix<double> nodes;  ///< Nodes x dimensions.
  Vector<double> log_weights;
};

inline constexpr Index max_gauss_hermite_points = 200;

namespace detail {

/// The orthonormal Hermite polynomials of this degree and of the one below, at x.
inline std::pair<double, double> hermite_pair(Index degree, double x) {
  double value = 1;
  double below = 0;
  for (Index step = 0; step < degree; ++step) {
    const auto k = static_cast<double>(step);
    below = std::exchange(value, (x * value - std::sqrt(k) * below) / std::sqrt(k + 1));
  }
  return {value, below};
}

}  // namespace detail

/// The Gauss-Hermite rule, exact for polynomials of degree below 2 * points. Nodes ascend.
[[nodiscard]] inline Rule gauss_hermite_rule(Index points) {
  Check{"gauss_hermite_rule"}.in_range("points", points, 1, max_gauss_hermite_points);
  const auto count = static_cast<double>(points);
  Rule rule{Matrix<double>::Zero(points, 1), Vector<double>(points)};

  // From above, Newton's method finds the largest root left once the known ones are divided out.
  double x = 2 * std::sqrt(count);
  for (Index root = points - 1; root >= points / 2; --root) {
    for (double step = 1; std::abs(step) > 1e-12; x -= step) {
      const auto [value, below] = detail::hermite_pair(points, x);
      double known = 0;
      for (Index other = root + 1; other < points; ++other) known += 1 / (x - rule.nodes(other));
      step = value / (std::sqrt(count) * below - value * known);
    }
    const double below = detail::hermite_pair(points, x).second;
    const Index mirror = points - 1 - root;
    rule.nodes(root) = x;
    rule.nodes(mirror) = -x;
    rule.log_weights(root) = -std::log(count) - 2 * std::log(std::abs(below));
    rule.log_weights(mirror) = rule.log_weights(root);
    x -= 1 / std::sqrt(count);  // Roots are at least pi / sqrt(count) apart.
  }
  return rule;
}

/// Log weights of nodes on an equally spaced lattice: cell volume times density.
template <RealArray Array>
[[nodiscard]] Array lattice_log_weights(const Array& squared_norms, Index dimensions,
                                        double spacing) {
  const double log_cell = std::log(spacing * std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  return static_cast<double>(dimensions) * log_cell - squared_norms / 2;
}

/// Equally spaced nodes from -limit to limit. For smooth integrands the error falls exponentially
/// with the spacing wherever their peak lies, which Gauss-Hermite rules cannot promise.
[[nodiscard]] inline Rule lattice_rule(Index points, double limit) {
  const Check check{"lattice_rule"};
  check.at_least("points", points, 2);
  check.positive("limit", limit);
  const Matrix<double> nodes = Vector<double>::LinSpaced(points, -limit, limit);
  const double spacing = 2 * limit / static_cast<double>(points - 1);
  return {nodes, lattice_log_weights<Eigen::ArrayXd>(nodes.array().square(), 1, spacing)};
}

/// Every combination of the nodes of a one-dimensional rule; the first dimension varies fastest.
[[nodiscard]] inline Rule product_rule(const Rule& line, Index dimensions) {
  const Index points = line.nodes.rows();
  Index count = 1;
  for (Index dimension = 0; dimension < dimensions; ++dimension) count *= points;

  Rule rule{Matrix<double>(count, dimensions), Vector<double>::Zero(count)};
  for (Index node = 0; node < count; ++node) {
    for (Index dimension = 0, rest = node; dimension < dimensions; ++dimension, rest /= points) {
      rule.nodes(node, dimension) = line.nodes(rest % points);
      rule.log_weights(node) += line.log_weights(rest % points);
    }
  }
  return rule;
}

/// Moves each node v to centre + scale * v, where the integrand has its mass. The weights change so
/// that the rule is still one for the standard normal distribution.
/// @param scale Triangular, with a positive diagonal.
[[nodiscard]] inline Rule adapted_rule(const Rule& rule, const Vector<double>& centre,
                                       const Matrix<double>& scale) {
  Rule moved{Matrix<double>(rule.nodes.rows(), rule.nodes.cols()), rule.log_weights};
  for (Index dimension = 0; dimension < centre.size(); ++dimension) {
    auto z = moved.nodes.col(dimension).array();
    z = centre(dimension);
    for (Index source = 0; source < centre.size(); ++source) {
      z += scale(dimension, source) * rule.nodes.col(source).array();
    }
    moved.log_weights.array() += (rule.nodes.col(dimension).array().square() - z.square()) / 2 +
                                 std::log(scale(dimension, dimension));
  }
  return moved;
}

}  // namespace factome
