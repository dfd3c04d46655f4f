#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/quadrature.hpp>
#include <factome/efa/options.hpp>
#include <factome/efa/pass.hpp>
#include <factome/efa/posterior_mode.hpp>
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
    if (adaptive_) {
      PosteriorMode finder(pass);
      for (const Index sample : pass.data().informative) {
        const Matrix<double> scale = finder.find(sample, modes_[sample]);
        place(pass, adapted_rule(rule_, modes_[sample], scale));
        visit_all(pass, sample);
        pass.end_grid(grid_);
      }
    } else {
      place(pass, rule_);
      for (const Index sample : pass.data().informative) visit_all(pass, sample);
      pass.end_grid(grid_);
    }
  }

 private:
  void place(Pass& pass, const Rule& rule) {
    Vector<double> centre(pass.factors());
    Matrix<double> offsets = rule.nodes.topRows(padded_nodes_);
    for (Index first = 0; first < rule.nodes.rows(); first += padded_nodes_) {
      for (Index d = 0; d < centre.size(); ++d) {
        centre(d) = (rule.nodes(first, d) + rule.nodes(first + block_nodes_ - 1, d)) / 2;
        if (first == 0) offsets.col(d).array() -= centre(d);
      }
      if (first == 0) grid_.reset(offsets);
      pass.add_block(grid_, centre, [&](Index patch) {
        return Patch::Map(&rule.log_weights(patch * patch_size));
      });
    }
  }

  void visit_all(Pass& pass, Index sample) {
    pass.begin_sample(sample);
    for (Index patch = 0; patch < grid_.nodes.patches(); ++patch) pass.visit(grid_, patch);
    pass.end_sample(grid_);
  }

  Grid grid_;
  bool adaptive_;
  std::vector<Vector<double>> modes_;  ///< Of each sample, from the last pass.
  Index block_nodes_ = 0;
  Index padded_nodes_ = 0;
  Rule rule_;
};

}  // namespace factome::efa::detail
