#pragma once
#include <algorithm>
#include <atomic>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/tiles.hpp>
#include <factome/efa/data.hpp>
#include <factome/efa/grid.hpp>
#include <factome/efa/node_set.hpp>
#include <span>
#include <vector>

namespace factome::efa::detail {

enum class Derivatives : std::uint8_t { none, gradient, curvature };

/// The E step. A sample enters only through its tilt t = sum of weight * call * loadings: its log
/// posterior is baseline + t . z. An integrator chooses the nodes and drives the pass.
class Pass {
 public:
  /// @param threads They share out the features, if there are many.
  Pass(const Data& data, Index factors, int threads = 1)
      : data_(data),
        threads_(threads),
        coefficients_(0, factors + 1),
        groups_(1 + (data.features - 1) / group_features) {}

  // Grids refer to the coefficients.
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  /// Takes some samples off another pass, which has begun; see `absorb`.
  void begin_part_of(const Pass& whole) {
    prepare(whole.coefficients_, whole.derivatives_);
    tilts_ = whole.tilts_;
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
    prepare(coefficients, derivatives);
    const Matrix<double> weighted = data_.scaled(coefficients_, data_.weights);
    tilts_ = data_.tilts(weighted.rightCols(factors()), threads_);
    loss_ -= weighted.col(0).dot(data_.totals);
  }

  [[nodiscard]] Walk make_walk() const { return {NodeMass(data_.features)}; }

  [[nodiscard]] Grid make_grid() const {
    return {make_walk(), NodeSet(data_, coefficients_, factors(), threads_)};
  }

  /// Adds a block of nodes; `log_weights(patch)` gives the quadrature weights of each new patch.
  /// It may be visited after `evaluate`.
  template <std::invocable<Index> LogWeights>
  static void add_block(Grid& grid, const VectorView<double>& centre,
                        const LogWeights& log_weights) {
    grid.nodes.add_block(centre);
    grid.walk.mass.reserve(grid.nodes.patches());
    for (Index patch = std::ssize(grid.baselines); patch < grid.nodes.patches(); ++patch)
      grid.baselines.emplace_back(log_weights(patch));
  }

  /// Completes the baselines of the new patches. Threads share many better than one.
  void evaluate(Grid& grid) {
    const Index groups = std::ssize(groups_);
    while (grid.evaluated < grid.nodes.patches()) {
      const Index count = std::min(grid.nodes.patches() - grid.evaluated, Index{128});
      normalisers_.resize(groups * count);
      const int threads = threads_for(data_.features * count, 256, threads_);
      parallel_each(groups, threads, [&](Index group) {
        for (Index place = 0; place < count; ++place) {
          normalisers_[group * count + place] =
              grid.nodes.log_normaliser(groups_[group], grid.evaluated + place);
        }
      });
      for (Index entry = 0; entry < groups * count; ++entry)
        grid.baselines[grid.evaluated + entry % count] -= normalisers_[entry];
      grid.evaluated += count;
    }
  }

  /// Several threads may take different samples from here to `end_sample`, each on its own walk.
  void begin_sample(Walk& walk, Index sample) const {
    walk.sample = sample;
    walk.visits.clear();
    walk.peak = -infinity;
    if (!data_.missing[sample].empty()) {
      walk.missing_features.assign(data_, coefficients_, data_.missing[sample]);
    }
  }

  /// Takes a patch into the sample's integral, and returns the log posterior there.
  const Patch& visit(Walk& walk, const Grid& grid, Index patch) const {
    Patch values = grid.baselines[patch];
    for (Index factor = 0; factor < factors(); ++factor) {
      values += tilts_(walk.sample, factor) * grid.nodes.monomial(patch, factor + 1);
    }
    if (!data_.missing[walk.sample].empty()) {
      values += grid.nodes.log_normaliser(walk.missing_features, patch);
    }
    walk.peak = std::max(walk.peak, values.maxCoeff());
    return walk.visits.emplace_back(Visit{values, patch}).values;
  }

