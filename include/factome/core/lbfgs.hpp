#pragma once
#include <algorithm>
#include <concepts>
#include <deque>
#include <factome/core/minimiser.hpp>
#include <utility>

namespace factome {

template <class Type>
concept LbfgsObjective =
    Differentiable<Type> && requires(Type& objective, const Vector<double>& x) {
      /// An approximate inverse Hessian times x. It may change with each evaluation.
      { objective.precondition(x) } -> std::convertible_to<Vector<double>>;
      /// Called after each step. True if the objective has sharpened its own approximation.
      { objective.refine() } -> std::same_as<bool>;
    };

namespace detail {

class LbfgsMemory {
 public:
  void remember(const Point& from, const Point& to) {
    Pair pair{to.x - from.x, to.gradient - from.gradient};
    pair.curvature = pair.step.dot(pair.change);
    if (pair.curvature <= 1e-10 * pair.step.norm() * pair.change.norm()) return;
    if (pairs_.size() == capacity) pairs_.pop_front();
    pairs_.push_back(std::move(pair));
  }

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  void clear() { pairs_.clear(); }

  /// The two-loop recursion (Nocedal 1980).
  template <LbfgsObjective Objective>
  Vector<double> inverse_hessian_times(Vector<double> vector, Objective& objective) {
    for (auto pair = pairs_.rbegin(); pair != pairs_.rend(); ++pair) {
      pair->share = pair->step.dot(vector) / pair->curvature;
      vector -= pair->share * pair->change;
    }
    vector = objective.precondition(vector);
    for (const Pair& pair : pairs_) {
      vector += (pair.share - pair.change.dot(vector) / pair.curvature) * pair.step;
    }
    return vector;
  }

 private:
  struct Pair {
    Vector<double> step;
    Vector<double> change;
    double curvature = 0;
    double share = 0;
  };

  static constexpr std::size_t capacity = 20;
  std::deque<Pair> pairs_;
};

}  // namespace detail

/// Preconditioned L-BFGS with backtracking. The objective's last evaluation is at the result.
template <LbfgsObjective Objective>
[[nodiscard]] Minimum minimise_lbfgs(Objective& objective, const Vector<double>& start,
                                     const MinimiserOptions& options, Monitor& monitor) {
  Search search(objective, options, monitor);
  detail::LbfgsMemory memory;
  Point point = search.evaluate(start);
  for (;;) {
    while (monitor.proceed() && objective.refine()) point = search.evaluate(point.x);
    const Vector<double> step = -memory.inverse_hessian_times(point.gradient, objective);
    // In a flat valley the memory sees further than the preconditioner, so both must agree.
    const double decrement = std::max(-step.dot(point.gradient),
                                      point.gradient.dot(objective.precondition(point.gradient)));
    if (const auto stop = search.reason_to_stop(decrement)) return search.finish(point, *stop);

    if (auto next = search.backtrack(point, step)) {
      memory.remember(point, *next);
      point = std::move(*next);
    } else {
      point = search.evaluate(point.x);
      if (memory.empty()) return search.finish(point, Stop::stalled);
      memory.clear();
    }
  }
}

}  // namespace factome
