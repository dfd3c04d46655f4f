#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/quadrature.hpp>
#include <factome/efa/pass.hpp>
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

  /// @param guesses A row for each sample of the data, from which it looks for its peak.
  void integrate(Pass& pass, double spacing, Indices samples, const Matrix<double>& guesses) {
    const std::vector<Position> likely = likely_positions(pass, spacing);
    spacing_ = spacing;
    tiles_.clear();
    directory_.clear();
    if (samples.empty()) return;
    grid_.reset(spacing_ * unit_offsets_);
    trail_.visitors.clear();
    for (const Position& position : likely) {
      if (patch_at(position) == none) lay_patch(position);
    }
    pass.evaluate(grid_);
    if (std::ssize(samples) >= crowd(pass)) samples = take_most_in_parts(pass, samples, guesses);
    for (const Index sample : samples) take(pass, grid_.walk, trail_, sample, guesses);
    pass.end_grid(grid_);
  }

  [[nodiscard]] Index patches() const { return std::ssize(tiles_); }

 private:
  static constexpr Index none = -1;

  // These do not depend on the threads, and so neither do the sums.
  static constexpr Index samples_per_scout = 32;
  static constexpr Index samples_per_part = 120;

  /// The samples from which they are taken in parts; fewer if their patches are laid beforehand.
  static Index crowd(const Pass& pass) { return pass.has_many_features() ? 500 : 2000; }

  using Position = std::array<std::int64_t, 2>;  ///< In patch widths.

  struct Tile {
    Position position;
    std::array<Index, 4> neighbours{none, none, none, none};  ///< Down and up along each axis.
  };

  struct Edge {
    Index patch;
    int side;
    double height;
  };

  /// Where a walk has been, and may go next.
  struct Trail {
    bool lays_patches = false;
    Indices visitors = {};  ///< For each patch, the last sample there.
    std::vector<Edge> frontier = {};
  };

  struct Part {
    Walk walk;
    Trail trail = {};
    Indices stranded = {};
  };

  /// Where the last pass found mass, on a lattice of this spacing. Threads share the laying of
  /// these patches well, which repays the few that no sample reaches only if features are many.
  [[nodiscard]] std::vector<Position> likely_positions(const Pass& pass, double spacing) const {
    std::vector<Position> positions;
    if (!pass.has_many_features()) return positions;
    for (Index patch = 0; patch < patches(); ++patch) {
      if (!grid_.walk.mass.lies_on(patch)) continue;
      Position& position = positions.emplace_back(tiles_[patch].position);
      for (std::int64_t& place : position)
        place = std::lrint(static_cast<double>(place) * spacing_ / spacing);
    }
    return positions;
  }

  /// Scouts lay out the patches, and the other samples then go over those in parallel. Returns the
  /// few that need more.
  Indices take_most_in_parts(Pass& pass, const Indices& samples, const Matrix<double>& guesses) {
    const Index count = std::ssize(samples);
    for (Index place = 0; place < count; place += samples_per_scout)
      take(pass, grid_.walk, trail_, samples[place], guesses);
    const Index part_count = fixed_parts(count / samples_per_part, 16);
    parts_.resize(part_count, {pass.make_walk()});
    parallel_each(part_count, pass.threads(), [&](Index item) {
      auto& [walk, trail, stranded] = parts_[item];
      walk.clear();
      walk.mass.reserve(patches());
      trail.visitors.assign(patches(), none);
      stranded.clear();
      const tiles::Rows own = tiles::equal_part(count, item, part_count);
      for (Index place = own.first; place < own.end(); ++place) {
        if (place % samples_per_scout != 0 && !take(pass, walk, trail, samples[place], guesses))
          stranded.push_back(samples[place]);
      }
    });
    Indices left;
    for (const Part& part : parts_) {
      grid_.walk.absorb(part.walk);
      left.insert(left.end(), part.stranded.begin(), part.stranded.end());
    }
    return left;
  }

  /// Climbs to the sample's one peak, and spreads out while the posterior matters. False, with
  /// nothing added, if that takes a patch which the trail may not lay.
  bool take(Pass& pass, Walk& walk, Trail& trail, Index sample, const Matrix<double>& guesses) {
    pass.begin_sample(walk, sample);
    trail.frontier.clear();
    Position start{};
    for (Index d = 0; d < factors_; ++d) start[d] = std::lrint(guesses(sample, d) / patch_width());
    const auto enter = [&](Index patch, const auto& position) {
      if (patch == none && !trail.lays_patches) return false;
      if (patch == none) {
        patch = lay_patch(position());
        pass.evaluate(grid_);
      }
      if (trail.visitors[patch] != sample) visit(pass, walk, trail, patch);
      return true;
    };
    if (!enter(patch_at(start), [&] { return start; })) return false;
    for (std::size_t next = 0; next < trail.frontier.size();) {  // It grows on the way.
      const Edge edge = trail.frontier[next++];
      if (edge.height < walk.peak - cutoff_) continue;
      const Tile& tile = tiles_[edge.patch];
      if (!enter(tile.neighbours[edge.side], [&] { return beside(tile.position, edge.side); }))
        return false;
    }
    pass.end_sample(walk, grid_);
    return true;
  }

  void visit(const Pass& pass, Walk& walk, Trail& trail, Index patch) const {
    trail.visitors[patch] = walk.sample;
    const Patch& values = pass.visit(walk, grid_, patch);
    const auto reach = [&](int side, double height) {
      if (height >= walk.peak - cutoff_) trail.frontier.push_back({patch, side, height});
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

  [[nodiscard]] double patch_width() const { return spacing_ * static_cast<double>(side_); }

  static Position beside(Position position, int side) {
    position[side / 2] += side % 2 == 0 ? -1 : 1;
    return position;
  }

  static std::int64_t key_of(const Position& position) {
    return position[1] * (std::int64_t{1} << 32) + position[0];
  }

  [[nodiscard]] Index patch_at(const Position& position) const {
    const auto entry = directory_.find(key_of(position));
    return entry == directory_.end() ? none : entry->second;
  }

  Index lay_patch(const Position& position) {
    const Index laid = patches();
    directory_.emplace(key_of(position), laid);
    tiles_.push_back({position});
    trail_.visitors.push_back(none);
    for (int side = 0; side < 2 * factors_; ++side) {
      const Index neighbour = tiles_[laid].neighbours[side] = patch_at(beside(position, side));
      if (neighbour != none) tiles_[neighbour].neighbours[side ^ 1] = laid;
    }
    Vector<double> centre(factors_);
    for (Index d = 0; d < factors_; ++d)
      centre(d) = patch_width() * static_cast<double>(position[d]);
    Pass::add_block(grid_, centre, [&](Index patch) -> Patch {
      Patch squared_norms = Patch::Zero();
      for (Index d = 1; d <= factors_; ++d)
        squared_norms += grid_.nodes.monomial(patch, d).square();
      return lattice_log_weights(squared_norms, factors_, spacing_);
    });
    return laid;
  }

  Grid grid_;
  Index factors_;
  Index side_;
  double cutoff_;  ///< Nodes this far below a sample's peak hold exp(-cutoff) of its mass.
  Matrix<double> unit_offsets_;
  double spacing_ = 0;
  std::vector<Tile> tiles_;
  std::unordered_map<std::int64_t, Index> directory_;
  Trail trail_{.lays_patches = true};
  std::vector<Part> parts_;
};

}  // namespace factome::efa::detail
