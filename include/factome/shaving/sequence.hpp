#pragma once
#include <algorithm>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/shaving/select.hpp>
#include <factome/shaving/shuffles.hpp>
#include <functional>
#include <utility>

// One cluster after another, each in what those before it leave unexplained.

namespace factome::shaving::detail {

/// What a cluster explains: in each block, loadings * profile'.
struct Factor {
  Matrix<double> profiles;  ///< Samples x blocks.
  Matrix<double> loadings;  ///< Genes x blocks.
};

/// The stack has a mean square of 1, so a profile below this is rounding error.
template <std::floating_point Scalar>
bool is_negligible(const VectorView<double>& profile) {
  return profile.norm() <= rank_tolerance<Scalar>;
}

template <std::floating_point Scalar>
Factor factor_of(const Stack<Scalar>& stack, const Selection& selection, int threads) {
  const Index members = std::ssize(selection.members);
  Matrix<double> profiles(stack.width(), stack.blocks);
  parallel_each(profiles.size(), threads_for(members * profiles.size(), pass_grain, threads),
                [&](Index column) {
                  double sum = 0;
                  for (Index place = 0; place < members; ++place)
                    sum += selection.signs(place) * stack.values(selection.members[place], column);
                  profiles(column) = sum / static_cast<double>(members);
                });
  Vector<double> regressor = Vector<double>::Zero(stack.values.cols());
  for (Index block = 0; block < stack.blocks; ++block) {
    if (is_negligible<Scalar>(profiles.col(block))) continue;
    regressor.segment(block * stack.width(), stack.width()) =
        profiles.col(block) / profiles.col(block).squaredNorm();
  }
  return {profiles, project<Scalar>(stack.values, stack.blocks, regressor, threads)};
}

/// Takes the factor away, and returns the mean square that is left in the emptiest block.
template <std::floating_point Scalar>
double deflate(Stack<Scalar>& stack, const Factor& factor, int threads) {
  const Matrix<Scalar> loadings = factor.loadings.cast<Scalar>();
  Matrix<double> squares(stack.width(), stack.blocks);
  parallel_each(
      squares.size(), threads_for(stack.values.size(), pass_grain, threads), [&](Index column) {
        auto values = stack.values.col(column);
        values -=
            static_cast<Scalar>(factor.profiles(column)) * loadings.col(column / stack.width());
        squares(column) = values.squaredNorm();
      });
  return std::min(squares.col(0).mean(), squares.col(stack.blocks - 1).mean()) /
         static_cast<double>(stack.genes());
}

/// Deflation projects each block off its profile, and the same on both sides of the Gram matrix
/// saves a pass over the genes.
template <std::floating_point Scalar>
void deflate_gram(Matrix<double>& gram, const Matrix<double>& profiles) {
  for (int side = 0; side < 2; ++side) {
    for (Index block = 0; block < profiles.cols(); ++block) {
      if (is_negligible<Scalar>(profiles.col(block))) continue;
      const Vector<double> axis = profiles.col(block).normalized();
      auto part = gram.middleCols(block * axis.size(), axis.size());
      const Vector<double> along = times_thin(part, axis);
      for (Index sample = 0; sample < axis.size(); ++sample)
        part.col(sample) -= axis(sample) * along;
    }
    if (side == 0) gram.transposeInPlace();
  }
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
  return select(stack, counted, setting, execution.threads, monitor, std::move(gram));
}

/// Is shown each cluster, with the data in which it was found.
template <std::floating_point Scalar>
using Visit = std::function<void(const Stack<Scalar>&, const Setting&, const Selection&)>;

/// @param gram Of the stack, if it is known.
template <std::floating_point Scalar>
void find_clusters(Stack<Scalar> stack, Matrix<double> gram, Setting setting,
                   const Execution& execution, const Visit<Scalar>& visit) {
  const Options& options = setting.options;
  const int threads = execution.threads;
  for (;;) {
    const bool is_last = setting.cluster + 1 == options.clusters;
    Matrix<double> own = is_last ? std::exchange(gram, {}) : gram;
    const Selection selection =
        options.size_rule == SizeRule::fixed
            ? select_with_progress(stack, setting, execution, std::move(own))
            : select_with_shuffles(stack, setting, execution, std::move(own));
    visit(stack, setting, selection);
    if (is_last) return;
    const Factor factor = factor_of(stack, selection, threads);
    const double left = deflate(stack, factor, threads);
    if (left <= rank_tolerance<Scalar>) return;
    // The Gram matrix keeps the rounding error of the whole, which could swamp a small remainder.
    if (left < 0.1) gram.resize(0, 0);
    if (gram.size() > 0) deflate_gram<Scalar>(gram, factor.profiles);
    ++setting.cluster;
  }
}

}  // namespace factome::shaving::detail
