#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/memory.hpp>
#include <string_view>
#include <vector>

namespace factome::dlmm {

enum class Priors : std::uint8_t {
  scaled,  ///< In the units of the data, with a cap on the spread of normal levels.
  paper,
};

/// What pi, the share of responding samples of a gene, is a share of.
enum class Share : std::uint8_t {
  all,       ///< Conservative, and the reading that matches the paper's figures.
  aberrant,  ///< Ranks genes better, but selects many from shuffled data.
};

struct Options {
  Priors priors = Priors::scaled;

  // Layer 1: copy number.
  Index chains = 2;
  Index burn_in = 30;           ///< Sweeps of each chain that are dropped.
  Index sweeps = 350;           ///< Sweeps of each chain that are kept.
  double max_normal_sd = 0.05;  ///< The cap on tau, in log2 units: it defines "normal".
  bool clip = true;             ///< Pull outliers in towards their neighbours.
  bool segmented = false;     ///< Take every sample as segmented, even if few neighbours are equal.
  double segmented_sd = 0.1;  ///< The noise assumed in a sample that is already segmented.
  double min_level = 0.25;    ///< How far from the baseline a hard call must be.
  Vector<double> baselines = {};   ///< The normal level of each sample; NaN or empty to estimate.
  std::vector<bool> normals = {};  ///< Samples that are known to be normal; empty for none.

  // Layer 2: expression.
  Share share = Share::all;
  Index draws = 100;  ///< Of the copy number states, kept for layer 2; 0 keeps none.
  Index passes = 10;  ///< For each draw; the later half is averaged.
  Index permutations = 20;
  double fdr = 0.1;  ///< Of the signature.
  double threshold =
      missing_value<>;  ///< On |score| for the signature; NaN chooses by permutation.

  std::uint64_t seed = 1;
  std::vector<std::uint64_t> keys = {};  ///< Of each sample's random stream; empty for its column.
  Execution execution = {};              ///< Samples, and then genes, run in parallel.
};

namespace detail {

inline void check_options(const Check& check, const Options& options, Index samples) {
  check.in_range("chains", options.chains, 1, 1000);
  check.in_range("burn_in", options.burn_in, 0, 1'000'000'000);
  check.in_range("sweeps", options.sweeps, 1, 1'000'000'000);
  check.between("max_normal_sd", options.max_normal_sd, 1e-4, infinity);
  check.between("segmented_sd", options.segmented_sd, 1e-4, 10);
  check.non_negative("min_level", options.min_level);
  check.in_range("passes", options.passes, 1, 1000);
  check.in_range("draws", options.draws, 0, 2'000'000 / options.passes);
  check.in_range("permutations", options.permutations, 0, 10'000);
  check.proportion("fdr", options.fdr);
  if (!std::isnan(options.threshold)) {
    check.positive("threshold", options.threshold);
    check.proportion("threshold", options.threshold);
  }
  check.none_or_one_each("baselines", options.baselines.size(), samples, "samples");
  check.none_or_one_each("normals", std::ssize(options.normals), samples, "samples");
  check.none_or_one_each("keys", std::ssize(options.keys), samples, "samples");
  for (const double baseline : options.baselines) {
    if (!std::isnan(baseline)) check.between("baseline", baseline, -10, 10);
  }
}

inline bool is_normal(const Options& options, Index sample) {
  return !options.normals.empty() && options.normals[sample];
}

}  // namespace detail

/// `segment`, `associate` and `fit` do this first. Call it to weigh both layers before the first.
/// @throws InvalidInput with an estimate, if the input and the results cannot fit in memory.
template <std::floating_point Scalar = double>
void check_size(Index probes, Index genes, Index samples, const Options& options) {
  const Check check{"dlmm::fit"};
  detail::check_options(check, options, samples);
  const Index workers = std::min(samples, thread_count(options.execution));
  const double traces = matrix_bytes(1500 * options.chains, samples);
  const double layer_1 =
      7 * matrix_bytes<Scalar>(probes, samples) + 16 * matrix_bytes(probes, workers) + traces;
  const double layer_2 = 3 * matrix_bytes<Scalar>(genes, samples) +
                         4 * matrix_bytes(genes, options.permutations) +
                         matrix_bytes(genes > 0 ? options.draws * options.passes : 0, samples);
  check_memory(check, layer_1 + layer_2, options.execution,
               genes > 0 ? "use fewer probes or samples, or leave out the expression"
                         : "segment the samples in smaller groups, which gives the same results");
}
}  // namespace factome::dlmm
