#pragma once
#include <bit>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/tiles.hpp>
#include <factome/efa/calls.hpp>
#include <span>
#include <unordered_map>
#include <vector>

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
bool have_same_calls(const Calls<Scalar>& calls, Index a, Index b) {
  for (Index sample = 0; sample < calls.samples(); ++sample) {
    if (calls.observed(a, sample) != calls.observed(b, sample)) return false;
    for (Index slot = 0; slot < calls.states.aberrant(); ++slot) {
      if (calls.slot(slot)(a, sample) != calls.slot(slot)(b, sample)) return false;
    }
  }
  return true;
}

/// A hash of each feature. Neighbours differ in so few samples that sorting them would take longer.
template <std::floating_point Scalar>
std::vector<std::uint64_t> fingerprints(const Calls<Scalar>& calls, const Vector<double>& weights,
                                        int threads) {
  std::vector<std::uint64_t> prints(calls.features());
  const auto hash_some = [&](tiles::Rows some) {
    const auto stir_in = [&](const auto* column) {
      column += some.first;
      for (std::uint64_t& print : std::span(prints).subspan(some.first, some.count)) {
        const auto bits = std::bit_cast<std::uint64_t>(*column++ + 0.0);  // Never -0.
        print = 33 * print + (bits ^ bits >> 32);
      }
    };
    stir_in(weights.data());
    for (Index sample = 0; sample < calls.samples(); ++sample) {
      stir_in(calls.observed.col(sample).data());
      for (Index slot = 0; slot < calls.states.aberrant(); ++slot)
        stir_in(calls.slot(slot).col(sample).data());
    }
  };
  tiles::for_each_chunk(calls.features(), threads, hash_some, 512);
  return prints;
}

/// For each feature, the first that is identical to it.
template <std::floating_point Scalar>
Indices firsts_of_kinds(const Calls<Scalar>& calls, const Vector<double>& weights, int threads) {
  threads = threads_for(calls.aberrant.size(), pass_grain, threads);
  Indices firsts;
  std::unordered_map<std::uint64_t, Index> first_with;
  for (const std::uint64_t print : fingerprints(calls, weights, threads))
    firsts.push_back(first_with.try_emplace(print, std::ssize(firsts)).first->second);
  const auto confirm = [&](tiles::Rows some) {
    for (Index feature = some.first; feature < some.end(); ++feature) {
      Index& first = firsts[feature];
      if (first == feature) continue;
      if (weights(first) != weights(feature) || !have_same_calls(calls, first, feature))
        first = feature;
    }
  };
  tiles::for_each_chunk(calls.features(), threads, confirm, 256);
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
