#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/pick.hpp>
#include <factome/core/text.hpp>
#include <factome/shaving/permutation.hpp>
#include <factome/shaving/result.hpp>
#include <factome/shaving/sequence.hpp>
#include <factome/stats/ranks.hpp>
#include <utility>
#include <vector>

// From a selection among the rows of the stack to what the caller is told.

namespace factome::shaving::detail {

/// The rows of the input that are in the stack.
struct UsedGenes {
  Indices rows;
  Index total = 0;

  /// A row for each gene of the input, with NaN for those left out.
  [[nodiscard]] Matrix<double> spread(const Matrix<double>& values) const {
    Matrix<double> all = Matrix<double>::Constant(total, values.cols(), missing_value<>);
    for (Index column = 0; column < values.cols(); ++column) {
      for (Index row = 0; row < values.rows(); ++row) all(rows[row], column) = values(row, column);
    }
    return all;
  }

  [[nodiscard]] Indices left_out() const {
    Indices others = all_indices(total);
    std::erase_if(others,
                  [&](Index gene) { return std::binary_search(rows.begin(), rows.end(), gene); });
    return others;
  }
};

/// Over the samples that have both values.
template <std::floating_point Scalar>
double correlation_between_blocks(const Blocks<Scalar>& blocks, Index gene) {
  if (blocks.size() == 1) return missing_value<>;
  Matrix<double> pairs(blocks[0]->cols(), 2);
  Index count = 0;
  for (Index sample = 0; sample < pairs.rows(); ++sample) {
    pairs(count, 0) = (*blocks[0])(gene, sample);
    pairs(count, 1) = (*blocks[1])(gene, sample);
    count += std::isnan(pairs(count, 0) + pairs(count, 1)) ? 0 : 1;
  }
  return stats::pearson(pairs.col(0).head(count), pairs.col(1).head(count));
}

template <std::floating_point Scalar>
Cluster describe(const Blocks<Scalar>& blocks, const UsedGenes& genes, const Stack<Scalar>& stack,
                 const Setting& setting, const Selection& selection) {
  const int threads = setting.options.execution.threads;
  const Factor factor = factor_of(stack, selection, threads);
  MemberRows rows = member_rows(stack, selection.members, threads);
  Cluster cluster;
  cluster.members = pick(genes.rows, selection.members);
  cluster.signs = selection.signs;
  cluster.correlations.resize(cluster.signs.size());
  // A gene's values lie far apart, so that each costs as much as ten in a pass.
  const int readers = threads_for(10 * rows.front().size(), pass_grain, threads);
  parallel_each(cluster.signs.size(), readers, [&](Index place) {
    cluster.correlations(place) = correlation_between_blocks(blocks, cluster.members[place]);
  });
  cluster.profiles = factor.profiles;
  cluster.coherence = cluster.variance_explained = Vector<double>::Zero(stack.blocks);
  for (Index block = 0; block < stack.blocks; ++block) {
    const double squares = factor.profiles.col(block).squaredNorm();
    if (squares == 0) continue;
    cluster.coherence(block) =
        static_cast<double>(rows[block].rows()) * squares / rows[block].squaredNorm();
    // Before any cluster was taken away, a block had a mean square of 1.
    cluster.variance_explained(block) = squares * factor.loadings.col(block).squaredNorm() /
                                        static_cast<double>(stack.genes() * stack.width());
  }
  cluster.statistic = test_statistic(std::move(rows), setting);
  cluster.projections = genes.spread(selection.projections);
  cluster.loadings = genes.spread(factor.loadings);
  cluster.stability = Vector<double>::Constant(genes.total, missing_value<>);
  cluster.rounds_survived.resize(genes.total);
  for (Index row = 0; row < stack.genes(); ++row) {
    cluster.rounds_survived[genes.rows[row]] = selection.path.rounds_survived[row];
  }
  cluster.rounds = selection.path.rounds;
  return cluster;
}

/// How many genes outside the cluster score exactly as its weakest member does.
inline Index ties_at_the_cut(const Cluster& cluster, Score score) {
  double least = infinity;
  for (const Index gene : cluster.members)
    least = std::min(least, strength(cluster.projections, gene, score));
  const auto count_tied = [&](const Indices& genes) {
    return std::count_if(genes.begin(), genes.end(), [&](Index gene) {
      return strength(cluster.projections, gene, score) == least;
    });
  };
  return count_tied(all_indices(cluster.projections.rows())) - count_tied(cluster.members);
}

inline void add_diagnostics(Diagnostics& diagnostics, const Cluster& cluster, Index number,
                            Score score) {
  Index unfinished = 0;
  for (const Round& round : cluster.rounds) {
    diagnostics.iterations += round.convergence.iterations;
    if (round.convergence.stop == Stop::converged) continue;
    diagnostics.stop = round.convergence.stop;
    ++unfinished;
  }
  if (unfinished > 0) {
    diagnostics.warnings.push_back(text("cluster ", number, ": ICA did not converge in ",
                                        unfinished, " of ", cluster.rounds.size(),
                                        " rounds; try fewer components or more iterations"));
  }
  if (const Index ties = ties_at_the_cut(cluster, score); ties > 0) {
    diagnostics.warnings.push_back(
        text("cluster ", number, ": ", ties,
             " other genes score exactly as its weakest member; ties go to the earlier row"));
  }
}

}  // namespace factome::shaving::detail
