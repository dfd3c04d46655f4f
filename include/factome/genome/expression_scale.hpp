#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <string>

namespace factome::genome {

enum class ExpressionScale : std::uint8_t {
  log2,
  linear,  ///< Becomes log2(x + 1).
  counts,  ///< Becomes log2(counts per million + 1).
};

/// Brings expression from its stated scale to log2.
/// @throws InvalidInput where the values contradict the statement.
inline void to_log2(LabelledMatrix<>& expression, ExpressionScale scale,
                    const std::string& origin) {
  for (Index sample = 0; sample < expression.values.cols(); ++sample) {
    auto column = expression.values.col(sample);
    double total = 0;
    for (Index gene = 0; gene < column.size(); ++gene) {
      const double value = column(gene);
      if (scale == ExpressionScale::log2 ? value > 100 : value < 0) {
        Check{origin}.fail("gene \"", expression.features[gene], "\" is ", value, " in sample \"",
                           expression.samples[sample], '"',
                           scale == ExpressionScale::log2
                               ? ", too high for log2 values; state the scale as linear or counts"
                               : ", but linear values and counts are not negative; state the scale "
                                 "as log2, or raise such values to 0");
      }
      total += std::isnan(value) ? 0 : value;
    }
    if (scale == ExpressionScale::log2) continue;
    const double factor = scale == ExpressionScale::counts ? 1e6 / total : 1;
    for (double& value : column) value = std::log2(factor * value + 1);
  }
}

}  // namespace factome::genome
