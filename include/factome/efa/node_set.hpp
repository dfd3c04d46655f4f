#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/data.hpp>
#include <factome/efa/states.hpp>

// The one evaluation of the model at quadrature nodes, whichever rule placed them.
//
// Every rule has blocks of nodes that repeat one pattern of offsets around different centres. The
// odds at a node are then (odds at the centre) * (a step that all blocks share), so a node costs
// no exponential, and one logarithm serves the product of many features' denominators.

namespace factome::efa::detail {

/// Nodes are handled this many at a time, one in each vector lane.
inline constexpr Index patch_size = 16;
using Patch = Eigen::Array<double, patch_size, 1>;

/// One sample's posterior on one patch.
struct Visit {
  Patch values;
  Index patch;
};

/// With x = (1, z), the products x_d x_e are numbered: 1, the factors, then their pairs.
constexpr Index monomial_count(Index factors) { return (factors + 1) * (factors + 2) / 2; }
constexpr Index monomial_index(Index factors, Index d, Index e) {
  const auto [low, high] = std::minmax(d, e);
  return low == 0 ? high : factors + high * (high - 1) / 2 + low;
}

/// Pairs of slots (k, l <= k) are numbered row by row.
constexpr Index pair_count(Index slots) { return slots * (slots + 1) / 2; }

using Row = Eigen::Ref<const Eigen::RowVectorXd, 0, Eigen::InnerStride<>>;

/// So many exponentials at a time keep the vector units from waiting for each other.
inline constexpr Index exp_rows = 8;

/// out = exp(points * direction), for rows that are a multiple of `exp_rows`.
[[gnu::flatten]] inline void exp_of_product(const Matrix<double>& points, Index rows,
                                            const Row& direction, double* out) {
  using Rows = Eigen::Array<double, exp_rows, 1>;
  const double* first = points.data();
  const Index stride = points.rows();
  const Index columns = points.cols();
  for (Index row = 0; row < rows; row += exp_rows) {
    Rows sum = Rows::Zero();
    for (Index column = 0; column < columns; ++column) {
      sum += direction(column) * Rows::Map(first + column * stride + row);
    }
    Rows::Map(out + row) = bounded_exp<exp_rows>(sum.min(700).max(-700));
  }
}

/// The coefficients of some features, packed feature by feature.
struct FeatureGroup {
  const Indices* features = nullptr;
  Matrix<double> coefficients;
  Index rows = 0;
  Vector<double> centre_odds;

  void assign(const Data& data, const Matrix<double>& all_coefficients, const Indices& chosen) {
    features = &chosen;
    rows = round_up(std::ssize(chosen) * data.slots, exp_rows);
    if (rows > coefficients.rows()) {
      coefficients.setZero(rows, all_coefficients.cols());
      centre_odds.resize(rows);
    }
    for (Index row = 0; const Index feature : chosen) {
      for (Index slot = 0; slot < data.slots; ++slot) {
        for (Index d = 0; d < coefficients.cols(); ++d) {
          coefficients(row, d) = all_coefficients(slot * data.features + feature, d);
        }
        ++row;
      }
    }
  }
};

class NodeSet {
 public:
  NodeSet(const Data& data, const Matrix<double>& coefficients, Index factors)
      : data_(data),
        coefficients_(coefficients),
        centres_(0, factors + 1),
        monomials_(0, monomial_count(factors)) {}

  /// Drops all nodes, and prepares blocks with this pattern under the present coefficients.
  /// @param offsets A multiple of `patch_size` rows, about evenly spread around zero.
  void reset(const MatrixView<double>& offsets) {
    offsets_ = offsets;
    blocks_ = 0;
    steps_.resize(offsets_.rows(), coefficients_.rows());
    largest_steps_.resize(coefficients_.rows());
    for (Index row = 0; row < coefficients_.rows(); ++row) {
      exp_of_product(offsets_, offsets_.rows(), coefficients_.row(row).tail(factors()),
                     &steps_(0, row));
      const double largest = steps_.col(row).maxCoeff();
      largest_steps_(row) = largest < odds_limit ? largest : infinity;
    }
  }

  /// Adds the nodes centre + offsets, as the last patches.
  void add_block(const VectorView<double>& centre) {
    if (blocks_ == centres_.rows()) grow();
    centres_(blocks_, 0) = 1;
    for (Index d = 1; d <= factors(); ++d) centres_(blocks_, d) = centre(d - 1);
    ++blocks_;
    for (Index patch = patches() - block_patches(); patch < patches(); ++patch) {
      const Index first_offset = patch % block_patches() * patch_size;
      const auto x = [&](Index column) {
        return Patch::Map(&monomials_(patch * patch_size, column));
      };
      x(0) = 1;
      for (Index d = 1; d <= factors(); ++d) {
        x(d) = centre(d - 1) + Patch::Map(&offsets_(first_offset, d - 1));
        for (Index e = 1; e <= d; ++e) x(monomial_index(factors(), d, e)) = x(d) * x(e);
      }
    }
  }

