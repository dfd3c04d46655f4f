#pragma once
#include <cmath>
#include <concepts>
#include <factome/core/check.hpp>
#include <factome/core/crew.hpp>
#include <factome/core/memory.hpp>
#include <factome/shaving/describe.hpp>
#include <factome/shaving/options.hpp>
#include <factome/shaving/permutation.hpp>
#include <factome/shaving/result.hpp>
#include <factome/shaving/sequence.hpp>
#include <factome/shaving/stability.hpp>
#include <utility>

namespace factome::shaving {
namespace detail {

inline void check_genes(const Check& check, const UsedGenes& genes, Index samples,
                        const Options& options) {
  const Index usable = std::ssize(genes.rows);
  if (usable == 0)
    check.fail("no gene has values in at least half of the samples; check the input");
  if (options.size_rule == SizeRule::fixed) {
    check.at_least("size", options.size, 1);
    if (options.size > usable) {
      check.fail("size is ", options.size, ", but only ", usable,
                 " genes have values in at least half of the samples; choose a smaller size");
    }
  }
  const Index width = is_reduced(options.procedure, samples) ? most_patterns : samples;
  if (options.procedure.method == Method::gsvd && usable < width) {
    check.fail("the GSVD needs at least as many genes as samples, but there are ", usable, " and ",
               samples, "; use another method");
  }
}

inline void check_scales(const Check& check, const Vector<double>& scales) {
  for (Index block = 0; block < scales.size(); ++block) {
    const std::string_view name = block_name(block, scales.size());
    if (!std::isfinite(scales(block)))
      check.fail("the squares of ", name, " overflow; scale it down");
    if (scales(block) == 0)
      check.fail("no gene of ", name, " varies between samples; check the input");
  }
}

inline Setting first_setting(const Check& check, const Options& options) {
  if (!options.supervised()) return {options, {}};
  Matrix<double> basis = outcome_basis(options.outcome);
  for (Index entry = 0; entry < options.outcome.size(); ++entry) {
    if (std::isinf(options.outcome(entry)))
      check.fail("outcome holds infinity; mark it as missing");
  }
  if (basis.norm() == 0) check.fail("outcome is the same in all samples; give one that varies");
  return {options, std::move(basis)};
}

template <std::floating_point Scalar>
void warn_of_missing_values(Result& result, const Blocks<Scalar>& blocks) {
  std::vector<std::string>& warnings = result.diagnostics.warnings;
  if (!result.left_out.empty()) {
    warnings.push_back(
        text(result.left_out.size(), " genes are over half missing, and are left out"));
  }
  for (Index block = 0; block < std::ssize(blocks); ++block) {
    Index empty = 0;
    for (Index sample = 0; sample < blocks[block]->cols(); ++sample) {
      empty += blocks[block]->col(sample).array().isNaN().all() ? 1 : 0;
    }
    if (empty == 0) continue;
    warnings.push_back(text(empty, " samples have no values in ",
                            block_name(block, std::ssize(blocks)), ", and count as average there"));
  }
}

template <std::floating_point Scalar>
void add_clusters(Result& result, const Blocks<Scalar>& blocks, const UsedGenes& genes,
                  Stack<Scalar> prepared, const Matrix<double>& gram, const Setting& first) {
  const Options& options = first.options;
  const auto add = [&](const Stack<Scalar>& stack, const Setting& setting,
                       const Selection& selection) {
    Cluster& cluster =
        result.clusters.emplace_back(describe(blocks, genes, stack, setting, selection));
    add_diagnostics(result.diagnostics, cluster, setting.cluster + 1, options.procedure.score);
    if (result.permutations == 0) return;
    const PermutedStatistic permuted = can_reuse_fit(options, stack.width())
                                           ? by_reusing_fit(stack, setting, selection)
                                           : by_selecting_again(stack, setting);
    cluster.p = p_value(cluster.statistic, permuted, setting, stack.width(), result.permutations);
  };
  find_clusters<Scalar>(std::move(prepared), gram, first, options.execution, add);
  if (std::ssize(result.clusters) < options.clusters) {
    result.diagnostics.warnings.push_back(text("no variance is left after ", result.clusters.size(),
                                               " of the ", options.clusters, " clusters"));
  }
}

/// What resamples may hold at once, unless two need more.
inline constexpr double resampling_bytes = 500e6;

template <std::floating_point Scalar>
void add_stability(Result& result, const Blocks<Scalar>& blocks, const UsedGenes& genes,
                   const AllSamples& whole, const Options& options) {
  // Each resample under way holds a copy of the data, so a few large ones share the threads.
  const double bytes =
      matrix_bytes<Scalar>(genes.total, blocks.front()->cols() * std::ssize(blocks));
  const auto at_once = static_cast<Index>(std::max(2.0, resampling_bytes / bytes));
  Execution few = options.execution;
  few.threads = threads_for(at_once, 1, few.threads);
  std::vector<Memberships> runs(result.resamples);
  run_all(result.resamples, few, [&](Index item, Monitor& monitor) {
    Execution share = monitor.nested();
    share.threads = options.execution.threads;
    runs[item] = resample(blocks, genes.rows, whole, options, item, share);
  });
  for (Index number = 0; number < std::ssize(result.clusters); ++number) {
    Cluster& cluster = result.clusters[number];
    cluster.stability = stability(cluster.members, number, runs, genes.total);
    for (const Index gene : result.left_out) cluster.stability(gene) = missing_value<>;
  }
}

template <std::floating_point Scalar>
Result fit(const Blocks<Scalar>& blocks, const Options& options) {
  const Check check{"shaving::fit"};
  check_same_shape(check, blocks);
  const Index samples = blocks.front()->cols();
  check.at_least("the number of samples", samples, 2);
  check_options(check, options, std::ssize(blocks), samples);
  const int threads = options.execution.threads;
  const factome::detail::Crew crew;
  const UsedGenes genes{usable_genes(check, blocks, threads), blocks.front()->rows()};
  check_genes(check, genes, samples, options);
  const Setting setting = first_setting(check, options);
  const Index columns = samples * std::ssize(blocks);
  // Each shuffle under way has its own data and its own pool.
  const Index shuffles =
      options.size_rule == SizeRule::fixed ? 0 : std::min(thread_count(threads), options.shuffles);
  check_memory(check,
               matrix_bytes<Scalar>(genes.total, (3 + 2 * shuffles) * columns) +
                   8 * matrix_bytes(columns, columns),
               options.execution,
               "use float or fewer genes, and check that the genes are in the rows");

  Prepared<Scalar> prepared =
      prepare(blocks, genes.rows, all_indices(samples), options.centre, threads);
  check_scales(check, prepared.scaling.scales);
  const bool shaves_stack = !options.supervised() && !is_reduced(options.procedure, samples);
  const AllSamples whole{prepared.scaling,
                         shaves_stack ? gram(prepared.stack.values, threads) : Matrix<double>()};

  Result result{
      .clusters = {},
      .scaling = {genes.spread(prepared.scaling.means), prepared.scaling.scales, options.centre},
      .left_out = genes.left_out(),
      .permutations = permutation_count(options, std::ssize(blocks), samples),
      .resamples = resample_count(options, samples),
      .diagnostics = {.stop = Stop::converged}};
  warn_of_missing_values(result, blocks);
  try {
    add_clusters(result, blocks, genes, std::move(prepared.stack), whole.gram, setting);
    if (result.resamples > 0) add_stability(result, blocks, genes, whole, options);
  } catch (const Cancelled&) {
    result.diagnostics.stop = Stop::cancelled;
  }
  return result;
}

}  // namespace detail

/// Finds clusters of genes whose copy number and expression follow one pattern across samples.
/// Ties go to the earlier row; sort genes and samples for results that do not depend on order.
/// @param copy_number, expression The same genes x the same samples; NaN for missing.
/// @throws InvalidInput for infinities, a matrix without variance or an option out of range.
template <RealMatrix CopyNumber, RealMatrix Expression>
  requires std::same_as<typename CopyNumber::Scalar, typename Expression::Scalar>
[[nodiscard]] Result fit(const CopyNumber& copy_number, const Expression& expression,
                         const Options& options = {}) {
  using Scalar = typename CopyNumber::Scalar;
  const MatrixView<Scalar>& first = copy_number;
  const MatrixView<Scalar>& second = expression;
  return detail::fit<Scalar>({&first, &second}, options);
}

/// Shaves one matrix. Hastie's method is `{.procedure = pca, .size_rule = SizeRule::gap}`.
template <RealMatrix Data>
[[nodiscard]] Result fit(const Data& data, const Options& options = {}) {
  const MatrixView<typename Data::Scalar>& only = data;
  return detail::fit<typename Data::Scalar>({&only}, options);
}

}  // namespace factome::shaving
