#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/data.hpp>
#include <factome/efa/states.hpp>
#include <span>

// The one evaluation of the model at quadrature nodes, whichever rule placed them.
//
// Every rule has blocks of nodes that repeat one pattern of offsets around different centres. The
// odds at a node are then (odds at the centre) * (a step that all blocks share), so a node costs
// no exponential, and one logarithm serves the product of many features' denominators.

namespace factome::efa::detail {

/// Nodes are handled this many at a time, one in each vector lane.
inline constexpr Index patch_size = 16;
using Patch = Eigen::Array<double, patch_size, 1>;

/// Of each aberrant state.
using Probabilities = std::array<Patch, max_aberrant_states>;

/// Three such numbers can be multiplied without overflow, and a mass over one stays normal.
inline constexpr double odds_limit = 1e100;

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
  std::span<const Index> features;
  Matrix<double> coefficients;
  Index rows = 0;
  Vector<double> centre_odds;

  void assign(const Data& data, const Matrix<double>& all_coefficients,
              std::span<const Index> chosen) {
    features = chosen;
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
  NodeSet(const Data& data, const Matrix<double>& coefficients, Index factors, int threads = 1)
      : data_(data),
        threads_(threads),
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
    const Index parts = 1 + steps_.size() / 10'000;
    parallel_each(parts, threads_for(steps_.size(), 20'000, threads_), [&](Index part) {
      const tiles::Rows rows = tiles::equal_part(coefficients_.rows(), part, parts);
      for (Index row = rows.first; row < rows.end(); ++row) {
        exp_of_product(offsets_, offsets_.rows(), coefficients_.row(row).tail(factors()),
                       &steps_(0, row));
        const double largest = steps_.col(row).maxCoeff();
        largest_steps_(row) = largest < odds_limit ? largest : infinity;
      }
    });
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
  [[nodiscard]] Index blocks() const { return blocks_; }
  [[nodiscard]] Index block_nodes() const { return offsets_.rows(); }
  [[nodiscard]] Index patches() const { return blocks_ * block_patches(); }

  /// Nodes x monomials.
  [[nodiscard]] auto monomials() const { return monomials_.topRows(patches() * patch_size); }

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

  /// Sets a row of `odds` for each block: a feature's odds at its centre, one for each slot.
  /// Returns false if they could overflow at a node; see `steep_feature`.
  bool centre_odds(Index feature, Matrix<double>& odds) const {
    odds.resize(centres_.rows(), data_.slots);
    double bound = 1;
    for (Index slot = 0; slot < data_.slots; ++slot) {
      const Index row = row_of(feature, slot);
      exp_of_product(centres_, round_up(blocks_, exp_rows), coefficients_.row(row), &odds(0, slot));
      bound += odds.col(slot).head(blocks_).maxCoeff() * largest_steps_(row);
    }
    return bound < odds_limit;
  }

  /// From the odds at any centre to those at the nodes of its block.
  [[nodiscard]] const double* steps(Index feature, Index slot) const {
    return &steps_(0, row_of(feature, slot));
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

 private:
  [[nodiscard]] Index block_patches() const { return offsets_.rows() / patch_size; }
  [[nodiscard]] Index row_of(Index feature, Index slot) const {
    return slot * data_.features + feature;
  }

  void grow() {
    const Index capacity = round_up(blocks_ + blocks_ / 2 + 1, exp_rows);
    resize_rows(centres_, capacity);
    resize_rows(monomials_, capacity * offsets_.rows());
  }

  /// With the usual two slots known, the patches stay in registers.
  template <int Slots>
  [[nodiscard, gnu::flatten]] Patch sum_log_normalisers(const FeatureGroup& group,
                                                        Index patch) const {
    const Index slots = Slots == Eigen::Dynamic ? data_.slots : Slots;
    const Index offset = patch % block_patches() * patch_size;
    const double* const steps = &steps_(offset, 0);
    const double* centre_odds = group.centre_odds.data();
    const std::span<const Index> features = group.features;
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

  const Data& data_;
  int threads_;
  const Matrix<double>& coefficients_;
  Matrix<double> offsets_;
  Matrix<double> steps_;  ///< exp(offset . loadings): offsets x rows of the coefficients.
  Vector<double> largest_steps_;
  Index blocks_ = 0;
  Matrix<double> centres_;  ///< (1, z) of each block.
  Matrix<double> monomials_;
};

}  // namespace factome::efa::detail
