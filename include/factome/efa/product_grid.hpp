#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/in_order.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/quadrature.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/pass.hpp>
#include <factome/efa/posterior_mode.hpp>
#include <optional>
#include <span>
#include <vector>

namespace factome::efa::detail {

/// Integrates by the product of a one-dimensional rule: one grid for all samples, as in the paper,
/// or one around each sample's mode.
class ProductGrid {
 public:
  ProductGrid(const Pass& pass, const Rule& line, Nodes nodes)
      : grid_(pass.make_grid()),
        adaptive_(nodes == Nodes::adaptive),
        modes_(pass.data().calls.samples(), Vector<double>::Zero(pass.factors())) {
    const Index factors = pass.factors();
    // A block spans the first axes. Weightless copies of a node fill its last patch.
    const Index points = line.nodes.rows();
    block_nodes_ = factors == 1 || points >= patch_size ? points : points * points;
    padded_nodes_ = round_up(block_nodes_, patch_size);
    const Rule product = product_rule(line, factors);
    Indices sources(product.nodes.rows() / block_nodes_ * padded_nodes_);
    rule_.log_weights.setConstant(std::ssize(sources), -infinity);
    for (Index node = 0; node < std::ssize(sources); ++node) {
      const Index within = node % padded_nodes_;
      sources[node] = node / padded_nodes_ * block_nodes_ + std::min(within, block_nodes_ - 1);
      if (within < block_nodes_) rule_.log_weights(node) = product.log_weights(sources[node]);
    }
    rule_.nodes = pick_rows(product.nodes, sources);
  }

  void integrate(Pass& pass) {
    const Indices& samples = pass.data().informative;
    if (!adaptive_) {
      place(pass, grid_, rule_);
      for (const Index sample : samples) visit_all(pass, grid_, sample);
      pass.end_grid(grid_);
    } else if (const Index parts = part_count(pass.data()); parts > 1) {
      follow_in_parts(pass, parts);
    } else {
      follow(pass, grid_, samples);
    }
  }

 private:
  [[nodiscard]] Index part_count(const Data& data) const {
    const Index samples = std::ssize(data.informative);
    const Index work = data.features * samples * rule_.nodes.rows();
    return fixed_parts(std::min(work / 2'000'000, samples / 4), 16);
  }

  /// Gives each sample nodes around its mode.
  void follow(Pass& pass, Grid& grid, std::span<const Index> samples) {
    PosteriorMode finder(pass);
    for (const Index sample : samples) {
      const Matrix<double> scale = finder.find(sample, modes_[sample]);
      place(pass, grid, adapted_rule(rule_, modes_[sample], scale));
      visit_all(pass, grid, sample);
      pass.end_grid(grid);
    }
  }

  void follow_in_parts(Pass& pass, Index parts) {
    const std::span<const Index> all = pass.data().informative;
    const auto samples = [&](Index part) {
      const auto [first, count] = tiles::equal_part(std::ssize(all), part, parts);
      return all.subspan(first, count);
    };
    std::vector<std::optional<Pass>> passes(slot_count(pass.threads()));
    const auto work = [&](Index part, Index slot) {
      Pass& own = passes[slot].emplace(pass.data(), pass.factors());
      own.begin_part_of(pass);
      Grid grid = own.make_grid();
      follow(own, grid, samples(part));
    };
    Index done = 0;
    const auto absorb = [&](Index slot) {
      pass.absorb(*passes[slot], samples(done++));
      return true;
    };
    parallel_in_order(parts, {pass.threads()}, {.work = work, .finish = absorb});
  }

  void place(Pass& pass, Grid& grid, const Rule& rule) const {
    Vector<double> centre(pass.factors());
    Matrix<double> offsets = rule.nodes.topRows(padded_nodes_);
    for (Index first = 0; first < rule.nodes.rows(); first += padded_nodes_) {
      for (Index d = 0; d < centre.size(); ++d) {
        centre(d) = (rule.nodes(first, d) + rule.nodes(first + block_nodes_ - 1, d)) / 2;
        if (first == 0) offsets.col(d).array() -= centre(d);
      }
      if (first == 0) grid.reset(offsets);
      Pass::add_block(grid, centre, [&](Index patch) {
        return Patch::Map(&rule.log_weights(patch * patch_size));
      });
    }
    pass.evaluate(grid);
  }

  static void visit_all(Pass& pass, Grid& grid, Index sample) {
    pass.begin_sample(grid.walk, sample);
    for (Index patch = 0; patch < grid.nodes.patches(); ++patch) pass.visit(grid.walk, grid, patch);
    pass.end_sample(grid.walk, grid);
  }

  Grid grid_;
  bool adaptive_;
  std::vector<Vector<double>> modes_;  ///< Of each sample, from the last pass.
  Index block_nodes_ = 0;
  Index padded_nodes_ = 0;
  Rule rule_;
};

}  // namespace factome::efa::detail