  [[gnu::flatten]] void end_sample(Walk& walk, const Grid& grid) {
    Patch sum = Patch::Zero();
    for (Visit& visit : walk.visits) {
      // The floor keeps clear of subnormal numbers, which are slow.
      visit.values = bounded_exp<patch_size>((visit.values - walk.peak).max(-200));
      sum += visit.values;
    }
    const double total = sum.sum();
    walk.visited += std::ssize(walk.visits);
    constexpr Index at_once = 5;  // All the moments of two factors.
    for (Index first = 1; first < moments_.cols(); first += at_once) {
      const auto sums = grid.nodes.monomial_sums<at_once>(walk.visits, first);
      for (Index column = first; column < std::min(first + at_once, moments_.cols()); ++column)
        moments_(walk.sample, column) = sums[column - first].sum() / total;
    }
    walk.loss -= walk.peak + std::log(total);
    if (derivatives_ != Derivatives::none)
      walk.mass.add(walk.visits, 1 / total, data_.missing[walk.sample]);
  }

  /// To be called once, when no more samples will visit the grid.
  void end_grid(Grid& grid) {
    loss_ += grid.walk.loss;
    visited_ += grid.walk.visited;
    if (derivatives_ == Derivatives::none || grid.baselines.empty()) return;
    const int threads = threads_for(data_.features * grid.nodes.patches(), 4000, threads_);
    if (std::ssize(grid.expectations) < threads) grid.expectations.resize(threads);
    // Each thread keeps its large buffers, and takes few features at a time so as to end with the
    // others.
    const Index at_once = 1 + data_.features / (Index{32} * threads);
    std::atomic<Index> next = 0;
    parallel_each(threads, threads, [&](Index thread) {
      for (Index first = next.fetch_add(at_once); first < data_.features;
           first = next.fetch_add(at_once)) {
        for (Index feature = first; feature < std::min(first + at_once, data_.features); ++feature)
          add_expectations(grid, feature, grid.expectations[thread]);
      }
    });
  }

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const Matrix<double>& coefficients() const { return coefficients_; }
  [[nodiscard]] Index factors() const { return coefficients_.cols() - 1; }
  [[nodiscard]] const Matrix<double>& tilts() const { return tilts_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] bool has_many_features() const { return groups_.size() > 1; }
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
    Matrix<double> excess = data_.statistics(scores(), threads_);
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
  /// The most in a group. The groups do not depend on the threads, and so neither do the sums.
  static constexpr Index group_features = 128;

  void prepare(const MatrixView<double>& coefficients, Derivatives derivatives) {
    coefficients_ = coefficients;
    derivatives_ = derivatives;
    visited_ = 0;
    loss_ = 0;
    for (Index group = 0; group < std::ssize(groups_); ++group) {
      const auto [first, count] = tiles::equal_part(data_.features, group, std::ssize(groups_));
      groups_[group].assign(data_, coefficients_, std::span(data_.by_weight).subspan(first, count));
    }
    moments_.setZero(data_.calls.samples(), monomial_count(factors()));
    for (Index d = 0; d <= factors(); ++d) moments_.col(monomial_index(factors(), d, d)).setOnes();
    expected_.setZero((factors() + 1) * data_.slots, data_.features);
    curvature_.setZero(curvature_rows() * pair_count(data_.slots), data_.features);
  }

  void add_expectations(const Grid& grid, Index feature, Expectations& expectations) {
    expectations.add(grid.nodes, feature, grid.walk.mass,
                     Matrix<double>::Map(expected_.col(feature).data(), factors() + 1, data_.slots),
                     Matrix<double>::Map(curvature_.col(feature).data(), curvature_rows(),
                                         pair_count(data_.slots)));
  }

  [[nodiscard]] Index curvature_rows() const {
    return derivatives_ == Derivatives::curvature ? monomial_count(factors()) : 0;
  }

  const Data& data_;
  int threads_;
  Matrix<double> coefficients_;
  Derivatives derivatives_ = Derivatives::none;
  Matrix<double> tilts_;              ///< Samples x factors.
  std::vector<FeatureGroup> groups_;  ///< Together, all features.
  std::vector<Patch> normalisers_;    ///< Of each group, at some patches.

  Index visited_ = 0;
  double loss_ = 0;
  Matrix<double> moments_;    ///< Samples x monomials; the prior's for a sample without data.
  Matrix<double> expected_;   ///< One column for each feature.
  Matrix<double> curvature_;  ///< One column for each feature.
};

}  // namespace factome::efa::detail
