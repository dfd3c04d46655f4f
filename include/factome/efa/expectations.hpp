#pragma once
#include <algorithm>
#include <array>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/node_mass.hpp>
#include <factome/efa/node_set.hpp>
#include <factome/efa/states.hpp>

// What the model expects of each feature, summed over the posterior mass at all nodes.

namespace factome::efa::detail {

/// Pairs of slots (k, l <= k) are numbered row by row.
constexpr Index pair_count(Index slots) { return slots * (slots + 1) / 2; }

/// Keeps its buffers from one feature to the next. Neighbours share no cache line.
class alignas(128) Expectations {
 public:
  /// Adds one feature's sums over all nodes of mass * theta_k * x to `expected` (factors + 1 x
  /// slots), and of mass * theta_k ([k = l] - theta_l) * x x' to `curvature` (monomials x pairs),
  /// unless that is empty.
  void add(const NodeSet& nodes, Index feature, const NodeMass& masses,
           const Eigen::Ref<Matrix<double>>& expected,
           const Eigen::Ref<Matrix<double>>& curvature) {
    const Matrix<double>& mass = masses.of_feature(feature, mass_);
    const Index slots = expected.cols();
    const bool with_curvature = curvature.size() > 0;
    const bool steep = !nodes.centre_odds(feature, centre_odds_);
    if (slots == 2 && nodes.factors() <= 2 && !with_curvature && !steep) {
      add_usual(nodes, feature, mass.data(), expected);
      return;
    }
    const Index count = nodes.monomials().rows();
    if (terms_.rows() < count) terms_.resize(count + count / 2, slots + pair_count(slots));
    if (steep) {
      set_steep_terms(nodes, feature, mass.data(), with_curvature);
    } else if (slots == 2) {
      set_terms<2>(nodes, feature, mass.data(), with_curvature);
    } else {
      set_terms<Eigen::Dynamic>(nodes, feature, mass.data(), with_curvature);
    }
    add_thin_products(nodes.monomials().leftCols(nodes.factors() + 1),
                      terms_.topLeftCorner(count, slots), expected);
    if (with_curvature)
      add_thin_products(nodes.monomials(), terms_.topRightCorner(count, pair_count(slots)),
                        curvature);
  }

 private:
  /// Most passes have two slots, at most two factors and no curvature. Their six sums fit the
  /// registers, and are added up while the divisions run, so no terms are stored.
  [[gnu::flatten]] void add_usual(const NodeSet& nodes, Index feature, const double* mass,
                                  Eigen::Ref<Matrix<double>> expected) const {
    const auto x = factome::detail::column_starts<2, double>(nodes.monomials(), 1);
    const std::array steps{nodes.steps(feature, 0), nodes.steps(feature, 1)};
    std::array<Lanes, 6> sums;
#pragma GCC unroll 6
    for (Lanes& sum : sums) sum.setZero();
    for (Index block = 0, node = 0; block < nodes.blocks(); ++block) {
      const std::array centre{centre_odds_(block, 0), centre_odds_(block, 1)};
      for (Index offset = 0; offset < nodes.block_nodes();
           offset += lane_count, node += lane_count) {
        const std::array<Lanes, 2> odds{centre[0] * Lanes::Map(steps[0] + offset),
                                        centre[1] * Lanes::Map(steps[1] + offset)};
        const Lanes normal_count = Lanes::Map(mass + node) / (1 + odds[0] + odds[1]);
#pragma GCC unroll 2
        for (Index k = 0; k < 2; ++k) {
          const Lanes count = normal_count * odds[k];
          sums[3 * k] += count;
          sums[3 * k + 1] += count * Lanes::Map(x[0] + node);
          sums[3 * k + 2] += count * Lanes::Map(x[1] + node);
        }
      }
    }
#pragma GCC unroll 6
    for (int cell = 0; cell < 6; ++cell) {
      if (cell % 3 < expected.rows()) expected(cell % 3, cell / 3) += sums[cell].sum();
    }
  }

  /// With the usual two slots known, the patches stay in registers.
  template <int Slots>
  [[gnu::flatten]] void set_terms(const NodeSet& nodes, Index feature, const double* mass,
                                  bool with_curvature) {
    constexpr int most_slots = Slots == Eigen::Dynamic ? max_aberrant_states : Slots;
    // Vector stores may alias anything, so members would be read again after each one.
    const Index slots = Slots == Eigen::Dynamic ? centre_odds_.cols() : Slots;
    const auto centre_odds = Matrix<double>::Map(centre_odds_.data(), centre_odds_.rows(), slots);
    double* const terms = terms_.data();
    const Index stride = terms_.rows();
    const Index block_nodes = nodes.block_nodes();
    std::array<const double*, most_slots> steps{};
    for (Index k = 0; k < slots; ++k) steps[k] = nodes.steps(feature, k);

    for (Index block = 0, node = 0, blocks = nodes.blocks(); block < blocks; ++block) {
      for (Index offset = 0; offset < block_nodes; offset += patch_size, node += patch_size) {
        std::array<Patch, most_slots> theta;
        Patch denominator = Patch::Ones();
        for (Index k = 0; k < slots; ++k) {
          theta[k] = centre_odds(block, k) * Patch::Map(steps[k] + offset);
          denominator += theta[k];
        }
        const Patch normal_share = denominator.inverse();
        for (Index k = 0; k < slots; ++k) theta[k] *= normal_share;
        store_terms(theta.data(), slots, mass + node, with_curvature, terms + node, stride);
      }
    }
  }

  void set_steep_terms(const NodeSet& nodes, Index feature, const double* mass,
                       bool with_curvature) {
    Probabilities theta;
    for (Index patch = 0, node = 0; patch < nodes.patches(); ++patch, node += patch_size) {
      nodes.steep_feature(feature, patch, theta);
      store_terms(theta.data(), centre_odds_.cols(), mass + node, with_curvature, &terms_(node, 0),
                  terms_.rows());
    }
  }

  /// Expected counts, then the lower triangle of their covariance, `stride` apart.
  static void store_terms(const Patch* theta, Index slots, const double* mass, bool with_curvature,
                          double* first, Index stride) {
    const auto term = [&](Index column) { return Patch::Map(first + column * stride); };
    for (Index k = 0, pair = slots; k < slots; ++k) {
      const Patch count = Patch::Map(mass) * theta[k];
      term(k) = count;
      if (!with_curvature) continue;
      for (Index l = 0; l < k; ++l) term(pair++) = -count * theta[l];
      term(pair++) = count - count * theta[k];
    }
  }

  Matrix<double> mass_;
  Matrix<double> centre_odds_;  ///< Blocks x slots.
  Matrix<double> terms_;        ///< Nodes x (slots, then pairs).
};

}  // namespace factome::efa::detail
