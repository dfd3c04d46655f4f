#pragma once
#include <Eigen/Cholesky>
#include <Eigen/SVD>
#include <factome/efa.hpp>

#include "support/test.hpp"

// The paper's formulas as it states them, node by node and cell by cell.
namespace textbook {

/// Equation 1 for one feature: log probabilities by slot, then that of normal.
inline Vector<double> log_probabilities(const efa::Model<double>& model, Index feature,
                                        const Vector<double>& z) {
  Vector<double> logits = Vector<double>::Zero(model.states.aberrant() + 1);
  for (Index slot = 0; slot < model.states.aberrant(); ++slot) {
    const auto row = model.coefficients.row(slot * model.features() + feature);
    logits(slot) = row(0) + row.tail(z.size()).dot(z);
  }
  logits.array() -= logits.maxCoeff();
  return logits.array() - std::log(logits.array().exp().sum());
}

/// A cell's probabilities in the same order; all 0 if it is missing.
inline Vector<double> cell(const efa::Calls<double>& calls, Index feature, Index sample) {
  Vector<double> values = Vector<double>::Zero(calls.states.aberrant() + 1);
  for (Index slot = 0; slot < calls.states.aberrant(); ++slot)
    values(slot) = calls.slot(slot)(feature, sample);
  if (calls.observed(feature, sample)) values(calls.states.aberrant()) = 1 - values.sum();
  return values;
}

struct EStep {
  double loss = 0;
  Matrix<double> responsibilities;  ///< Samples x nodes.
  Matrix<double> scores;
};

/// Equation 2 and step 2.
inline EStep e_step(const efa::Model<double>& model, const efa::Calls<double>& calls,
                    const Rule& rule) {
  Matrix<double> joint = rule.log_weights.transpose().replicate(calls.samples(), 1);
  Matrix<double> cells(calls.samples(), calls.states.aberrant() + 1);
  for (Index feature = 0; feature < calls.features(); ++feature) {
    for (Index sample = 0; sample < calls.samples(); ++sample)
      cells.row(sample) = cell(calls, feature, sample);
    for (Index node = 0; node < joint.cols(); ++node) {
      joint.col(node) +=
          model.weights(feature) * cells * log_probabilities(model, feature, rule.nodes.row(node));
    }
  }
  EStep step;
  for (Index sample = 0; sample < calls.samples(); ++sample) {
    const double peak = joint.row(sample).maxCoeff();
    joint.row(sample) = (joint.row(sample).array() - peak).exp();
    step.loss -= peak + std::log(joint.row(sample).sum());
    joint.row(sample) /= joint.row(sample).sum();
  }
  step.responsibilities = joint;
  step.scores = joint * rule.nodes;
  return step;
}

inline Vector<double> precisions(Index factors, const efa::Penalty& penalty = {}) {
  Vector<double> values = Vector<double>::Constant(factors + 1, std::pow(penalty.loading_sd, -2));
  values(0) = std::pow(penalty.intercept_sd, -2);
  return values;
}

inline double penalty(const efa::Model<double>& model) {
  return (model.coefficients.cwiseAbs2() * precisions(model.factors())).sum() / 2;
}

/// Step 3 with the default penalty, by one Newton step for each feature and slot in turn.
inline void m_step(efa::Model<double>& model, const efa::Calls<double>& calls, const Rule& rule,
                   const EStep& step) {
  for (Index row = 0; row < model.coefficients.rows(); ++row) {
    const Index feature = row % model.features();
    Matrix<double> hessian = precisions(model.factors()).asDiagonal();
    Vector<double> gradient = hessian * model.coefficients.row(row).transpose();
    for (Index node = 0; node < rule.nodes.rows(); ++node) {
      Vector<double> x(model.factors() + 1);
      x << 1, rule.nodes.row(node).transpose();
      const double theta =
          std::exp(log_probabilities(model, feature, rule.nodes.row(node))(row / model.features()));
      const double mass =
          calls.observed.row(feature).cast<double>().matrix().dot(step.responsibilities.col(node));
      gradient += (mass * theta - calls.aberrant.row(row).dot(step.responsibilities.col(node))) * x;
      hessian += mass * theta * (1 - theta) * x * x.transpose();
    }
    model.coefficients.row(row) -= hessian.llt().solve(gradient).transpose();
  }
}

/// The orthogonal R that brings `from * R` nearest to `to`.
inline Matrix<double> procrustes(const Matrix<double>& from, const Matrix<double>& to) {
  const Matrix<double> cross = from.transpose() * to;
  const Eigen::JacobiSVD<Matrix<double>, Eigen::NoQRPreconditioner> svd(
      cross, Eigen::ComputeFullU | Eigen::ComputeFullV);
  return svd.matrixU() * svd.matrixV().transpose();
}

}  // namespace textbook

inline Matrix<double> all_loadings(const efa::Model<double>& model) {
  return model.coefficients.rightCols(model.factors());
}

inline efa::Integration gauss_hermite(Index points, efa::Nodes nodes = efa::Nodes::adaptive) {
  return {efa::Method::gauss_hermite, nodes, points};
}
