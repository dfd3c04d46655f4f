#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>

namespace factome::stats {

/// Each row's mean over the columns of each group, without NaN: rows x groups.
/// @param groups For each column, a group counting from 0, or -1 for none.
template <RealMatrix Values>
[[nodiscard]] Matrix<double> group_means(const Values& values, const Indices& groups) {
  const Check check{"stats::group_means"};
  check.at_least("the number of columns", values.cols(), 1);
  check.one_each("groups", std::ssize(groups), values.cols(), "columns");
  const Index count = std::max(Index{0}, *std::max_element(groups.begin(), groups.end()) + 1);
  Matrix<double> sums = Matrix<double>::Zero(values.rows(), count);
  Matrix<double> counts = sums;
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index row = 0; groups[column] >= 0 && row < values.rows(); ++row) {
      if (std::isnan(values(row, column))) continue;
      sums(row, groups[column]) += values(row, column);
      counts(row, groups[column]) += 1;
    }
  }
  return sums.cwiseQuotient(counts);
}

}  // namespace factome::stats