  [[nodiscard]] Index factors() const { return offsets_.cols(); }
  [[nodiscard]] Index patches() const { return blocks_ * block_patches(); }

  [[nodiscard]] Eigen::Map<const Patch> monomial(Index patch, Index column) const {
    return Patch::Map(&monomials_(patch * patch_size, column));
  }

  /// The visits' values times each of `Count` monomials, summed within the lanes.
  template <int Count>
  [[nodiscard]] std::array<Lanes, Count> monomial_sums(const std::vector<Visit>& visits,
                                                       Index first) const {
    const auto columns = factome::detail::column_starts<Count, double>(monomials_, first);
    std::array<Lanes, Count> sums;
    sums.fill(Lanes::Zero());
    for (const Visit& visit : visits) {
#pragma GCC unroll 8
      for (Index node = 0; node < patch_size; node += lane_count) {
#pragma GCC unroll 8
        for (int column = 0; column < Count; ++column)
          sums[column] += Lanes::Map(&visit.values(node)) *
                          Lanes::Map(columns[column] + visit.patch * patch_size + node);
      }
    }
    return sums;
  }

  /// The sum over the group's features of weight * A_j(z).
  [[nodiscard]] Patch log_normaliser(FeatureGroup& group, Index patch) const {
    exp_of_product(group.coefficients, group.rows, centres_.row(patch / block_patches()),
                   group.centre_odds.data());
    return data_.slots == 2 ? sum_log_normalisers<2>(group, patch)
                            : sum_log_normalisers<Eigen::Dynamic>(group, patch);
  }

  /// Adds one feature's sums over all nodes of mass * theta_k * x to `expected` (factors + 1 x
  /// slots), and of mass * theta_k ([k = l] - theta_l) * x x' to `curvature` (monomials x pairs),
  /// unless that is empty.
  void add_expectations(Index feature, const Matrix<double>& mass,
                        const Eigen::Ref<Matrix<double>>& expected,
                        const Eigen::Ref<Matrix<double>>& curvature) {
    const Index slots = data_.slots;
    const bool with_curvature = curvature.size() > 0;
    for (Index slot = 0; slot < slots; ++slot) {
      exp_of_product(centres_, round_up(blocks_, exp_rows),
                     coefficients_.row(row_of(feature, slot)), &centre_odds_(0, slot));
    }
    if (slots == 2 && factors() <= 2 && !with_curvature && !is_steep(feature)) {
      add_usual_expectations(feature, mass.data(), expected);
      return;
    }
    if (slots == 2) {
      set_terms<2>(feature, mass.data(), with_curvature);
    } else {
      set_terms<Eigen::Dynamic>(feature, mass.data(), with_curvature);
    }
    const Index nodes = patches() * patch_size;
    add_thin_products(monomials_.topLeftCorner(nodes, factors() + 1),
                      terms_.topLeftCorner(nodes, slots), expected);
    if (with_curvature) {
      add_thin_products(monomials_.topRows(nodes), terms_.topRightCorner(nodes, pair_count(slots)),
                        curvature);
    }
  }

 private:
  using Probabilities = std::array<Patch, max_aberrant_states>;

  /// Three such numbers can be multiplied without overflow, and a mass over one stays normal.
  static constexpr double odds_limit = 1e100;

  [[nodiscard]] Index block_patches() const { return offsets_.rows() / patch_size; }
  [[nodiscard]] Index row_of(Index feature, Index slot) const {
    return slot * data_.features + feature;
  }

  void grow() {
    const Index capacity = round_up(blocks_ + blocks_ / 2 + 1, exp_rows);
    resize_rows(centres_, capacity);
    resize_rows(monomials_, capacity * offsets_.rows());
    centre_odds_.resize(capacity, data_.slots);
    terms_.resize(monomials_.rows(), data_.slots + pair_count(data_.slots));
  }

  // The hot loops. With the usual two slots known, their patches stay in registers.

  template <int Slots>
  [[nodiscard]] Index slot_count() const {
    return Slots == Eigen::Dynamic ? data_.slots : Slots;
  }

  template <int Slots>
  [[nodiscard, gnu::flatten]] Patch sum_log_normalisers(const FeatureGroup& group,
                                                        Index patch) const {
    const Index slots = slot_count<Slots>();
    const Index offset = patch % block_patches() * patch_size;
    const double* const steps = &steps_(offset, 0);
    const double* centre_odds = group.centre_odds.data();
    const Indices& features = *group.features;
    Patch sum = Patch::Zero();
    for (auto next = features.begin(); next != features.end();) {
      // A run of features shares a logarithm, until the weight changes or the product could
      // overflow.
      const auto first = next;
      const double weight = data_.weights(*first);
      Patch product = Patch::Ones();
      double product_bound = 1;
      for (; next != features.end() && data_.weights(*next) == weight;
           ++next, centre_odds += slots) {
        Patch denominator = Patch::Ones();
        double bound = 1;
        for (Index slot = 0; slot < slots; ++slot) {
          const Index row = row_of(*next, slot);
          denominator += centre_odds[slot] * Patch::Map(steps + row * steps_.rows());
          bound += centre_odds[slot] * largest_steps_(row);
        }
        product_bound *= bound;
        if (!(product_bound < odds_limit * odds_limit * odds_limit)) break;
        product *= denominator;
      }
      if (next != first) {
        sum += weight * product.log();
      } else {
        Probabilities unused;
        sum += weight * steep_feature(*next++, patch, unused);
        centre_odds += slots;
      }
    }
    return sum;
  }

