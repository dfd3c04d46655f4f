#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/gsvd.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/whitening.hpp>
#include <factome/shaving/options.hpp>
#include <factome/shaving/pool.hpp>
#include <factome/stats/ica/rotate.hpp>
#include <functional>
#include <optional>

// The rules that give the shaving loop its direction.

namespace factome::shaving::detail {

struct Direction {
  Vector<double> weights;     ///< One for each column of the stack.
  Matrix<double> candidates;  ///< The directions that it was chosen from, one a column.
  stats::IcaConvergence convergence = {};
};

/// Returns nothing to keep the direction of the round before.
template <std::floating_point Scalar>
using Rule = std::function<std::optional<Direction>(Pool<Scalar>&)>;

/// The column whose halves have the largest inner product, if entry i of the first half is paired
/// with entry `partners[i]` of the second.
inline Index most_coupled(const Matrix<double>& candidates, const Indices& partners) {
  const Index width = std::ssize(partners);
  Vector<double> coupling = Vector<double>::Zero(candidates.cols());
  for (Index column = 0; column < candidates.cols(); ++column) {
    for (Index entry = 0; entry < width; ++entry) {
      coupling(column) += candidates(entry, column) * candidates(width + partners[entry], column);
    }
    coupling(column) = std::abs(coupling(column));
  }
  return descending_order(coupling).front();
}

/// The axes that come nearest to the sources of the round before; of those, the ones with most
/// variance if there are now fewer.
/// @param unmixing Columns x components.
inline Matrix<double> warm_start(const Matrix<double>& unmixing, const Whitening& principal) {
  const Index rank = principal.rank();
  Matrix<double> start = Matrix<double>::Identity(rank, rank);
  if (unmixing.cols() < rank) return start;
  const Matrix<double> before = transpose_times_thin(principal.colour, unmixing);
  Vector<double> variances(before.cols());
  for (Index source = 0; source < before.cols(); ++source) {
    variances(source) = before.col(source).cwiseAbs2().dot(principal.variances);
  }
  Indices kept = descending_order(variances);
  kept.resize(rank);
  std::sort(kept.begin(), kept.end());
  return nearest_orthogonal(pick_rows(before.transpose(), kept).transpose()).value_or(start);
}

/// Joint ICA of the blocks side by side, without centring across genes. With one component that is
/// the first principal component.
template <std::floating_point Scalar>
Rule<Scalar> ica_rule(const Procedure& procedure, Monitor& monitor) {
  return [&procedure, &monitor, unmixing = Matrix<double>()](Pool<Scalar>& pool) mutable {
    constexpr Index genes_per_component = 50;
    const Index most = procedure.method == Method::pca ? 1 : procedure.components;
    const Whitening principal =
        whitening(pool.gram() / static_cast<double>(pool.size()),
                  std::clamp(pool.size() / genes_per_component, Index{1}, most),
                  rank_tolerance<Scalar>, 0, pool.threads());
    if (principal.rank() == 0) return std::optional<Direction>();

    stats::detail::Rotation rotation{warm_start(unmixing, principal), {}};
    if (principal.rank() > 1) {
      const auto whitened =
          tiles::centred_product<Scalar>(pool.values(), Vector<Scalar>::Zero(pool.values().cols()),
                                         principal.whiten, pool.threads());
      rotation = stats::detail::rotate(whitened, rotation.axes, ica_options(procedure),
                                       pool.threads(), monitor);
    }
    unmixing = times_thin(principal.whiten, rotation.axes);
    const Matrix<double> mixing = times_thin(principal.colour, rotation.axes);
    const Index chosen = pool.blocks() == 2 && depends_on_pairing(procedure)
                             ? most_coupled(mixing, all_indices(pool.width()))
                             : descending_order(column_lengths(mixing)).front();
    return std::optional(Direction{mixing.col(chosen), mixing, rotation.convergence});
  };
}

template <std::floating_point Scalar>
Rule<Scalar> gsvd_rule(Angle angle) {
  return [angle](Pool<Scalar>& pool) -> std::optional<Direction> {
    const Index width = pool.width();
    // With fewer genes than samples, many patterns lie in one block alone, and their angles tie.
    if (pool.size() < width) return std::nullopt;
    const Matrix<double>& gram = pool.gram();
    const Gsvd parts = gsvd_of_grams(gram.topLeftCorner(width, width),
                                     gram.bottomRightCorner(width, width), rank_tolerance<Scalar>);
    if (parts.theta.size() == 0) return std::nullopt;
    Index chosen = angle == Angle::expression ? parts.theta.size() - 1 : 0;
    for (Index other = 1; angle == Angle::shared && other < parts.theta.size(); ++other) {
      if (std::abs(parts.theta(other)) < std::abs(parts.theta(chosen))) chosen = other;
    }
    Matrix<double> patterns(2 * width, parts.theta.size());
    patterns.topRows(width) = parts.patterns;
    patterns.bottomRows(width) = parts.patterns;
    return Direction{patterns.col(chosen), patterns};
  };
}

template <std::floating_point Scalar>
Rule<Scalar> rule_of(const Procedure& procedure, Monitor& monitor) {
  return procedure.method == Method::gsvd ? gsvd_rule<Scalar>(procedure.angle)
                                          : ica_rule<Scalar>(procedure, monitor);
}

}  // namespace factome::shaving::detail
