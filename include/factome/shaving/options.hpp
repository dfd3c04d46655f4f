#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/stats/ica/options.hpp>
#include <optional>

namespace factome::shaving {

/// Where the direction across samples comes from.
enum class Method : std::uint8_t { ica, pca, gsvd };

/// What a gene must have to stay. PA and PB are its projections in copy number and expression.
enum class Score : std::uint8_t {
  joint,        ///< |PA + PB|.
  copy_number,  ///< |PA|.
  expression,   ///< |PB|.
  alternating,  ///< Both: the weakest in |PA| and the weakest in |PB| leave by turns.
};

/// Which independent component to follow.
enum class Choice : std::uint8_t {
  coupling,  ///< That whose halves in copy number and expression have the largest inner product.
  variance,  ///< That with most variance; the only choice for one matrix.
};

/// Which GSVD component to follow.
enum class Angle : std::uint8_t {
  copy_number,  ///< Most specific to copy number.
  expression,   ///< Most specific to expression.
  shared,       ///< Most evenly shared, however little it varies.
};

/// How one cluster is found. Start from a preset below.
struct Procedure {
  Method method = Method::ica;
  bool refit = false;  ///< Find a new direction in each round, from the genes that are left.
  Score score = Score::joint;
  double keep = 0.95;     ///< The share of genes that survives a round.
  Index components = 10;  ///< Of ICA; but at most one for 50 genes, and at most the rank.
  Choice choice = Choice::coupling;
  Angle angle = Angle::copy_number;

  // As in stats::IcaOptions.
  stats::IcaSolver solver = stats::IcaSolver::picard;
  stats::Contrast contrast = stats::Contrast::logcosh;
  std::optional<double> tolerance = {};
  std::optional<Index> max_iterations = {};
};

/// One joint ICA of all genes.
inline constexpr Procedure stable{};

/// The loops of Sheng, Deng, Calhoun and Wang (2011).
inline constexpr Procedure algorithm_1{
    .refit = true, .score = Score::copy_number, .components = 20};
inline constexpr Procedure algorithm_2{.refit = true, .score = Score::expression, .components = 20};
inline constexpr Procedure algorithm_3{
    .refit = true, .score = Score::alternating, .components = 20};

/// Hastie et al. (2000).
inline constexpr Procedure pca{.method = Method::pca, .refit = true, .keep = 0.9};

/// Berger et al. (2006).
[[nodiscard]] constexpr Procedure gsvd_at(Angle angle) {
  return {.method = Method::gsvd, .refit = true, .score = Score::alternating, .angle = angle};
}

/// How large a cluster is. The automatic rules maximise a measure of the q genes left after a
/// round, less its mean on data shuffled within each row of each matrix.
enum class SizeRule : std::uint8_t {
  fixed,
  excess,  ///< q times the squared length of the mean profile.
  gap,     ///< Hastie's: the share of the genes' variance in their mean profile. It favours few.
};

struct Options {
  Procedure procedure = stable;
  Index clusters = 1;
  Index size = 50;  ///< For `SizeRule::fixed`.
  SizeRule size_rule = SizeRule::fixed;
  Index shuffles = 5;  ///< For an automatic size.

  /// For p-values. By default 999 where the fit can be reused, 199 where each needs a new fit, and
  /// none where each needs a whole loop.
  std::optional<Index> permutations = {};

  /// For stability frequencies. By default 30, and none where each needs a whole loop.
  std::optional<Index> resamples = {};
  double resample_share = 0.8;  ///< Of the samples.

  bool centre = true;  ///< Take its mean from each gene. That erases what all samples share.

  /// Samples x variables, for supervised shaving; NaN for unknown. See `class_indicators`.
  Matrix<double> outcome = {};
  double supervision = 0.9;  ///< From 0 to 1, where only what the outcome explains counts.

  std::uint64_t seed = 1;  ///< Of shuffles, permutations and resamples; shaving itself uses none.
  Execution execution = {};

