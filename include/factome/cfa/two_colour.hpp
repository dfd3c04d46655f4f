#pragma once
#include <cmath>
#include <factome/cfa/correlation.hpp>
#include <factome/cfa/data.hpp>
#include <factome/core/log2.hpp>
#include <factome/core/median.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/pick.hpp>
#include <utility>

// The paper's first step: each channel loses the factor that all its arrays have in common.

namespace factome::cfa {

/// The common factor of one dye.
struct Channel {
  Vector<double> sds;             ///< Of each array's log2 intensities.
  Vector<double> loadings;        ///< Each array's correlation with the factor: its quality.
  double variance_explained = 0;  ///< By the factor, as a share.
};

struct Hybridisation {
  Channel red;
  Channel green;
  Indices poor_arrays;  ///< In either dye the factor leaves three times the usual variance.

  /// Of the two dyes once the factors are gone, for each array and pooled. Non-competitive
  /// hybridisation makes it positive, as does anything else that is peculiar to a printed spot.
  Vector<double> correlations;
  double correlation = 0;
};

struct TwoColour {
  Data data;
  Hybridisation hybridisation;
};

struct TwoColourOptions {
  bool normalised = false;  ///< Use log2(red / green) as it is; the factors only describe quality.
  Execution execution = {};
};

namespace detail {

/// Standardises the filled log intensities, and takes out their first factor.
inline Channel remove_common_factor(Matrix<double>& logs, int threads) {
  const Correlation correlation = correlate(logs, threads);
  const double variance = correlation.factors.values(0);
  Vector<double> direction = correlation.factors.vectors.col(0);
  if (direction.sum() < 0) direction *= -1;
  const Matrix<double> common = correlation.project(logs, direction, threads).unpadded();
  parallel_each(logs.cols(), threads, [&](Index array) {
    logs.col(array) =
        (logs.col(array).array() - correlation.means(array)) / correlation.sds(array) -
        direction(array) * common.col(0).array();
  });
  return {correlation.sds, std::sqrt(variance) * direction,
          variance / static_cast<double>(logs.cols())};
}

inline Indices poor_arrays(const Channel& red, const Channel& green) {
  const auto is_poor = [](const Channel& channel) -> Mask {
    const Vector<double> unexplained = 1 - channel.loadings.array().square();
    return unexplained.array() > 3 * median({unexplained.begin(), unexplained.end()});
  };
  const Mask poor = is_poor(red) || is_poor(green);
  Indices arrays = all_indices(poor.size());
  std::erase_if(arrays, [&](Index array) { return !poor(array); });
  return arrays;
}

/// Leaves the residuals, whose columns have mean 0, in place of the log intensities.
inline Hybridisation remove_common_factors(Matrix<double>& red, Matrix<double>& green,
                                           int threads) {
  Hybridisation result;
  result.red = remove_common_factor(red, threads);
  result.green = remove_common_factor(green, threads);
  result.poor_arrays = poor_arrays(result.red, result.green);
  Vector<double> products(red.cols());
  Vector<double> red_norms(red.cols());
  Vector<double> green_norms(red.cols());
  parallel_each(red.cols(), threads, [&](Index array) {
    products(array) = red.col(array).dot(green.col(array));
    red_norms(array) = red.col(array).norm();
    green_norms(array) = green.col(array).norm();
  });
  result.correlations = products.array() / (red_norms.array() * green_norms.array());
  result.correlation = products.sum() / (red_norms.norm() * green_norms.norm());
  return result;
}

/// A spot that is missing or not positive in one dye is missing in both.
inline void take_logarithms(Matrix<double>& red, Matrix<double>& green, int threads) {
  parallel_each(red.cols(), threads, [&](Index array) {
    for (Index spot = 0; spot < red.rows(); ++spot) {
      const bool usable = red(spot, array) > 0 && green(spot, array) > 0;
      if (!usable) red(spot, array) = green(spot, array) = missing_value<>;
    }
    take_log2(column_of(red, array));
    take_log2(column_of(green, array));
  });
}

inline void subtract_dyes(const Matrix<double>& red, const Matrix<double>& green, double scale,
                          int threads, Matrix<double>& ratios) {
  parallel_each(red.cols(), threads, [&](Index array) {
    ratios.col(array) = (red.col(array) - green.col(array)) * scale;
  });
}

inline TwoColour from_two_colours(Matrix<double> red, Matrix<double> green,
                                  const TwoColourOptions& options) {
  const Check check{"cfa::two_colour"};
  if (red.rows() != green.rows() || red.cols() != green.cols()) {
    check.fail("red is ", red.rows(), " x ", red.cols(), " and green is ", green.rows(), " x ",
               green.cols(), "; give the same spots and arrays in both");
  }
  check_memory(
      check, 3 * matrix_bytes(red.rows(), red.cols()) + 8 * matrix_bytes(red.cols(), red.cols()),
      options.execution, "use fewer spots or arrays, and check that the spots are in the rows");
  const int threads = options.execution.threads;
  take_logarithms(red, green, threads);
  check_values(check, green, threads);
  Data data = all_rows(check, std::move(red), threads);
  keep_rows(check, data, rows_spanning(data.values, 0), threads);
  if (data.values.rows() < green.rows()) green = pick_rows(green, data.genes, threads);
  if (!data.gaps.empty()) {
    fill_by_means(data.values, threads);
    fill_by_means(green, threads);
  }
  data.intensity = (row_means(data.values, threads) + row_means(green, threads)) / 2;

  if (options.normalised) {
    Matrix<double> log_ratios = large_matrix(green.rows(), green.cols());
    subtract_dyes(data.values, green, 1, threads, log_ratios);
    Hybridisation found = remove_common_factors(data.values, green, threads);
    data.values = std::move(log_ratios);
    return {std::move(data), std::move(found)};
  }
  Hybridisation found = remove_common_factors(data.values, green, threads);
  // The paper divides the residuals, but they are logarithms about 0: their difference is the
  // ratio.
  const double variances = found.red.sds.squaredNorm() + found.green.sds.squaredNorm();
  subtract_dyes(data.values, green, std::sqrt(variances / 2 / static_cast<double>(green.cols())),
                threads, data.values);
  data.centred = true;
  return {std::move(data), std::move(found)};
}

}  // namespace detail

/// Log2 ratios from the foreground intensities of two-colour arrays.
/// @param red Cy5, spots x arrays. NaN marks a missing or flagged spot.
/// @param green Cy3.
template <InputMatrix Red, InputMatrix Green>
[[nodiscard]] TwoColour two_colour(Red&& red, Green&& green, const TwoColourOptions& options = {}) {
  return detail::from_two_colours(detail::owned(std::forward<Red>(red)),
                                  detail::owned(std::forward<Green>(green)), options);
}

}  // namespace factome::cfa
