#pragma once
#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/efa/data.hpp>
#include <factome/efa/expectations.hpp>
#include <factome/efa/node_mass.hpp>
#include <factome/efa/node_set.hpp>
#include <span>
#include <vector>

namespace factome::efa::detail {

/// Nodes, with what a pass learns about them.
struct Grid {
  NodeSet nodes;
  NodeMass mass;
  Expectations expectations;
  std::vector<Patch> baselines;  ///< Log weight - sum of A_j: what all samples have in common.

  void reset(const MatrixView<double>& offsets) {
    nodes.reset(offsets);
    mass.clear();
    baselines.clear();
  }
};

enum class Derivatives : std::uint8_t { none, gradient, curvature };

/// The E step. A sample enters only through its tilt t = sum of weight * call * loadings: its log
/// posterior is baseline + t . z. An integrator chooses the nodes and drives the pass.
class Pass {
 public:
  Pass(const Data& data, Index factors) : data_(data), coefficients_(0, factors + 1) {}

  // Grids refer to the coefficients.
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  /// Takes some samples off another pass, which has begun; see `absorb`.
  void begin_part_of(const Pass& whole) {
    begin(whole.coefficients_, whole.derivatives_);
    loss_ = 0;
  }

  void absorb(const Pass& part, std::span<const Index> samples) {
    visited_ += part.visited_;
    loss_ += part.loss_;
    expected_ += part.expected_;
    curvature_ += part.curvature_;
    for (Index column = 0; column < moments_.cols(); ++column) {
      for (const Index sample : samples) moments_(sample, column) = part.moments_(sample, column);
    }
  }

  void begin(const MatrixView<double>& coefficients, Derivatives derivatives) {
    coefficients_ = coefficients;
    derivatives_ = derivatives;
    visited_ = 0;
    const Matrix<double> weighted = data_.scaled(coefficients_, data_.weights);
    tilts_ = transpose_times_thin(data_.calls.aberrant, weighted.rightCols(factors()));
    loss_ = -weighted.col(0).dot(data_.totals);
    all_features_.assign(data_, coefficients_, data_.by_weight);

    moments_.setZero(data_.calls.samples(), monomial_count(factors()));
    for (Index d = 0; d <= factors(); ++d) moments_.col(monomial_index(factors(), d, d)).setOnes();
    expected_.setZero((factors() + 1) * data_.slots, data_.features);
    curvature_.setZero(curvature_rows() * pair_count(data_.slots), data_.features);
  }

  [[nodiscard]] Grid make_grid() const {
    return {NodeSet(data_, coefficients_, factors()), NodeMass(data_.features), {}, {}};
  }

  /// Adds a block of nodes; `log_weights(patch)` gives the quadrature weights of each new patch.
  template <std::invocable<Index> LogWeights>
  void add_block(Grid& grid, const VectorView<double>& centre, const LogWeights& log_weights) {
    grid.nodes.add_block(centre);
    grid.mass.reserve(grid.nodes.patches());
    for (Index patch = std::ssize(grid.baselines); patch < grid.nodes.patches(); ++patch) {
      grid.baselines.emplace_back(log_weights(patch) -
                                  grid.nodes.log_normaliser(all_features_, patch));
    }
  }

  void begin_sample(Index sample) {
    sample_ = sample;
    visits_.clear();
    peak_ = -infinity;
    if (!data_.missing[sample].empty()) {
      missing_features_.assign(data_, coefficients_, data_.missing[sample]);
    }
  }

  /// Takes a patch into the sample's integral, and returns the log posterior there.
  const Patch& visit(const Grid& grid, Index patch) {
    Patch values = grid.baselines[patch];
    for (Index factor = 0; factor < factors(); ++factor) {
      values += tilts_(sample_, factor) * grid.nodes.monomial(patch, factor + 1);
    }
    if (!data_.missing[sample_].empty()) {
      values += grid.nodes.log_normaliser(missing_features_, patch);
    }
    peak_ = std::max(peak_, values.maxCoeff());
    return visits_.emplace_back(Visit{values, patch}).values;
  }

  /// The largest log posterior of the sample so far.
  [[nodiscard]] double peak() const { return peak_; }

