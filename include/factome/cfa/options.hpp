#pragma once
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>

namespace factome::cfa {

/// How genes are selected.
enum class Rule : std::uint8_t {
  calibrated,  ///< A q-value for each gene and contrast.
  paper,       ///< Extreme scores on each confirmed factor. Its FDR is uncalibrated.
};

struct Options {
  Rule rule = Rule::calibrated;
  double mirror_level = 0.05;  ///< A factor is confirmed at an adjusted p-value of at most this.
  bool rotate = false;         ///< Turn the confirmed factors towards the contrasts.
  Index scores = 3;            ///< The least number of leading factors whose scores are kept.

  // The calibrated rule.
  double fdr = 0.05;         ///< Genes with q up to this are selected.
  bool array_scales = true;  ///< Give noisy arrays less weight; takes 10 residual arrays.
  bool artefacts = true;     ///< Find hidden batches, and allow for them.
  bool trend = true;         ///< Let the expected variance of a gene depend on its intensity.

  Execution execution = {};  ///< Genes run in parallel.
};

namespace detail {

inline void check_options(const Check& check, const Options& options) {
  check.proportion("mirror_level", options.mirror_level);
  check.at_least("scores", options.scores, 0);
  check.proportion("fdr", options.fdr);
}

}  // namespace detail
}  // namespace factome::cfa
