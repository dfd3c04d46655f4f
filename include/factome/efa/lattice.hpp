#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/quadrature.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/pass.hpp>
#include <numbers>
#include <unordered_map>
#include <vector>

namespace factome::efa::detail {

/// An unbounded lattice of one spacing in one or two dimensions. Its patches (16 nodes in a line,
/// or 4 x 4) are evaluated when a sample first reaches them.
class LatticeSheet {
 public:
  explicit LatticeSheet(const Pass& pass)
      : grid_(pass.make_grid()),
        factors_(pass.factors()),
        side_(factors_ == 1 ? patch_size : 4),
        cutoff_(9.5 + std::log(pass.data().sample_count() + 40)) {
    const double half = static_cast<double>(side_ - 1) / 2;
    unit_offsets_ = product_rule(lattice_rule(side_, half), factors_).nodes;
  }

  void reset(double spacing) {
    spacing_ = spacing;
    tiles_.clear();
    directory_.clear();
  }

  /// Climbs from its row of `guesses` to the sample's one peak, and spreads out while the posterior
  /// matters.
  void integrate(Pass& pass, Index sample, const Matrix<double>& guesses) {
    if (tiles_.empty()) grid_.reset(spacing_ * unit_offsets_);
    pass.begin_sample(sample);
    Position start{};
    for (Index d = 0; d < factors_; ++d) start[d] = std::lrint(guesses(sample, d) / patch_width());
    visit(pass, sample, patch_at(pass, start));
    for (std::size_t next = 0; next < frontier_.size();) {  // It grows on the way.
      const Edge edge = frontier_[next++];
      if (edge.height < pass.peak() - cutoff_) continue;
      const Index patch = neighbour(pass, edge);
      if (tiles_[patch].visitor != sample) visit(pass, sample, patch);
    }
    frontier_.clear();
    pass.end_sample(grid_);
  }

  [[nodiscard]] Index patches() const { return std::ssize(tiles_); }

  void finish(Pass& pass) {
    if (!tiles_.empty()) pass.end_grid(grid_);
  }

 private:
  static constexpr Index none = -1;

  using Position = std::array<std::int64_t, 2>;  ///< In patch widths.

  struct Tile {
    Position position;
    std::array<Index, 4> neighbours{none, none, none, none};  ///< Down and up along each axis.
    Index visitor = none;
  };

  struct Edge {
    Index patch;
    int side;
    double height;
  };

  [[nodiscard]] double patch_width() const { return spacing_ * static_cast<double>(side_); }

  void visit(Pass& pass, Index sample, Index patch) {
    tiles_[patch].visitor = sample;
    const Patch& values = pass.visit(grid_, patch);
    const auto reach = [&](int side, double height) {
      if (height >= pass.peak() - cutoff_) frontier_.push_back({patch, side, height});
    };
    if (factors_ == 1) {
      reach(0, values(0));
      reach(1, values(patch_size - 1));
    } else {
      const auto highest = [&](Index first, Index stride) {
        return std::max({values(first), values(first + stride), values(first + 2 * stride),
                         values(first + 3 * stride)});
      };
      reach(0, highest(0, 4));
      reach(1, highest(3, 4));
      reach(2, highest(0, 1));
      reach(3, highest(12, 1));
    }
  }

  Index neighbour(Pass& pass, const Edge& edge) {
    if (tiles_[edge.patch].neighbours[edge.side] == none) {
      Position position = tiles_[edge.patch].position;
      position[edge.side / 2] += edge.side % 2 == 0 ? -1 : 1;
      const Index found = patch_at(pass, position);
      tiles_[edge.patch].neighbours[edge.side] = found;
      tiles_[found].neighbours[edge.side ^ 1] = edge.patch;
    }
    return tiles_[edge.patch].neighbours[edge.side];
  }

  Index patch_at(Pass& pass, const Position& position) {
    const std::int64_t key = position[1] * (std::int64_t{1} << 32) + position[0];
    const auto [entry, is_new] = directory_.try_emplace(key, std::ssize(tiles_));
    if (is_new) {
      tiles_.push_back({position});
      Vector<double> centre(factors_);
      for (Index d = 0; d < factors_; ++d)
        centre(d) = patch_width() * static_cast<double>(position[d]);
      pass.add_block(grid_, centre, [&](Index patch) -> Patch {
        Patch squared_norms = Patch::Zero();
        for (Index d = 1; d <= factors_; ++d)
          squared_norms += grid_.nodes.monomial(patch, d).square();
        return lattice_log_weights(squared_norms, factors_, spacing_);
      });
    }
    return entry->second;
  }

