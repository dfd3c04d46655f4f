#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/annotation.hpp>
#include <vector>

namespace factome::genome {

enum class Merge : std::uint8_t {
  mean,     ///< For copy number.
  highest,  ///< The row with the highest mean; for expression, where dim probes hold only noise.
};

namespace detail {

/// The mean of the values that are not NaN, summed in an order that does not depend on theirs.
inline double observed_mean(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::sort(values.begin(), values.end());
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

inline void merge_into_first(Matrix<double>& values, const Indices& rows, Merge rule) {
  const Matrix<double> group = pick_rows(values, rows);
  if (rule == Merge::mean) {
    for (Index sample = 0; sample < group.cols(); ++sample) {
      values(rows.front(), sample) =
          observed_mean({group.col(sample).begin(), group.col(sample).end()});
    }
    return;
  }
  Vector<double> means(group.rows());
  for (Index row = 0; row < group.rows(); ++row)
    means(row) = observed_mean({group.row(row).begin(), group.row(row).end()});
  values.row(rows.front()) = group.row(descending_order(means).front());
}

}  // namespace detail

/// Merges rows of one id and one position into the first of them, and returns the rows to keep.
/// @param order Rows in an order that makes such rows neighbours, as `genome_order` does.
[[nodiscard]] inline Indices merge_repeats(Matrix<double>& values, const Annotation& annotation,
                                           const Indices& order, Merge rule) {
  Indices kept;
  for (auto first = order.begin(); first != order.end();) {
    const auto last = std::find_if(first, order.end(), [&](Index row) {
      return annotation.ids[row] != annotation.ids[*first] ||
             annotation.loci[row] != annotation.loci[*first] ||
             (!annotation.second_ids.empty() &&
              annotation.second_ids[row] != annotation.second_ids[*first]);
    });
    if (last - first > 1) detail::merge_into_first(values, {first, last}, rule);
    kept.push_back(*first);
    first = last;
  }
  return kept;
}

}  // namespace factome::genome
