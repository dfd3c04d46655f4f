#pragma once
#include <cmath>
#include <factome/core/cholesky.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/minimiser.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/integrator.hpp>
#include <factome/efa/options.hpp>
#include <utility>

namespace factome::efa::detail {

/// Loss (equation 2) plus penalty, as a function of the flattened coefficients.
class Objective {
 public:
  Objective(const Data& data, const Options& options, int threads = 1)
      : data_(data),
        factors_(options.factors),
        integrator_(data, factors_, options.integration, threads),
        precisions_(
            Vector<double>::Constant(factors_ + 1, std::pow(options.penalty.loading_sd, -2))),
        nodes_move_(nodes_move(options.integration, factors_)),
        expands_(options.integration.nodes == Nodes::adaptive) {
    precisions_(0) = std::pow(options.penalty.intercept_sd, -2);
  }

  Point evaluate(const Vector<double>& x) {
    // The curvature doubles the cost of a pass, and an old one guides the steps nearly as well.
    const bool with_curvature = evaluations_++ % 4 == 0;
    const Pass& pass = integrator_.run(
        as_rows(x), with_curvature ? Derivatives::curvature : Derivatives::gradient);
    if (with_curvature) factorise_curvature(pass);
    Matrix<double> pull = data_.scaled(as_rows(x), data_.copies);
    for (Index d = 0; d <= factors_; ++d) pull.col(d) *= precisions_(d);
    Point point{x, pass.loss() + pull.cwiseProduct(as_rows(x)).sum() / 2,
                flatten(pass.gradient() + pull)};
    if (nodes_move_) remove_rotation(point);
    return point;
  }

  bool refine() { return integrator_.refine(); }

  [[nodiscard]] Vector<double> precondition(const Vector<double>& gradient) const {
    return newton_step(gradient) + expansion_step(gradient);
  }

  /// The M step is one Newton step for each feature. Scaling by log(1 + r) / r, where r is the
  /// change in log odds, keeps such a step from overshooting (Bach 2010) at no cost in passes.
  [[nodiscard]] Vector<double> em_step(const Point& point) const {
    const Vector<double> step = newton_step(point.gradient);
    Vector<double> damping(data_.features);
    for (Index feature = 0; feature < data_.features; ++feature) {
      double squares = 1e-20;
      for (Index at = feature; at < step.size(); at += data_.features)
        squares += step(at) * step(at);
      damping(feature) = std::log1p(std::sqrt(squares)) / std::sqrt(squares);
    }
    return -flatten(data_.scaled(as_rows(step), damping)) - expansion_step(point.gradient);
  }

  [[nodiscard]] const Pass& last_pass() const { return integrator_.last_pass(); }

  static Vector<double> flatten(const Matrix<double>& rows) {
    return Vector<double>::Map(rows.data(), rows.size());
  }

 private:
  [[nodiscard]] Index block_size() const { return data_.slots * (factors_ + 1); }

  [[nodiscard]] Eigen::Map<const Matrix<double>> as_rows(const Vector<double>& x) const {
    return {x.data(), data_.slots * data_.features, factors_ + 1};
  }

  /// The true gradient has no part along a rotation of the factors. Adaptive nodes give it a small
  /// one, which EM would follow in circles for ever.
  void remove_rotation(Point& point) const {
    const auto coefficients = as_rows(point.x);
    Matrix<double> turns = Matrix<double>::Zero(point.x.size(), factors_ * (factors_ - 1) / 2);
    for (Index d = 1, turn = 0; d <= factors_; ++d) {
      for (Index e = 1; e < d; ++e, ++turn) {
        turns.col(turn).segment(d * coefficients.rows(), coefficients.rows()) = coefficients.col(e);
        turns.col(turn).segment(e * coefficients.rows(), coefficients.rows()) =
            -coefficients.col(d);
      }
    }
    turns = orthonormalise(std::move(turns));
    point.gradient -= times_thin(turns, transpose_times_thin(turns, point.gradient));
  }

  void factorise_curvature(const Pass& pass) {
    const Index size = block_size();
    const Index slots = data_.slots;
    Matrix<double> blocks = Matrix<double>::Zero(data_.features, size * size);
    for (Index column = 0; column < size; ++column) {
      for (Index row = column; row < size; ++row) {
        blocks.col(column * size + row) =
            pass.curvature(row % slots, row / slots, column % slots, column / slots);
      }
      blocks.col(column * size + column) += precisions_(column / slots) * data_.copies;
    }
    curvature_ = CholeskyBatch(std::move(blocks), size, 1e-10);
  }

  [[nodiscard]] Vector<double> newton_step(Vector<double> gradient) const {
    curvature_.solve_in_place(Matrix<double>::Map(gradient.data(), data_.features, block_size()));
    return gradient;
  }

  /// Parameter expansion (Liu, Rubin and Wu 1998), linearised. All features together can absorb
  /// a shift or a stretch of the factors, and then only the priors resist. Steps feature by
  /// feature crawl along these directions, so they get a Newton step of their own.
  /// A fixed grid pins the factors down, and there the step would overshoot.
  [[nodiscard]] Vector<double> expansion_step(const Vector<double>& gradient) const {
    if (!expands_) return Vector<double>::Zero(gradient.size());
    const auto loadings = last_pass().coefficients().rightCols(factors_);
    const Matrix<double> gram =
        transpose_times_thin(data_.scaled(loadings, data_.copies), loadings);
    const Matrix<double> slopes = transpose_times_thin(loadings, as_rows(gradient));
    const double samples = data_.sample_count();

    Matrix<double> move(factors_, factors_ + 1);
    for (Index d = 0; d < factors_; ++d) {
      move(d, 0) = slopes(d, 0) / (samples + precisions_(0) * gram(d, d));
      for (Index e = 0; e < factors_; ++e) {
        // The symmetric part alone: rotation changes nothing.
        move(d, e + 1) = (slopes(d, e + 1) + slopes(e, d + 1)) / 2 /
                         (2 * samples + 2 * precisions_(1) * (gram(d, d) + gram(e, e)));
      }
    }
    return flatten(times_thin(loadings, move));
  }

  const Data& data_;
  Index factors_;
  Integrator integrator_;
  Vector<double> precisions_;  ///< Of the penalty: intercept, then loadings.
  bool nodes_move_;
  bool expands_;
  Index evaluations_ = 0;
  CholeskyBatch curvature_;
};

}  // namespace factome::efa::detail
