#pragma once
#include <factome/core/diagnostics.hpp>
#include <factome/core/matrix.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/posterior.hpp>
#include <vector>

namespace factome::efa {

/// A fit, with the `scores`, `covariances` and `loss` of the samples that it was fitted to.
/// After cancellation it holds only `diagnostics`.
template <std::floating_point Scalar>
struct Result : Posterior<Scalar> {
  Model<Scalar> model;
  double objective = missing_value<>;       ///< Loss plus penalty.
  double loss_reduction = missing_value<>;  ///< For each sample; grows with the features.
  double kl = missing_value<>;              ///< For each cell (equation 3): rank sets by this.

  Vector<Scalar> aberration;  ///< Each sample's mean of 1 - P(normal); NaN without data.
  Vector<Scalar> contrast;    ///< Each sample's mean of P(gain) - P(loss); NaN without data.
  Vector<Scalar> aberration_correlations;  ///< Spearman's, for each factor.
  Vector<Scalar> contrast_correlations;    ///< Spearman's, for each factor.

  Index distinct_features = 0;
  std::vector<double> start_objectives;
  std::vector<double> criterion;  ///< If the factors were chosen: its value for 0, 1, ... of them.
  Diagnostics diagnostics;        ///< Of the best start; iterations are passes over the data.
};

}  // namespace factome::efa
