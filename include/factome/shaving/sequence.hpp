#pragma once
#include <factome/core/symmetric_eigen.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/shaving/select.hpp>
#include <factome/shaving/shuffles.hpp>
#include <functional>

// One cluster after another, each in what those before it leave unexplained.

namespace factome::shaving::detail {

/// What a cluster explains: in each block, loadings * profile'.
struct Factor {
  Matrix<double> profiles;  ///< Samples x blocks.
  Matrix<double> loadings;  ///< Genes x blocks.
};

template <std::floating_point Scalar>
Factor factor_of(const Stack<Scalar>& stack, const Selection& selection) {
  Matrix<double> profiles(stack.width(), stack.blocks);
  Vector<double> regressor = Vector<double>::Zero(stack.values.cols());
  for (Index block = 0; block < stack.blocks; ++block) {
    profiles.col(block) =
        transpose_times_thin(stack.rows(selection.members, block), selection.signs);
    profiles.col(block) /= static_cast<double>(selection.members.size());
    // The stack has a mean square of 1, so a profile below this is rounding error.
    const double squares = profiles.col(block).squaredNorm();
    if (squares > std::pow(rank_tolerance<Scalar>, 2)) {
      regressor.segment(block * stack.width(), stack.width()) = profiles.col(block) / squares;
    }
  }
  return {profiles, project<Scalar>(stack.values, stack.blocks, regressor)};
}

/// Takes the factor away. False if a block has nothing left.
template <std::floating_point Scalar>
bool deflate(Stack<Scalar>& stack, const Factor& factor) {
  bool remains = true;
  for (Index block = 0; block < stack.blocks; ++block) {
    const Vector<Scalar> loadings = factor.loadings.col(block).cast<Scalar>();
    for (Index sample = 0; sample < stack.width(); ++sample) {
      stack.values.col(block * stack.width() + sample) -=
          static_cast<Scalar>(factor.profiles(sample, block)) * loadings;
    }
    const auto cells = static_cast<double>(stack.genes() * stack.width());
    remains = remains && stack.sum_of_squares(block) > rank_tolerance<Scalar> * cells;
  }
  return remains;
}

/// Of a fixed size. It reports each round.
template <std::floating_point Scalar>
Selection select_with_progress(const Stack<Scalar>& stack, const Setting& setting,
                               const Execution& execution, Matrix<double> gram) {
  Monitor monitor(execution, std::ssize(schedule(stack.genes(), setting.options)));
  const Rule<Scalar> rule = rule_of<Scalar>(setting.options.procedure, monitor);
  const Rule<Scalar> counted = [&](Pool<Scalar>& pool) {
    monitor.finish_item();
    return rule(pool);
  };
  return select(stack, counted, setting, static_cast<int>(thread_count(execution)), monitor,
                std::move(gram));
}

/// Is shown each cluster, with the data in which it was found.
template <std::floating_point Scalar>
using Visit = std::function<void(const Stack<Scalar>&, const Setting&, const Selection&)>;

/// @param gram Of the stack, if it is known.
template <std::floating_point Scalar>
void find_clusters(Stack<Scalar> stack, Matrix<double> gram, Setting setting,
                   const Execution& execution, const Visit<Scalar>& visit) {
  const Options& options = setting.options;
  for (;;) {
    const Selection selection =
        options.size_rule == SizeRule::fixed
            ? select_with_progress(stack, setting, execution, std::exchange(gram, {}))
            : select_with_shuffles(stack, setting, execution, std::exchange(gram, {}));
    visit(stack, setting, selection);
    if (++setting.cluster == options.clusters || !deflate(stack, factor_of(stack, selection)))
      return;
  }
}

}  // namespace factome::shaving::detail
