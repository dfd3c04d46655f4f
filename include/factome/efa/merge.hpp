#pragma once
#include <algorithm>
#include <compare>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/tiles.hpp>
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

/// For each feature, the first that is identical to it.
template <std::floating_point Scalar>
Indices firsts_of_kinds(const Calls<Scalar>& calls, const Vector<double>& weights, int threads) {
  const auto compare = [&](Index a, Index b) { return compare_features(calls, weights, a, b); };
  // Identical features take longest to compare, so runs of them enter the sort only once.
  Indices firsts = all_indices(calls.features());
  const auto link_neighbours = [&](tiles::Rows some) {
    for (Index feature = std::max(Index{1}, some.first); feature < some.end(); ++feature) {
      if (std::is_eq(compare(feature - 1, feature))) firsts[feature] = feature - 1;
    }
  };
  tiles::for_each_chunk(calls.features(), threads_for(calls.aberrant.size(), pass_grain, threads),
                        link_neighbours, 256);
  Indices heads = all_indices(calls.features());
  std::erase_if(heads, [&](Index feature) { return firsts[feature] != feature; });
  heads = pick(heads, sorted_indices(std::ssize(heads), [&](Index a, Index b) {
                 return std::is_lt(compare(heads[a], heads[b]));
               }));
  for (std::size_t rank = 1; rank < heads.size(); ++rank) {
    if (std::is_eq(compare(heads[rank - 1], heads[rank]))) firsts[heads[rank]] = heads[rank - 1];
  }
  for (Index& first : firsts) first = firsts[first];  // Each links to one before it.
  return firsts;
}

/// @param collapse Whether a run of identical neighbours counts as one feature.
template <std::floating_point Scalar>
Merged merge_identical(const Calls<Scalar>& calls, const Vector<double>& weights, bool collapse,
                       int threads) {
  const Index features = calls.features();
  const Indices first_of_kind = firsts_of_kinds(calls, weights, threads);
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
