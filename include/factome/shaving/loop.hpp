#pragma once
#include <algorithm>
#include <cmath>
#include <exception>
#include <factome/core/execution.hpp>
#include <factome/shaving/options.hpp>
#include <factome/shaving/pool.hpp>
#include <factome/shaving/result.hpp>
#include <factome/shaving/rules.hpp>
#include <functional>
#include <vector>

namespace factome::shaving::detail {

using factome::detail::Cancelled;

inline void run_all(Index count, const Execution& execution,
                    const std::function<void(Index, Monitor&)>& work) {
  if (!parallel_for(count, execution, work)) throw Cancelled();
}

/// How many genes are left after each round. There is at least one round.
inline Indices schedule(Index genes, const Options& options) {
  const bool fixed = options.size_rule == SizeRule::fixed;
  const Index last = fixed ? options.size : std::min(genes, Index{5});
  if (fixed && !options.procedure.refit) return {last};
  Indices sizes;
  do {
    const auto share =
        static_cast<Index>(options.procedure.keep * static_cast<double>(genes) + 1e-9);
    genes = std::max(last, std::min(genes - 1, share));
    sizes.push_back(genes);
  } while (genes > last);
  return sizes;
}

/// What `score` ranks by; for `Score::alternating`, the copy number side.
inline double strength(const Matrix<double>& projections, Index row, Score score) {
  if (projections.cols() == 2 && score == Score::joint) {
    return std::abs(projections(row, 0) + projections(row, 1));
  }
  return std::abs(projections(row, score == Score::expression ? 1 : 0));
}

inline double sign_of(const Matrix<double>& projections, Index row) {
  return projections(row, 0) + (projections.cols() == 2 ? projections(row, 1) : 0) < 0 ? -1 : 1;
}

/// The places of the `count` weakest genes; weakest first if `sorted`. Of two that tie, the later
/// row of the input is the weaker.
inline Indices weakest(const Matrix<double>& projections, const Indices& genes, Score score,
                       Index count, bool sorted) {
  struct Entry {
    double strength;
    Index place;
  };
  std::vector<Entry> entries(genes.size());
  for (Index place = 0; place < std::ssize(genes); ++place) {
    entries[place] = {strength(projections, place, score), place};
  }
  const auto weaker = [&](const Entry& a, const Entry& b) {
    return a.strength != b.strength ? a.strength < b.strength : genes[a.place] > genes[b.place];
  };
  std::nth_element(entries.begin(), entries.begin() + count, entries.end(), weaker);
  if (sorted) std::sort(entries.begin(), entries.begin() + count, weaker);
  Indices places(count);
  for (Index rank = 0; rank < count; ++rank) places[rank] = entries[rank].place;
  return places;
}

/// For each place in the pool, whether it is one of the `count` that leave.
inline std::vector<bool> choose_leavers(const Matrix<double>& projections, const Indices& genes,
                                        Score score, Index count) {
  const bool alternating = score == Score::alternating;
  std::vector<Indices> queues{weakest(projections, genes, score, count, alternating)};
  if (alternating) queues.push_back(weakest(projections, genes, Score::expression, count, true));
  std::vector<bool> leaves(genes.size());
  for (std::size_t turn = 0; count > 0; ++turn) {
    const Index place = queues[turn % queues.size()][turn / queues.size()];
    count -= leaves[place] ? 0 : 1;
    leaves[place] = true;
  }
  return leaves;
}

/// What the size rule maximises, for the genes that stay.
template <std::floating_point Scalar>
double size_measure(const MatrixView<Scalar>& values, const Matrix<double>& projections,
                    const std::vector<bool>& leaves, SizeRule rule, int threads) {
  Vector<Scalar> signs(values.rows());
  for (Index place = 0; place < values.rows(); ++place) {
    signs(place) = leaves[place] ? 0 : static_cast<Scalar>(sign_of(projections, place));
  }
  Vector<double> alongs(values.cols());
  Vector<double> totals = Vector<double>::Zero(values.cols());
  parallel_each(values.cols(), threads_for(values.size(), pass_grain, threads), [&](Index column) {
    alongs(column) = values.col(column).dot(signs);
    if (rule == SizeRule::gap)
      totals(column) = values.col(column).cwiseProduct(signs).squaredNorm();
  });
  const double along = alongs.squaredNorm() / signs.squaredNorm();
  return totals.sum() > 0 ? along / totals.sum() : along;
}

/// A nested sequence of gene sets.
struct Path {
  std::vector<Round> rounds;
  std::vector<Vector<double>> directions;  ///< For each round, of length 1.
  Indices rounds_survived;                 ///< For each gene.
  Matrix<double> candidates;               ///< Of the first round.
};

/// The shaving loop: find a direction, and drop the genes that follow it least.
template <std::floating_point Scalar>
Path shave(const Stack<Scalar>& stack, const Rule<Scalar>& rule, const Options& options,
           int threads, Monitor& monitor, Matrix<double> gram = {}) {
  const Indices sizes = schedule(stack.genes(), options);
  Pool<Scalar> pool(stack, threads, std::move(gram));
  Path path;
  path.rounds_survived.resize(stack.genes());
  Vector<double> direction = Vector<double>::Zero(stack.values.cols());
  for (const Index size : sizes) {
    Round round{.genes = size};
    if (const std::optional<Direction> found = rule(pool)) {
      direction = found->weights / found->weights.norm();
      round.components = found->candidates.cols();
      round.convergence = found->convergence;
      if (path.rounds.empty()) path.candidates = found->candidates;
    }
    if (!monitor.proceed()) throw Cancelled();

    const Matrix<double> projections =
        project<Scalar>(pool.values(), stack.blocks, direction, threads);
    const std::vector<bool> leaves =
        choose_leavers(projections, pool.genes(), options.procedure.score, pool.size() - size);
    if (options.size_rule != SizeRule::fixed) {
      round.measure =
          size_measure<Scalar>(pool.values(), projections, leaves, options.size_rule, threads);
    }
    Indices places;
    for (Index place = pool.size() - 1; place >= 0; --place) {
      if (leaves[place]) {
        places.push_back(place);
      } else {
        ++path.rounds_survived[pool.genes()[place]];
      }
    }
    if (size > sizes.back()) pool.remove(places);
    path.rounds.push_back(round);
    path.directions.push_back(direction);
  }
  return path;
}

}  // namespace factome::shaving::detail
