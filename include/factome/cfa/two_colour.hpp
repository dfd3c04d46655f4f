#pragma once
#include <cmath>
#include <factome/cfa/correlation.hpp>
#include <factome/cfa/data.hpp>
#include <factome/core/median.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/pick.hpp>
#include <numbers>
#include <utility>

// The paper's first step: each channel loses the factor that all its arrays have in common.

namespace factome::cfa {

/// The common factor of one dye.
struct Channel {
  Vector<double> sds;       ///< Of each array's log2 intensities.
  Vector<double> loadings;  ///< Each array's correlation with the factor: its quality.
  double share = 0;         ///< Of the variance, that the factor explains.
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
  bool normalised = false;   ///< Use log2(red / green) as it is; the factors only describe quality.
  Execution execution = {};  ///< Its progress callback is not used.
};

namespace detail {

/// Standardises the filled log intensities, and takes out their first factor.
inline Channel remove_common_factor(Matrix<double>& logs, int threads) {
  const Correlation correlation = correlate(logs, threads);
  const double variance = correlation.factors.values(0);
  Vector<double> direction = correlation.factors.vectors.col(0);
  if (direction.sum() < 0) direction *= -1;
  const Matrix<double> common = correlation.project(logs, direction, threads);
  for (Index array = 0; array < logs.cols(); ++array) {
    logs.col(array) =
        (logs.col(array).array() - correlation.means(array)) / correlation.sds(array) -
        direction(array) * common.col(0).array();
  }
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
  const Vector<double> products = red.cwiseProduct(green).colwise().sum();
  const Vector<double> red_norms = red.colwise().norm();
  const Vector<double> green_norms = green.colwise().norm();
  result.correlations = products.array() / (red_norms.array() * green_norms.array());
  result.correlation = products.sum() / (red_norms.norm() * green_norms.norm());
  return result;
}

/// A spot that is missing or not positive in one dye is missing in both.
inline void take_logarithms(Matrix<double>& red, Matrix<double>& green, int threads) {
  parallel_for(red.cols(), {.threads = threads}, [&](Index array, Monitor&) {
    for (Index spot = 0; spot < red.rows(); ++spot) {
      const bool usable = red(spot, array) > 0 && green(spot, array) > 0;
      if (!usable) red(spot, array) = green(spot, array) = missing_value<>;
    }
    for (Matrix<double>* dye : {&red, &green})
      dye->col(array) = dye->col(array).array().log() * std::numbers::log2e;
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
  take_logarithms(red, green, options.execution.threads);
  check_values(check, green);
  Data data = all_rows(check, std::move(red));
  keep_rows(check, data, rows_spanning(data.values, 0));
  if (data.values.rows() < green.rows()) green = pick_rows(green, data.genes);
  fill_by_means(data.values, data.gaps);
  fill_by_means(green, data.gaps);
  data.intensity = (row_means<double>(data.values) + row_means<double>(green)) / 2;

  if (options.normalised) {
    Matrix<double> log_ratios = data.values - green;
    Hybridisation found = remove_common_factors(data.values, green, options.execution.threads);
    data.values = std::move(log_ratios);
    return {std::move(data), std::move(found)};
  }
  Hybridisation found = remove_common_factors(data.values, green, options.execution.threads);
  // The paper divides the residuals, but they are logarithms about 0: their difference is the
  // ratio.
  const double variances = found.red.sds.squaredNorm() + found.green.sds.squaredNorm();
  data.values =
      (data.values - green) * std::sqrt(variances / 2 / static_cast<double>(green.cols()));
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
