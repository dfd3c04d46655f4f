#pragma once
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/efa/states.hpp>

namespace factome::efa {

/// The parameters of equation 1: the log odds of a call against normal is intercept + loadings . z.
template <std::floating_point Scalar>
struct Model {
  States states;
  Matrix<Scalar> coefficients;  ///< A block of features for each slot; intercepts, then loadings.
  Vector<Scalar> weights;       ///< What each feature counts for in a sample's score.

  [[nodiscard]] Index features() const { return weights.size(); }
  [[nodiscard]] Index factors() const { return coefficients.cols() - 1; }

  /// Alpha: one for each feature.
  [[nodiscard]] Vector<Scalar> intercepts(int call) const { return of_call(call).col(0); }

  /// Beta: features x factors.
  [[nodiscard]] Matrix<Scalar> loadings(int call) const {
    return of_call(call).rightCols(factors());
  }

 private:
  [[nodiscard]] auto of_call(int call) const {
    detail::check_aberrant_call(Check{"efa::Model"}, states, call);
    return coefficients.middleRows(states.slot(call) * features(), features());
  }
};

namespace detail {

template <std::floating_point Scalar>
void check_model(const Check& check, const Model<Scalar>& model) {
  check_states(check, model.states);
  if (model.factors() < 1 || model.features() < 1 ||
      model.coefficients.rows() != model.states.aberrant() * model.features()) {
    check.fail("the model has ", model.coefficients.rows(), " x ", model.coefficients.cols(),
               " coefficients for ", model.features(), " features and ",
               model.states.aberrant() + 1, " states; use the model of a finished fit");
  }
  check.finite("the model", model.coefficients);
  check.finite("the model", model.weights);
}

inline double steepest_loading(const Matrix<double>& coefficients) {
  return coefficients.rightCols(coefficients.cols() - 1).lpNorm<Eigen::Infinity>();
}

/// The model at one value of the factors, for all features at once.
class PointModel {
 public:
  PointModel(const MatrixView<double>& coefficients, Index features)
      : coefficients_(coefficients), probabilities_(features, coefficients.rows() / features) {}

  void move_to(const Vector<double>& z) {
    Eigen::Map<Eigen::ArrayXd> flat(probabilities_.data(), probabilities_.size());
    flat = coefficients_.col(0).array();
    for (Index factor = 0; factor < z.size(); ++factor) {
      flat += z(factor) * coefficients_.col(factor + 1).array();
    }
    shift_.setZero(probabilities_.rows());
    for (Index slot = 0; slot < probabilities_.cols(); ++slot) {
      shift_ = shift_.max(probabilities_.col(slot));
    }
    total_ = (-shift_).exp();
    for (Index slot = 0; slot < probabilities_.cols(); ++slot) {
      probabilities_.col(slot) = (probabilities_.col(slot) - shift_).exp();
      total_ += probabilities_.col(slot);
    }
  }

  /// A_j(z) = -log P(normal).
  [[nodiscard]] auto log_normalisers() const { return shift_ + total_.log(); }

  /// theta_jk(z).
  [[nodiscard]] auto probabilities(Index slot) const { return probabilities_.col(slot) / total_; }

 private:
  Matrix<double> coefficients_;
  Eigen::ArrayXXd probabilities_;  ///< Not yet divided by `total_`.
  Eigen::ArrayXd shift_;
  Eigen::ArrayXd total_;
};

}  // namespace detail

/// The fitted probability of one call, features x samples.
/// @param scores Samples x factors.
template <std::floating_point Scalar, RealMatrix Scores>
[[nodiscard]] Matrix<Scalar> probabilities(const Model<Scalar>& model, const Scores& scores,
                                           int call) {
  const Check check{"efa::probabilities"};
  detail::check_model(check, model);
  check.in_range("call", call, model.states.lowest, model.states.highest);
  if (scores.cols() != model.factors()) {
    check.fail("scores has ", scores.cols(), " columns and the model ", model.factors(),
               " factors; give one row for each sample and one column for each factor");
  }
  const MatrixView<double> z(scores.template cast<double>());
  check.finite("scores", z);

  detail::PointModel point(model.coefficients.template cast<double>(), model.features());
  Matrix<Scalar> fitted(model.features(), z.rows());
  for (Index sample = 0; sample < z.rows(); ++sample) {
    point.move_to(z.row(sample).transpose());
    if (call == normal) {
      fitted.col(sample) = (-point.log_normalisers()).exp().template cast<Scalar>();
    } else {
      fitted.col(sample) = point.probabilities(model.states.slot(call)).template cast<Scalar>();
    }
  }
  return fitted;
}

}  // namespace factome::efa
