#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/special.hpp>
#include <factome/farms/set_block.hpp>
#include <vector>

namespace factome::farms {

enum class Detection : std::uint8_t { present, marginal, absent };

[[nodiscard]] constexpr Detection detection_call(double p) {
  if (p < 0.04) return Detection::present;
  return p < 0.06 ? Detection::marginal : Detection::absent;
}

namespace detail {

/// Wilcoxon's signed rank test that the values, none of them 0, lie above 0; in the normal
/// approximation. For so few, counting ranks is faster than sorting.
inline double signed_rank_p(const std::vector<double>& values) {
  if (values.empty()) return 0.5;
  Index doubled_ranks = 0;
  Index ties = 0;
  for (const double value : values) {
    Index smaller = 0;
    Index equal = 0;
    for (const double other : values) {
      smaller += static_cast<Index>(std::abs(other) < std::abs(value));
      equal += static_cast<Index>(std::abs(other) == std::abs(value));
    }
    doubled_ranks += static_cast<Index>(value > 0) * (2 * smaller + equal + 1);
    ties += equal * equal - 1;
  }
  const auto k = static_cast<double>(values.size());
  return normal_tail((static_cast<double>(doubled_ranks) / 2 - k * (k + 1) / 4) /
                     std::sqrt(k * (k + 1) * (2 * k + 1) / 24 - static_cast<double>(ties) / 48));
}

}  // namespace detail

/// MAS 5's p-value that each set is detected in each array (Liu et al. 2002): sets x arrays.
/// @param pm, mm Raw intensities.
[[nodiscard]] inline Matrix<double> detection_p_values(const MatrixView<double>& pm,
                                                       const MatrixView<double>& mm,
                                                       const Indices& sizes,
                                                       const Execution& execution = {}) {
  const Check check{"farms::detection_p_values"};
  detail::check_pairs(check, pm, mm, detail::Sign::positive, execution.threads);
  const Indices starts = detail::set_starts(check, sizes, pm.rows());
  constexpr double saturation = 46'000;
  constexpr double least_discrimination = 0.015;
  Matrix<double> p(std::ssize(sizes), pm.cols());
  parallel_for(pm.cols(), execution, [&](Index array, Monitor&) {
    std::vector<double> scores;
    for (Index set = 0; set < p.rows(); ++set) {
      const bool all_saturated =
          mm.col(array).segment(starts[set], sizes[set]).minCoeff() > saturation;
      scores.clear();
      for (Index row = starts[set]; row < starts[set + 1]; ++row) {
        const double score = (pm(row, array) - mm(row, array)) / (pm(row, array) + mm(row, array)) -
                             least_discrimination;
        if (score != 0 && (all_saturated || mm(row, array) <= saturation)) scores.push_back(score);
      }
      p(set, array) = detail::signed_rank_p(scores);
    }
  });
  return p;
}

}  // namespace factome::farms