  [[nodiscard]] bool is_steep(Index feature) const {
    double bound = 1;
    for (Index slot = 0; slot < data_.slots; ++slot)
      bound +=
          centre_odds_.col(slot).head(blocks_).maxCoeff() * largest_steps_(row_of(feature, slot));
    return !(bound < odds_limit);
  }

  /// Most passes have two slots, at most two factors and no curvature. Their six sums fit the
  /// registers, and are added up while the divisions run, so no terms are stored.
  [[gnu::flatten]] void add_usual_expectations(Index feature, const double* mass,
                                               Eigen::Ref<Matrix<double>> expected) const {
    const auto x = factome::detail::column_starts<2, double>(monomials_, 1);
    const std::array steps{&steps_(0, row_of(feature, 0)), &steps_(0, row_of(feature, 1))};
    std::array<Lanes, 6> sums;
#pragma GCC unroll 6
    for (Lanes& sum : sums) sum.setZero();
    for (Index block = 0, node = 0; block < blocks_; ++block) {
      const std::array centre{centre_odds_(block, 0), centre_odds_(block, 1)};
      for (Index offset = 0; offset < steps_.rows(); offset += lane_count, node += lane_count) {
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
      if (cell % 3 <= factors()) expected(cell % 3, cell / 3) += sums[cell].sum();
    }
  }

  template <int Slots>
  [[gnu::flatten]] void set_terms(Index feature, const double* mass, bool with_curvature) {
    const Index slots = slot_count<Slots>();
    // Vector stores may alias anything, so members would be read again after each one.
    const auto centre_odds = view(centre_odds_);
    const auto steps = view(steps_);
    auto terms = view(terms_);
    const Index features = data_.features;
    const bool steep = is_steep(feature);

    for (Index block = 0, node = 0, blocks = blocks_; block < blocks; ++block) {
      for (Index offset = 0; offset < steps.rows(); offset += patch_size, node += patch_size) {
        std::array<Patch, Slots == Eigen::Dynamic ? max_aberrant_states : Slots> theta;
        Patch denominator = Patch::Ones();
        for (Index k = 0; k < slots; ++k) {
          theta[k] = centre_odds(block, k) * Patch::Map(&steps(offset, k * features + feature));
          denominator += theta[k];
        }
        const Patch normal_share = denominator.inverse();
        for (Index k = 0; k < slots; ++k) theta[k] *= normal_share;
        if (steep) [[unlikely]] {
          Probabilities safe;
          steep_feature(feature, node / patch_size, safe);
          std::copy_n(safe.begin(), slots, theta.begin());
        }
        store_terms(theta.data(), slots, mass + node, with_curvature, &terms(node, 0),
                    terms.rows());
      }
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

  static Eigen::Map<Matrix<double>> view(Matrix<double>& matrix) {
    return {matrix.data(), matrix.rows(), matrix.cols()};
  }

  /// Returns A_j and sets theta through logarithms, for odds that could overflow.
  [[gnu::noinline]] Patch steep_feature(Index feature, Index patch, Probabilities& theta) const {
    Patch shift = Patch::Zero();
    for (Index slot = 0; slot < data_.slots; ++slot) {
      theta[slot] = 0;
      for (Index d = 0; d <= factors(); ++d) {
        theta[slot] += coefficients_(row_of(feature, slot), d) * monomial(patch, d);
      }
      shift = shift.max(theta[slot]);
    }
    Patch total = (-shift).exp();
    for (Index slot = 0; slot < data_.slots; ++slot) {
      theta[slot] = (theta[slot] - shift).exp();
      total += theta[slot];
    }
    for (Index slot = 0; slot < data_.slots; ++slot) theta[slot] /= total;
    return shift + total.log();
  }

  const Data& data_;
  const Matrix<double>& coefficients_;
  Matrix<double> offsets_;
  Matrix<double> steps_;  ///< exp(offset . loadings): offsets x rows of the coefficients.
  Vector<double> largest_steps_;
  Index blocks_ = 0;
  Matrix<double> centres_;      ///< (1, z) of each block.
  Matrix<double> monomials_;    ///< Nodes x monomials.
  Matrix<double> centre_odds_;  ///< Of the feature at hand: blocks x slots.
  Matrix<double> terms_;        ///< Of the feature at hand: nodes x (slots, then pairs).
};

}  // namespace factome::efa::detail
