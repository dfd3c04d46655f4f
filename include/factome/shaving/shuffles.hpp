#pragma once
#include <factome/core/large_matrix.hpp>
#include <factome/core/random.hpp>
#include <factome/core/tiles.hpp>
#include <factome/shaving/select.hpp>
#include <utility>
#include <vector>

// An automatic size: the loop on the data, against the loop on data without any pattern.

namespace factome::shaving::detail {

template <std::floating_point Scalar>
Stack<Scalar> shuffled_within_rows(const Stack<Scalar>& original, const Random& first,
                                   int threads) {
  Stack<Scalar> stack{large_matrix<Scalar>(original.genes(), original.values.cols(), threads),
                      original.blocks};
  const Index width = stack.width();
  for (Index block = 0; block < stack.blocks; ++block) {
    const auto shuffle_chunk = [&](tiles::Rows chunk) {
      Random random = first.ahead((block * stack.genes() + chunk.first) * (width - 1));
      Indices partners(width);
      Matrix<Scalar> strip;  // A gene a column, so that its swaps stay in the cache.
      for (const tiles::Rows rows : tiles::split(chunk, tiles::strip_rows<Scalar>)) {
        strip = original.block(block).middleRows(rows.first, rows.count).transpose();
        for (auto gene : strip.colwise()) {
          // Drawn first, or each swap would wait for its random number.
          for (Index last = width - 1; last > 0; --last) partners[last] = random.below(last + 1);
          for (Index last = width - 1; last > 0; --last)
            std::swap(gene(last), gene(partners[last]));
        }
        stack.block(block).middleRows(rows.first, rows.count) = strip.transpose();
      }
    };
    tiles::for_each_chunk(stack.genes(), threads, shuffle_chunk, tiles::tile_rows<float>);
  }
  return stack;
}

/// Runs the loop on the data and on its shuffles side by side, and notes their mean measures in
/// the setting.
template <std::floating_point Scalar>
Selection select_with_shuffles(const Stack<Scalar>& stack, Setting& setting,
                               const Execution& execution, Matrix<double> gram) {
  const Options& options = setting.options;
  const int threads = execution.threads;
  Shaved<Scalar> observed;
  std::vector<Path> paths(options.shuffles);
  run_all(options.shuffles + 1, execution, [&](Index item, Monitor& monitor) {
    const Rule<Scalar> rule = rule_of<Scalar>(options.procedure, monitor);
    if (item == options.shuffles) {
      observed = run_loop(stack, rule, setting, threads, monitor, std::move(gram));
      return;
    }
    const Random random =
        stream(options, Use::shuffle, setting.cluster, setting.replicate * options.shuffles + item);
    paths[item] =
        run_loop(shuffled_within_rows(stack, random, threads), rule, setting, threads, monitor)
            .path;
  });
  Vector<double> sums = Vector<double>::Zero(std::ssize(paths.front().rounds));
  for (const Path& path : paths) {
    for (Index round = 0; round < sums.size(); ++round) sums(round) += path.rounds[round].measure;
  }
  setting.shuffled_measures = sums / static_cast<double>(options.shuffles);
  return selection_of(stack, std::move(observed), setting);
}

}  // namespace factome::shaving::detail
