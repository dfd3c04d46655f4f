#pragma once
#include <factome/core/matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/efa/calls.hpp>

namespace factome::efa {

/// The symmetric Kullback-Leibler divergence between each two samples, averaged over the features
/// that both have; for `stats::ward`. Two samples that share none get the largest of the others.
/// @param floor Is added to every probability, since a zero would make the divergence infinite.
template <std::floating_point Scalar>
[[nodiscard]] Matrix<double> sample_distances(const Calls<Scalar>& calls, double floor = 1e-3) {
  const Check check{"efa::sample_distances"};
  check.between("floor", floor, 1e-12, 1);
  check_memory(check, 4 * matrix_bytes(calls.samples(), calls.samples()), {},
               "cluster fewer samples");
  const Index features = calls.features();
  const Index states = calls.states.aberrant() + 1;
  const Matrix<double> observed = calls.observed.template cast<double>();
  // With the masks stacked in, one product gives the sums of Q log Q - Q log Q'.
  Matrix<double> left((states + 1) * features, calls.samples());
  Matrix<double> right(left.rows(), left.cols());
  Matrix<double> rest = observed;
  left.bottomRows(features).setZero();
  right.bottomRows(features) = observed;
  for (Index state = 0; state < states; ++state) {
    auto q = left.middleRows(state * features, features).array();
    auto surprise = right.middleRows(state * features, features).array();
    if (state + 1 < states) {
      q = calls.slot(state).template cast<double>();
      rest.array() -= q;
    } else {
      q = rest.cwiseMax(0);
    }
    q = (q + floor) / (1 + floor * static_cast<double>(states));
    surprise = -q.log() * observed.array();
    q *= observed.array();
    left.bottomRows(features).array() -= q * surprise;
  }
  const Matrix<double> one_way = left.transpose() * right;
  const Matrix<double> shared = observed.transpose() * observed;
  Matrix<double> distances =
      (one_way + one_way.transpose()).cwiseMax(0).cwiseQuotient(shared.cwiseMax(1));
  distances = (shared.array() > 0).select(distances, distances.maxCoeff()).eval();
  // Equal samples must tie at 0, whatever the rounding.
  distances = (distances.array() < 1e-12).select(0, distances);
  return distances;
}

}  // namespace factome::efa
