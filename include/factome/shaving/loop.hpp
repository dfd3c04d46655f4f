#pragma once
#include <algorithm>
#include <exception>
#include <factome/core/execution.hpp>
#include <factome/shaving/departures.hpp>
#include <factome/shaving/options.hpp>
#include <factome/shaving/pool.hpp>
#include <factome/shaving/result.hpp>
#include <factome/shaving/rules.hpp>
#include <functional>
#include <span>
#include <utility>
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

/// A nested sequence of gene sets.
struct Path {
  std::vector<Round> rounds;
  std::vector<Vector<double>> directions;  ///< Of length 1; one for each round, or one for all.
  Indices rounds_survived;                 ///< For each gene.
  Matrix<double> candidates;               ///< Of the first round.
  Matrix<double> projections;              ///< Of all genes, on the first direction.
};

/// The shaving loop: find a direction, and drop the genes that follow it least.
template <std::floating_point Scalar>
Path shave(const Stack<Scalar>& stack, const Rule<Scalar>& rule, const Options& options,
           int threads, Monitor& monitor, Matrix<double> gram = {}) {
  const Indices sizes = schedule(stack.genes(), options);
  const Index rounds = std::ssize(sizes);
  const Index per_direction = options.procedure.refit ? 1 : rounds;
  Pool<Scalar> pool(stack, threads, std::move(gram));
  Path path{std::vector<Round>(rounds), {}, Indices(stack.genes(), rounds), {}, {}};
  Vector<double> direction = Vector<double>::Zero(stack.values.cols());
  for (Index first = 0; first < rounds; first += per_direction) {
    if (const std::optional<Direction> found = rule(pool)) {
      direction = found->weights / found->weights.norm();
      path.rounds[first].components = found->candidates.cols();
      path.rounds[first].convergence = found->convergence;
      if (first == 0) path.candidates = found->candidates;
    }
    if (!monitor.proceed()) throw Cancelled();

    Matrix<double> projections = project<Scalar>(pool.values(), stack.blocks, direction, threads);
    const Departures departures = depart(projections, pool.genes(), options.procedure.score,
                                         std::span(sizes).subspan(first, per_direction));
    const Vector<double> measures =
        options.size_rule == SizeRule::fixed
            ? Vector<double>()
            : size_measures<Scalar>(pool.values(), projections, departures, options.size_rule,
                                    threads);
    for (Index step = 0; step < per_direction; ++step) {
      Round& round = path.rounds[first + step];
      round.genes = sizes[first + step];
      if (measures.size() > 0) round.measure = measures(step);
      for (const Index place : departures.leavers[step])
        path.rounds_survived[pool.genes()[place]] = first + step;
    }
    if (first + per_direction < rounds) pool.remove(departures.leavers.front());
    if (first == 0) path.projections = std::move(projections);
    path.directions.push_back(direction);
  }
  return path;
}

}  // namespace factome::shaving::detail
