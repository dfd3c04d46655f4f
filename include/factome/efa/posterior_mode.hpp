#pragma once
#include <cmath>
#include <factome/core/cholesky.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/pass.hpp>

namespace factome::efa::detail {

/// Finds the peak of a sample's posterior, which is log-concave, by damped Newton steps.
class PosteriorMode {
 public:
  explicit PosteriorMode(const Pass& pass)
      : pass_(pass),
        point_(pass.coefficients(), pass.data().features),
        mean_loadings_(pass.data().features, pass.factors()),
        precision_(pass.factors(), pass.factors()) {}

  /// Moves `z` to the mode, and returns a triangular C with C C' = the inverse curvature there.
  Matrix<double> find(Index sample, Vector<double>& z) {
    pass_.data().sample_weights(sample, weights_);
    tilt_ = pass_.tilts().row(sample).transpose();
    double height = log_posterior(z);
    for (int iteration = 0;; ++iteration) {
      differentiate(z);
      Matrix<double> scale = inverse_cholesky_factor(precision_);
      Vector<double> step = times_thin(scale, transpose_times_thin(scale, gradient_));
      if (step.dot(gradient_) < 1e-8 || iteration == 100) {
        z += step;
        return scale;
      }
      const double previous = height;
      for (int halving = 0; (height = log_posterior(z + step)) < previous && halving < 30;
           ++halving) {
        step /= 2;
      }
      z += step;
    }
  }

 private:
  double log_posterior(const Vector<double>& z) {
    point_.move_to(z);
    return tilt_.dot(z) - z.squaredNorm() / 2 - (weights_ * point_.log_normalisers()).sum();
  }

  /// At the point of the last `log_posterior`.
  void differentiate(const Vector<double>& z) {
    const Data& data = pass_.data();
    precision_.setIdentity();
    mean_loadings_.setZero();
    for (Index slot = 0; slot < data.slots; ++slot) {
      const auto loadings =
          pass_.coefficients().block(slot * data.features, 1, data.features, z.size()).array();
      theta_ = point_.probabilities(slot);
      for (Index d = 0; d < z.size(); ++d) {
        mean_loadings_.col(d) += theta_ * loadings.col(d);
        for (Index e = 0; e <= d; ++e) {
          precision_(d, e) += (weights_ * theta_ * loadings.col(d) * loadings.col(e)).sum();
        }
      }
    }
    gradient_ = tilt_ - z;
    for (Index d = 0; d < z.size(); ++d) {
      gradient_(d) -= (weights_ * mean_loadings_.col(d)).sum();
      for (Index e = 0; e <= d; ++e) {
        precision_(d, e) -= (weights_ * mean_loadings_.col(d) * mean_loadings_.col(e)).sum();
      }
    }
  }

  const Pass& pass_;
  PointModel point_;
  Eigen::ArrayXd weights_;
  Eigen::ArrayXd theta_;
  Eigen::ArrayXXd mean_loadings_;  ///< Sum over k of theta_jk beta_jk: features x factors.
  Vector<double> tilt_;
  Vector<double> gradient_;
  Matrix<double> precision_;  ///< Lower triangle.
};

}  // namespace factome::efa::detail
