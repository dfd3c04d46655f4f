#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <string>

namespace factome::genome {

enum class ExpressionScale : std::uint8_t {
  log2,
  linear,  ///< Becomes log2(x + 1).
  counts,  ///< Becomes log2(counts per million + 1).
};

/// Estimated counts may be fractions, but some gene always has many reads.
inline void check_counts(const Matrix<double>& counts, const std::string& origin) {
  const auto values = counts.array();
  if ((values > 30).any() || !(values - values.floor() > 0).any()) return;
  Check{origin}.fail(
      "has fractions and no value above 30, so it holds no counts; state the scale as log2");
}

/// Brings expression from its stated scale to log2.
/// @throws InvalidInput where the values contradict the statement.
inline void to_log2(LabelledMatrix<>& expression, ExpressionScale scale, const std::string& origin,
                    int threads = 1) {
  if (scale == ExpressionScale::counts) check_counts(expression.values, origin);
  parallel_each(expression.values.cols(), threads, [&](Index sample) {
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
    if (scale == ExpressionScale::log2) return;
    if (scale == ExpressionScale::counts && total == 0 && (column.array() == 0).any())
      Check{origin}.fail("sample \"", expression.samples[sample], "\" has no reads; leave it out");
    const double factor = scale == ExpressionScale::counts ? 1e6 / total : 1;
    for (double& value : column) value = std::log2(factor * value + 1);
  });
}

}  // namespace factome::genome
