#pragma once
#include <algorithm>
#include <concepts>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <optional>

namespace factome {

struct Point {
  Vector<double> x;
  double value = 0;
  Vector<double> gradient;
};

struct MinimiserOptions {
  /// Stop when gradient . step, about twice the distance to the least value, is below this.
  double tolerance = 1e-6;
  Index max_evaluations = 1000;
  double max_move = infinity;  ///< Of any one coordinate in a step.
  double noise = 0;            ///< A rise in value up to this is put down to approximation.
};

struct Minimum {
  Vector<double> x;
  double value = infinity;
  Diagnostics diagnostics;  ///< Iterations count evaluations.
};

template <class Type>
concept Differentiable = requires(Type& objective, const Vector<double>& x) {
  { objective.evaluate(x) } -> std::same_as<Point>;
};

/// What the minimisers share: counted evaluations, the line search and the stopping rule.
template <Differentiable Objective>
class Search {
 public:
  Search(Objective& objective, const MinimiserOptions& options, Monitor& monitor)
      : objective_(objective), options_(options), monitor_(monitor) {}

  Point evaluate(const Vector<double>& x) {
    ++evaluations_;
    return objective_.evaluate(x);
  }

  /// Shortens a descent step until the value falls enough (Armijo's rule).
  std::optional<Point> backtrack(const Point& from, const Vector<double>& step) {
    const double slope = step.dot(from.gradient);
    double length = std::min(1.0, options_.max_move / step.lpNorm<Eigen::Infinity>());
    for (int trial = 0; trial < 20 && slope < 0; ++trial) {
      Point to = evaluate(from.x + length * step);
      const double rise = to.value - from.value;
      if (rise <= 1e-4 * length * slope + options_.noise) return to;
      const double parabola_minimum = -length * slope / (2 * (rise - length * slope));
      length *= parabola_minimum > 0.1 ? std::min(parabola_minimum, 0.5) : 0.1;
    }
    return std::nullopt;
  }

  std::optional<Stop> reason_to_stop(double decrement) {
    if (!monitor_.proceed()) return Stop::cancelled;
    if (decrement < options_.tolerance) return Stop::converged;
    if (evaluations_ >= options_.max_evaluations) return Stop::iteration_limit;
    return std::nullopt;
  }

  [[nodiscard]] Minimum finish(const Point& point, Stop stop) const {
    return {point.x, point.value, {.stop = stop, .iterations = evaluations_}};
  }

 private:
  Objective& objective_;
  const MinimiserOptions& options_;
  Monitor& monitor_;
  Index evaluations_ = 0;
};

}  // namespace factome
