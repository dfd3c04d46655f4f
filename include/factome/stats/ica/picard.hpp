#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/cholesky.hpp>
#include <factome/core/lbfgs.hpp>
#include <factome/core/minimiser.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/stats/ica/moments.hpp>
#include <factome/stats/ica/options.hpp>
#include <optional>
#include <utility>

namespace factome::stats::detail {

/// (I - E/2)^-1 (I + E/2), an orthogonal matrix near exp(E) for an antisymmetric E.
inline Matrix<double> cayley_transform(const MatrixView<double>& turn) {
  Matrix<double> half = 0.5 * turn;
  for (Index axis = 0; axis < half.rows(); ++axis) half(axis, axis) += 1;
  // I - E/2 is the transpose of `half`, and commutes with it.
  const Matrix<double> factor = inverse_cholesky_factor(transpose_times_thin(half, half));
  return times_thin(times_thin(half, factor), transpose_times_thin(factor, half));
}

/// The loss of Picard-O, sum_i s_i mean log cosh y_i, as a function of a small antisymmetric turn
/// of the current axes. The sign s_i is 1 for a heavy-tailed source and -1 for a light-tailed one.
class PicardLoss {
 public:
  PicardLoss(const MomentsAt& moments_at, Matrix<double> axes)
      : moments_at_(moments_at), tried_(std::move(axes)), signs_(Vector<double>::Ones(size())) {
    measure();
    refine();
  }

  Point evaluate(const Vector<double>& turn) {
    tried_ = times_thin(axes_, cayley_transform(Matrix<double>::Map(turn.data(), size(), size())));
    measure();
    return point_at(turn);
  }

  /// Moves to the axes last tried. True if a source has changed its sign s, and so the loss.
  bool refine() {
    axes_ = tried_;
    curvature_ = moments_.slope;
    bool changed = false;
    for (Index source = 0; source < size(); ++source) {
      curvature_(source) -= cross_(source, source);
      const double sign = curvature_(source) < 0 ? -1 : 1;
      changed = std::exchange(signs_(source), sign) != sign || changed;
    }
    return changed;
  }

  /// Divides by the Hessian that independent sources would have, which is diagonal.
  [[nodiscard]] Vector<double> precondition(Vector<double> turn) const {
    for (Index a = 0; a < size(); ++a) {
      for (Index b = 0; b < size(); ++b) {
        turn(a * size() + b) /=
            std::max(0.01, (std::abs(curvature_(a)) + std::abs(curvature_(b))) / 2);
      }
    }
    return turn;
  }

  /// Valid after `refine`.
  [[nodiscard]] Point here() const { return point_at(Vector<double>::Zero(size() * size())); }
  [[nodiscard]] const Matrix<double>& axes() const { return axes_; }

 private:
  [[nodiscard]] Index size() const { return tried_.cols(); }

  void measure() {
    moments_ = moments_at_(tried_);
    cross_ = transpose_times_thin(tried_, moments_.pull);
  }

  [[nodiscard]] Point point_at(const Vector<double>& turn) const {
    Point point{turn, signs_.dot(moments_.logcosh), Vector<double>(turn.size())};
    for (Index a = 0; a < size(); ++a) {
      for (Index b = 0; b < a; ++b) {
        point.gradient(a * size() + b) = (signs_(a) * cross_(b, a) - signs_(b) * cross_(a, b)) / 2;
        point.gradient(b * size() + a) = -point.gradient(a * size() + b);
      }
      point.gradient(a * size() + a) = 0;
    }
    return point;
  }

  const MomentsAt& moments_at_;
  Matrix<double> axes_;
  Matrix<double> tried_;
  Moments moments_;       ///< At `tried_`.
  Matrix<double> cross_;  ///< Means of y_row tanh(y_column), at `tried_`.
  Vector<double> signs_;
  Vector<double> curvature_;
};

/// L-BFGS over orthogonal matrices.
/// @param rounding A rise in the loss up to this is put down to rounding.
inline Rotation picard(const MomentsAt& moments_at, const Matrix<double>& start, IcaLimits limits,
                       double rounding, Monitor& monitor) {
  PicardLoss loss(moments_at, start);
  const MinimiserOptions steps{.max_move = 0.5, .noise = rounding};
  Search search(loss, steps, monitor);
  factome::detail::LbfgsMemory memory;
  Point point = loss.here();
  for (Index iteration = 0;; ++iteration) {
    const double residual = point.gradient.lpNorm<Eigen::Infinity>();
    const auto finish = [&](Stop stop) {
      return Rotation{loss.axes(), {stop, iteration, residual}};
    };
    if (residual < limits.tolerance) return finish(Stop::converged);
    if (iteration == limits.max_iterations) return finish(Stop::iteration_limit);
    if (!monitor.proceed()) return finish(Stop::cancelled);

    const std::optional<Point> next =
        search.backtrack(point, -memory.inverse_hessian_times(point.gradient, loss));
    if (!next) {
      if (memory.empty()) return finish(Stop::stalled);
      memory.clear();
      continue;
    }
    memory.remember(point, *next);
    if (loss.refine()) memory.clear();
    point = loss.here();
  }
}

}  // namespace factome::stats::detail
