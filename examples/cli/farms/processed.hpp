#pragma once
#include <algorithm>
#include <factome/farms.hpp>
#include <numeric>

#include "common/run.hpp"
#include "farms/input.hpp"

// What training and a frozen model both make of the arrays.

namespace factome::cli {

/// The arrays' results, and their detection p-values if wanted.
struct Processed {
  farms::Result result;
  Matrix<double> detection;
};

/// Enough for the report's box plots, and a few megabytes on any number of arrays.
inline Index probes_to_inspect(const Run& run, const Arrays& arrays) {
  return run.reports() ? std::clamp<Index>(200'000 / std::ssize(arrays.names), 250, 4000) : 0;
}

inline Matrix<double> detect(const Matrix<double>& intensities, const genome::Chip& chip,
                             const Execution& execution) {
  const Index probes = std::accumulate(chip.sizes.begin(), chip.sizes.end(), Index{0});
  if (intensities.rows() == probes) {
    throw InvalidInput(
        "present and absent calls need mismatch probes, and there are none; give them, or use "
        "neither --detection nor MAS 5's background");
  }
  return farms::detection_p_values(intensities.topRows(probes), intensities.bottomRows(probes),
                                   chip.sizes, execution);
}

}  // namespace factome::cli
