#pragma once
#include <algorithm>
#include <cmath>
#include <factome/farms/biweight.hpp>
#include <factome/farms/intensities.hpp>

namespace factome::farms {

/// PM - MM. About a third of the differences are negative, and need a floor before any logarithm.
inline void subtract_mismatch(Intensities pm, const MatrixView<double>& mm,
                              const Execution& execution = {}) {
  detail::check_pairs(Check{"farms::subtract_mismatch"}, pm, mm, detail::Sign::any,
                      execution.threads);
  parallel_each(pm.cols(), execution.threads, [&](Index array) { pm.col(array) -= mm.col(array); });
}

/// PM - MM, where an MM that is not below its PM gives way to the typical share of its set
/// (Affymetrix 2002). The result is positive.
inline void subtract_ideal_mismatch(Intensities pm, const MatrixView<double>& mm,
                                    const Indices& sizes, const Execution& execution = {}) {
  const Check check{"farms::subtract_ideal_mismatch"};
  detail::check_pairs(check, pm, mm, detail::Sign::positive, execution.threads);
  constexpr double least_contrast = 0.03;
  constexpr double least_signal = 0x1p-20;
  // Eight arrays at a time share the set-up, and their ratios take little memory.
  parallel_for((pm.cols() + 7) / 8, execution, [&](Index group, Monitor&) {
    const Index first = 8 * group;
    const Index count = std::min(Index{8}, pm.cols() - first);
    Matrix<double> ratios = pm.middleCols(first, count).cwiseQuotient(mm.middleCols(first, count));
    to_log2(ratios);
    const Matrix<double> contrasts = biweight(ratios, sizes);
    for (Index array = first; array < first + count; ++array) {
      for (Index set = 0, row = 0; set < contrasts.rows(); ++set) {
        double contrast = contrasts(set, array - first);
        if (contrast <= least_contrast)
          contrast = least_contrast / (1 + (least_contrast - contrast) / 10);
        const double share = std::exp2(-contrast);
        for (const Index end = row + sizes[set]; row < end; ++row) {
          const double match = pm(row, array);
          const double miss = mm(row, array);
          pm(row, array) = std::max(match - (miss < match ? miss : share * match), least_signal);
        }
      }
    }
  });
}

}  // namespace factome::farms