  [[gnu::flatten]] void end_sample(Grid& grid) {
    Patch sum = Patch::Zero();
    for (Visit& visit : visits_) {
      // The floor keeps clear of subnormal numbers, which are slow.
      visit.values = bounded_exp<patch_size>((visit.values - peak_).max(-200));
      sum += visit.values;
    }
    const double total = sum.sum();
    visited_ += std::ssize(visits_);
    constexpr Index at_once = 5;  // All the moments of two factors.
    for (Index first = 1; first < moments_.cols(); first += at_once) {
      const auto sums = grid.nodes.monomial_sums<at_once>(visits_, first);
      for (Index column = first; column < std::min(first + at_once, moments_.cols()); ++column)
        moments_(sample_, column) = sums[column - first].sum() / total;
    }
    loss_ -= peak_ + std::log(total);
    if (derivatives_ != Derivatives::none)
      grid.mass.add(visits_, 1 / total, data_.missing[sample_]);
  }

  /// To be called when no more samples will visit the grid.
  void end_grid(Grid& grid) {
    if (derivatives_ == Derivatives::none || grid.baselines.empty()) return;
    for (Index feature = 0; feature < data_.features; ++feature) {
      grid.expectations.add(
          grid.nodes, feature, grid.mass.of_feature(feature),
          Matrix<double>::Map(expected_.col(feature).data(), factors() + 1, data_.slots),
          Matrix<double>::Map(curvature_.col(feature).data(), curvature_rows(),
                              pair_count(data_.slots)));
    }
  }

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const Matrix<double>& coefficients() const { return coefficients_; }
  [[nodiscard]] Index factors() const { return coefficients_.cols() - 1; }
  [[nodiscard]] const Matrix<double>& tilts() const { return tilts_; }
  [[nodiscard]] double loss() const { return loss_; }

  [[nodiscard]] double patches_per_sample() const {
    return static_cast<double>(visited_) / data_.sample_count();
  }

  /// Posterior means: samples x factors.
  [[nodiscard]] auto scores() const { return moments_.middleCols(1, factors()); }

  /// The posterior covariance of two factors, for each sample.
  [[nodiscard]] Eigen::ArrayXd covariances(Index a, Index b) const {
    return moments_.col(monomial_index(factors(), a + 1, b + 1)).array() -
           moments_.col(a + 1).array() * moments_.col(b + 1).array();
  }

  /// Of the loss, in the shape of the coefficients.
  [[nodiscard]] Matrix<double> gradient() const {
    Matrix<double> excess = data_.statistics(scores());
    for (Index d = 0; d <= factors(); ++d) {
      for (Index slot = 0, row = 0; slot < data_.slots; ++slot) {
        for (Index feature = 0; feature < data_.features; ++feature, ++row) {
          excess(row, d) = expected_(slot * (factors() + 1) + d, feature) - excess(row, d);
        }
      }
    }
    return data_.scaled(excess, data_.weights);
  }

  /// Of the expected complete-data loss, for each feature: between coefficient d of slot k and
  /// coefficient e of slot l.
  [[nodiscard]] auto curvature(Index k, Index d, Index l, Index e) const {
    const Index pair = pair_count(std::max(k, l)) + std::min(k, l);
    return curvature_.row(pair * curvature_rows() + monomial_index(factors(), d, e))
        .transpose()
        .cwiseProduct(data_.weights);
  }

 private:
  [[nodiscard]] Index curvature_rows() const {
    return derivatives_ == Derivatives::curvature ? monomial_count(factors()) : 0;
  }

  const Data& data_;
  Matrix<double> coefficients_;
  Derivatives derivatives_ = Derivatives::none;
  Matrix<double> tilts_;  ///< Samples x factors.
  FeatureGroup all_features_;

  Index sample_ = 0;
  FeatureGroup missing_features_;
  std::vector<Visit> visits_;
  double peak_ = 0;

  Index visited_ = 0;
  double loss_ = 0;
  Matrix<double> moments_;    ///< Samples x monomials; the prior's for a sample without data.
  Matrix<double> expected_;   ///< One column for each feature.
  Matrix<double> curvature_;  ///< One column for each feature.
};

}  // namespace factome::efa::detail
