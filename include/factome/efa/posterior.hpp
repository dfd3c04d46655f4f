#pragma once
#include <factome/core/matrix.hpp>
#include <factome/efa/pass.hpp>

namespace factome::efa {

/// What a model says about the factors of some samples. A sample without data has the prior's
/// score, 0, and the prior's covariance, the identity.
template <std::floating_point Scalar>
struct Posterior {
  Matrix<Scalar> scores;          ///< Posterior means: samples x factors.
  Matrix<Scalar> covariances;     ///< One flattened factors x factors matrix in each row.
  double loss = missing_value<>;  ///< Equation 2, without the penalty.

  [[nodiscard]] Matrix<Scalar> covariance(Index sample) const {
    return covariances.row(sample).reshaped(scores.cols(), scores.cols());
  }
};

namespace detail {

inline Posterior<double> posterior_of(const Pass& pass) {
  const Index factors = pass.factors();
  Posterior<double> posterior{pass.scores(),
                              Matrix<double>(pass.scores().rows(), factors * factors), pass.loss()};
  for (Index entry = 0; entry < factors * factors; ++entry) {
    posterior.covariances.col(entry) = pass.covariances(entry % factors, entry / factors);
  }
  return posterior;
}

template <std::floating_point Scalar>
Posterior<Scalar> cast(const Posterior<double>& posterior) {
  return {posterior.scores.cast<Scalar>(), posterior.covariances.cast<Scalar>(), posterior.loss};
}

}  // namespace detail
}  // namespace factome::efa
