#include <factome/core/lbfgs.hpp>
#include <factome/core/squarem.hpp>
#include <numbers>

#include "support/test.hpp"

namespace {

/// The minimum is at (1, 1), or once refined at (target, target^2).
struct Rosenbrock {
  double target = 1;
  double present = 1;
  Vector<double> last = {};

  Point evaluate(const Vector<double>& x) {
    last = x;
    const double a = present - x(0);
    const double b = x(1) - x(0) * x(0);
    return {x, a * a + 100 * b * b, Vector<double>{{-2 * a - 400 * x(0) * b, 200 * b}}};
  }
  static Vector<double> precondition(const Vector<double>& gradient) { return gradient / 100; }
  bool refine() { return std::exchange(present, target) != target; }
};

/// The mean of 1,000 normal values of which 990 are missing: plain EM gains 1% a step.
struct MostlyMissingMean {
  static Point evaluate(const Vector<double>& x) {
    const Vector<double> error = x.array() - std::numbers::pi;
    return {x, 5 * error.squaredNorm(), 10 * error};
  }
  static Vector<double> em_step(const Point& point) { return -point.gradient / 1000; }
};

struct WrongGradient : Rosenbrock {
  static Point evaluate(const Vector<double>& x) { return {x, x.sum(), -Vector<double>::Ones(2)}; }
  static Vector<double> em_step(const Point& point) { return -point.gradient; }
};

}  // namespace

TEST_CASE("L-BFGS descends Rosenbrock's valley and follows a refinement", "[minimisers]") {
  const Execution execution;
  Monitor monitor(execution, 1);
  Rosenbrock valley{.target = GENERATE(1.0, 2.0)};
  const auto minimum =
      minimise_lbfgs(valley, Vector<double>{{0.0, 1.0}}, {.tolerance = 1e-14}, monitor);
  CHECK(minimum.diagnostics.stop == Stop::converged);
  CHECK(minimum.diagnostics.iterations < 80);
  CHECK(gap(minimum.x, Vector<double>{{valley.target, valley.target * valley.target}}) < 1e-6);
  CHECK(valley.last == minimum.x);
}

TEST_CASE("SQUAREM needs a few steps where EM needs over a thousand", "[minimisers]") {
  const Execution execution;
  Monitor monitor(execution, 1);
  MostlyMissingMean mean;
  const auto minimum =
      minimise_squarem(mean, Vector<double>::Zero(1), {.tolerance = 1e-16}, monitor);
  CHECK(minimum.diagnostics.stop == Stop::converged);
  CHECK(minimum.diagnostics.iterations < 20);
  CHECK_THAT(minimum.x(0), near(std::numbers::pi, 1e-7));
}

TEST_CASE("minimisers say why they gave up", "[minimisers]") {
  const Execution execution;
  Monitor monitor(execution, 1);
  const Vector<double> start{{-1.2, 1.0}};
  Rosenbrock valley;
  WrongGradient wrong;
  CHECK(minimise_lbfgs(valley, start, {.max_evaluations = 5}, monitor).diagnostics.stop ==
        Stop::iteration_limit);
  CHECK(minimise_lbfgs(wrong, start, {}, monitor).diagnostics.stop == Stop::stalled);
  CHECK(minimise_squarem(wrong, start, {}, monitor).diagnostics.stop == Stop::stalled);
  monitor.cancel();
  CHECK(minimise_lbfgs(valley, start, {}, monitor).diagnostics.stop == Stop::cancelled);
}
