#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/log2.hpp>
#include <factome/core/matrix.hpp>

// What the stages ask of a matrix of intensities.

namespace factome::farms {

/// Probes x arrays, changed in place: a matrix, or some of its rows.
using Intensities = Eigen::Ref<Matrix<double>>;

namespace detail {

enum class Sign : std::uint8_t { any, positive };

inline void check_shape(const Check& check, const MatrixView<double>& values) {
  check.in_range("the number of probes", values.rows(), 1, 2'000'000'000);
  check.at_least("the number of arrays", values.cols(), 1);
}

inline void check_array(const Check& check, const MatrixView<double>& values, Index array,
                        Sign sign) {
  // Beyond this the squares of the values would overflow.
  constexpr double largest = 1e100;
  const double least = sign == Sign::positive ? 0 : -largest;
  const auto column = values.col(array);
  if (column.cwiseAbs().sum() < largest && (sign == Sign::any || column.minCoeff() > 0)) return;
  for (Index probe = 0; probe < column.size(); ++probe) {
    const double value = column(probe);
    if (value > least && value < largest) continue;
    check.fail_at(probe, array, "the intensity is ", value,
                  std::abs(value) < largest
                      ? ", which has no logarithm; give raw intensities, or normalise with VSN"
                      : "; give a finite value for every probe, or remove the probe or the array");
  }
}

inline void check_intensities(const Check& check, const MatrixView<double>& values, Sign sign,
                              int threads) {
  check_shape(check, values);
  parallel_each(values.cols(), threads,
                [&](Index array) { check_array(check, values, array, sign); });
}

inline void check_pairs(const Check& check, const MatrixView<double>& pm,
                        const MatrixView<double>& mm, Sign sign, int threads) {
  if (pm.rows() != mm.rows() || pm.cols() != mm.cols()) {
    check.fail("PM is ", pm.rows(), " x ", pm.cols(), " and MM ", mm.rows(), " x ", mm.cols(),
               "; give a mismatch for every probe");
  }
  check_intensities(check, pm, sign, threads);
  check_intensities(check, mm, sign, threads);
}

inline void undo_log2(Intensities values, int threads = 1) {
  parallel_each(values.cols(), threads, [&](Index array) {
    for (double& value : column_of(values, array)) value = std::exp2(value);
  });
}

}  // namespace detail

/// @throws InvalidCell for a value that is not positive.
inline void to_log2(Intensities values, const Execution& execution = {}) {
  parallel_for(values.cols(), execution, [&](Index array, Monitor&) {
    detail::check_array(Check{"farms::to_log2"}, values, array, detail::Sign::positive);
    take_log2(column_of(values, array));
  });
}

}  // namespace factome::farms