  [[nodiscard]] bool supervised() const { return outcome.size() > 0; }
};

/// An outcome with a column for each class.
/// @param classes For each sample, a class counting from 0, or -1 for unknown.
[[nodiscard]] inline Matrix<double> class_indicators(const Indices& classes) {
  Index count = 1;
  for (const Index label : classes) count = std::max(count, label + 1);
  Matrix<double> indicators(std::ssize(classes), count);
  for (Index sample = 0; sample < indicators.rows(); ++sample) {
    for (Index label = 0; label < count; ++label) {
      const double belongs = classes[sample] == label ? 1 : 0;
      indicators(sample, label) = classes[sample] < 0 ? missing_value<> : belongs;
    }
  }
  return indicators;
}

namespace detail {

inline stats::IcaOptions ica_options(const Procedure& procedure) {
  return {.solver = procedure.solver,
          .contrast = procedure.contrast,
          .tolerance = procedure.tolerance,
          .max_iterations = procedure.max_iterations};
}

/// Whether the direction depends on which samples of the two blocks are paired.
inline bool depends_on_pairing(const Procedure& procedure) {
  return procedure.method == Method::gsvd ||
         (procedure.method == Method::ica && procedure.choice == Choice::coupling);
}

/// A loop decomposes a Gram matrix in every round, so it works on at most so many patterns.
inline constexpr Index most_patterns = 64;

inline bool is_reduced(const Procedure& procedure, Index samples) {
  return procedure.refit && samples > most_patterns;
}

/// Reordering the columns of the stack reorders the entries of its components, and changes neither
/// the sources nor the genes that a component selects. So a permutation only chooses again among
/// the components in hand, unless that choice feeds another fit, or the blocks' columns are mixed.
inline bool can_reuse_fit(const Options& options, Index samples) {
  const Procedure& procedure = options.procedure;
  return !options.supervised() && procedure.method != Method::gsvd &&
         !is_reduced(procedure, samples) && !(procedure.refit && depends_on_pairing(procedure));
}

inline Index permutation_count(const Options& options, Index blocks, Index samples) {
  if (options.permutations) return *options.permutations;
  if (blocks == 1 && !options.supervised()) return 0;
  if (can_reuse_fit(options, samples)) return 999;
  return options.procedure.refit ? 0 : 199;
}

inline Index resample_count(const Options& options, Index samples) {
  return options.resamples.value_or(options.procedure.refit || samples < 3 ? 0 : 30);
}

inline void check_procedure(const Check& check, const Procedure& procedure, Index blocks) {
  check.proportion("keep", procedure.keep);
  check.at_least("components", procedure.components, 1);
  stats::detail::check_solver(check, ica_options(procedure));
  if (blocks == 1 && (procedure.method == Method::gsvd || procedure.score != Score::joint)) {
    check.fail("this procedure needs two matrices; give both, or use pca or stable");
  }
}

inline void check_options(const Check& check, const Options& options, Index blocks, Index samples) {
  check_procedure(check, options.procedure, blocks);
  check.at_least("clusters", options.clusters, 1);
  check.at_least("shuffles", options.shuffles, 1);
  check.at_least("permutations", permutation_count(options, blocks, samples), 0);
  check.at_least("resamples", resample_count(options, samples), 0);
  check.positive("resample_share", options.resample_share);
  check.proportion("resample_share", options.resample_share);
  check.proportion("supervision", options.supervision);
  if (options.size_rule != SizeRule::fixed) check.positive("keep", options.procedure.keep);
  if (blocks == 1 && !options.supervised() && permutation_count(options, blocks, samples) > 0) {
    check.fail("permutations test a link to a second matrix or an outcome; give one, or use none");
  }
  if (samples < 3 && resample_count(options, samples) > 0) {
    check.fail("resamples need at least 3 samples, but there are ", samples, "; use none");
  }
  if (options.supervised() && options.outcome.rows() != samples) {
    check.fail("outcome has ", options.outcome.rows(), " rows for ", samples,
               " samples; give a row for each");
  }
}

}  // namespace detail
}  // namespace factome::shaving