  Grid grid_;
  Index factors_;
  Index side_;
  double cutoff_;  ///< Nodes this far below a sample's peak hold exp(-cutoff) of its mass.
  Matrix<double> unit_offsets_;
  double spacing_ = 0;
  std::vector<Tile> tiles_;
  std::unordered_map<std::int64_t, Index> directory_;
  std::vector<Edge> frontier_;
};

/// Integrates over one or two factors on lattices that follow the width of the posteriors.
/// Samples share sheets whose spacings double, so that a narrow posterior does not force its fine
/// spacing on a wide one.
class Lattice {
 public:
  explicit Lattice(const Pass& pass)
      : levels_(pass.data().calls.samples(), 0),
        guesses_(Matrix<double>::Zero(pass.data().calls.samples(), pass.factors())) {}

  void integrate(Pass& pass) {
    const int levels = *std::max_element(levels_.begin(), levels_.end()) + 1;
    while (std::ssize(sheets_) < levels) sheets_.emplace_back(pass);
    patches_ = 0;
    for (int level = 0; level < levels; ++level) {
      sheets_[level].reset(spacing(level));
      for (const Index sample : pass.data().informative) {
        if (levels_[sample] == level) sheets_[level].integrate(pass, sample, guesses_);
      }
      sheets_[level].finish(pass);
      patches_ += sheets_[level].patches();
    }
    guesses_ = pass.scores();
  }

  /// True if the last pass was too coarse; the next one will be finer.
  bool refine(const Pass& pass) {
    Eigen::ArrayXd wanted = allowed_spacings(pass);
    bool too_coarse = false;
    double least = infinity;
    for (Index sample = 0; sample < wanted.size(); ++sample) {
      const double present = spacing(levels_[sample]);
      too_coarse = too_coarse || present > wanted(sample);
      // A coarse lattice misjudges the width, so approach it in steps. The margins spare a change
      // of lattice at every small move.
      wanted(sample) = std::max(margin * wanted(sample), 0.6 * present);
      least = std::min(least, wanted(sample));
    }
    if (too_coarse || finest_ < margin * least) {
      finest_ = too_coarse ? std::min(finest_, least) : least;
      for (Index sample = 0; sample < wanted.size(); ++sample) {
        levels_[sample] = std::ilogb(wanted(sample) / finest_);
      }
    }
    return too_coarse;
  }

  /// Those of the last pass, however many samples shared each.
  [[nodiscard]] Index patches() const { return patches_; }

  [[nodiscard]] bool is_at_its_finest() const { return finest_ < finest_allowed; }

 private:
  static constexpr double margin = 0.92;
  static constexpr double finest_allowed = 0.005;

  [[nodiscard]] double spacing(int level) const { return finest_ * (1 << level); }

  /// On a normal posterior of standard deviation s, spacing h errs by 2 exp(-2 pi^2 s^2 / h^2).
  /// A steep feature cuts a sharp edge into even a wide posterior, and sets a limit of its own.
  static Eigen::ArrayXd allowed_spacings(const Pass& pass) {
    // The errors of the samples have random signs, and together should stay near 2e-5.
    const double error = 2e-5 / std::sqrt(pass.data().sample_count() + 40);
    const double deviations = std::numbers::pi * std::sqrt(2 / std::log(2 / error));
    const double widest = std::clamp(1.25 / steepest_loading(pass.coefficients()), 0.05, 1.0);

    const Index last = pass.factors() - 1;
    const Eigen::ArrayXd first_variances = pass.covariances(0, 0);
    const Eigen::ArrayXd last_variances = pass.covariances(last, last);
    const Eigen::ArrayXd covariances = pass.covariances(0, last);
    Eigen::ArrayXd allowed(covariances.size());
    for (Index sample = 0; sample < allowed.size(); ++sample) {
      double least_variance = (first_variances(sample) + last_variances(sample)) / 2;
      if (last > 0) {
        least_variance -= std::hypot(first_variances(sample) - least_variance, covariances(sample));
      }
      allowed(sample) =
          std::clamp(deviations * std::sqrt(std::max(least_variance, 0.0)), finest_allowed, widest);
    }
    return allowed;
  }

  double finest_ = 0.2;
  Index patches_ = 0;
  std::vector<int> levels_;  ///< For each sample, how often the finest spacing is doubled.
  Matrix<double> guesses_;   ///< The scores of the last pass.
  std::vector<LatticeSheet> sheets_;
};

}  // namespace factome::efa::detail
