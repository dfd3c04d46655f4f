#pragma once
#include <compare>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/efa/calls.hpp>

namespace factome::efa::detail {

/// Identical features have identical parameters at the minimum, so each kind is fitted once.
/// Neighbouring genes mostly share a segment: genome-wide this saves most of the work.
struct Merged {
  Indices distinct;       ///< The first feature of each kind, ascending.
  Indices kind;           ///< For each feature, its place in `distinct`.
  Vector<double> copies;  ///< What each kind counts for.
  Vector<double> shares;  ///< What each feature counts for: 1, or 1 / the length of its run.
};

template <std::floating_point Scalar>
std::partial_ordering compare_features(const Calls<Scalar>& calls, const Vector<double>& weights,
                                       Index a, Index b) {
  if (weights(a) != weights(b)) return weights(a) <=> weights(b);
  for (Index sample = 0; sample < calls.samples(); ++sample) {
    if (calls.observed(a, sample) != calls.observed(b, sample)) {
      return calls.observed(a, sample) <=> calls.observed(b, sample);
    }
    for (Index slot = 0; slot < calls.states.aberrant(); ++slot) {
      const auto order = calls.slot(slot)(a, sample) <=> calls.slot(slot)(b, sample);
      if (std::is_neq(order)) return order;
    }
  }
  return std::partial_ordering::equivalent;
}

/// @param collapse Whether a run of identical neighbours counts as one feature.
template <std::floating_point Scalar>
Merged merge_identical(const Calls<Scalar>& calls, const Vector<double>& weights, bool collapse) {
  const Index features = calls.features();
  const auto compare = [&](Index a, Index b) { return compare_features(calls, weights, a, b); };
  const Indices order =
      sorted_indices(features, [&](Index a, Index b) { return std::is_lt(compare(a, b)); });
  Indices first_of_kind(features);
  for (Index rank = 0; rank < features; ++rank) {
    const bool repeats = rank > 0 && std::is_eq(compare(order[rank - 1], order[rank]));
    first_of_kind[order[rank]] = repeats ? first_of_kind[order[rank - 1]] : order[rank];
  }

  Merged merged{{}, Indices(features), {}, Vector<double>(features)};
  for (Index feature = 0; feature < features; ++feature) {
    const bool is_first = first_of_kind[feature] == feature;
    merged.kind[feature] =
        is_first ? std::ssize(merged.distinct) : merged.kind[first_of_kind[feature]];
    if (is_first) merged.distinct.push_back(feature);
  }
  merged.copies.setZero(std::ssize(merged.distinct));
  for (Index first = 0, end = 0; first < features; first = end) {
    end = first + 1;
    while (collapse && end < features && merged.kind[end] == merged.kind[first]) ++end;
    merged.copies(merged.kind[first]) += 1;
    merged.shares.segment(first, end - first).setConstant(1 / static_cast<double>(end - first));
  }
  return merged;
}

/// The coefficients of every feature, from those of each kind.
inline Matrix<double> expand(const Indices& kind, Index kinds, const Matrix<double>& coefficients) {
  const Index features = std::ssize(kind);
  Indices rows(coefficients.rows() / kinds * features);
  for (Index row = 0; row < std::ssize(rows); ++row)
    rows[row] = row / features * kinds + kind[row % features];
  return pick_rows(coefficients, rows);
}

}  // namespace factome::efa::detail
