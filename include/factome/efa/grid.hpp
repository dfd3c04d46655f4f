#pragma once
#include <factome/core/matrix.hpp>
#include <factome/efa/expectations.hpp>
#include <factome/efa/node_mass.hpp>
#include <factome/efa/node_set.hpp>
#include <vector>

// What a pass works on.

namespace factome::efa::detail {

/// One thread's way over a grid, sample after sample. Neighbours share no cache line.
struct alignas(128) Walk {
  // Sums over the samples that are done.
  NodeMass mass;
  double loss = 0;
  Index visited = 0;

  // The sample under way.
  Index sample = 0;
  FeatureGroup missing_features = {};
  std::vector<Visit> visits = {};
  double peak = 0;  ///< Its largest log posterior so far.

  void clear() {
    mass.clear();
    loss = 0;
    visited = 0;
  }

  void absorb(const Walk& other) {
    mass.absorb(other.mass);
    loss += other.loss;
    visited += other.visited;
  }
};

/// Nodes, with what a pass learns about them.
struct Grid {
  Walk walk;
  NodeSet nodes;
  std::vector<Expectations> expectations = {};  ///< For each thread.
  std::vector<Patch> baselines = {};  ///< Log weight - sum of A_j: what all samples have in common.
  Index evaluated = 0;                ///< The patches whose baselines include the A_j.

  void reset(const MatrixView<double>& offsets) {
    walk.clear();
    nodes.reset(offsets);
    baselines.clear();
    evaluated = 0;
  }
};

}  // namespace factome::efa::detail
