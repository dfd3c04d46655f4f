#pragma once
#include <algorithm>
#include <concepts>
#include <factome/core/minimiser.hpp>
#include <utility>

namespace factome {

template <class Type>
concept EmObjective = Differentiable<Type> && requires(Type& objective, const Point& point) {
  /// The EM update from the point evaluated last, as a difference.
  { objective.em_step(point) } -> std::convertible_to<Vector<double>>;
};

/// EM, accelerated by squared extrapolation (Varadhan and Roland 2008, scheme 3).
/// The objective's last evaluation is at the result.
template <EmObjective Objective>
[[nodiscard]] Minimum minimise_squarem(Objective& objective, const Vector<double>& start,
                                       const MinimiserOptions& options, Monitor& monitor) {
  Search search(objective, options, monitor);
  Point point = search.evaluate(start);
  Vector<double> step = objective.em_step(point);
  Vector<double> last_step;  // The plain step that led here, when it is time to extrapolate.
  double longest = 4;
  for (;;) {
    if (const auto stop = search.reason_to_stop(-step.dot(point.gradient))) {
      return search.finish(point, *stop);
    }
    if (last_step.size() > 0) {
      const Vector<double> first = std::exchange(last_step, {});
      const Vector<double> bend = step - first;
      const double reach = std::clamp(first.norm() / bend.norm(), 1.0, longest);
      // A leap lands off the valley floor, so it is judged after one more step.
      const Point leap = search.evaluate(point.x + (2 * reach - 1) * first + reach * reach * bend);
      Point landed = search.evaluate(leap.x + objective.em_step(leap));
      if (landed.value <= point.value + options.noise) {
        if (reach == longest) longest *= 4;
        point = std::move(landed);
        step = objective.em_step(point);
        continue;
      }
      longest = std::max(1.0, reach / 4);
    }
    auto next = search.backtrack(point, step);
    if (!next) return search.finish(search.evaluate(point.x), Stop::stalled);
    last_step = next->x - point.x;
    point = std::move(*next);
    step = objective.em_step(point);
  }
}

}  // namespace factome
