#pragma once
#include <array>
#include <cmath>
#include <factome/core/diagnostics.hpp>
#include <factome/core/lbfgs.hpp>
#include <factome/core/median.hpp>
#include <factome/farms/intensities.hpp>
#include <factome/farms/vsn_likelihood.hpp>
#include <factome/stats/ranks.hpp>
#include <vector>

namespace factome::farms {

struct VsnOptions {
  double kept_share = 0.9;  ///< Of the probes, those that fit best; 1 for maximum likelihood.
  Execution execution = {};
};

struct VsnFit {
  Vector<double> offsets;     ///< a, for each array.
  Vector<double> log_scales;  ///< beta.
  double variance = 0;        ///< Of the residuals of the last fit.
  Index kept = 0;             ///< Probes in the last fit.
  Diagnostics diagnostics;    ///< Iterations are passes over the data.
};

namespace detail {

/// The dimmest fifth of the probes, and of each other fifth those that fit best.
inline Indices best_fitting(const MatrixView<double>& values, const VsnFit& fit,
                            const VsnOptions& options) {
  Indices rows = all_indices(values.rows());
  const Vector<double> scales = fit.log_scales.array().exp();
  Vector<double> means(values.rows());
  Vector<double> errors(values.rows());
  const int threads = options.execution.threads;
  const auto measure = [&](tiles::Rows part) {
    const VsnTile tile(values, part_of(rows, part), fit.offsets, scales);
    means.segment(part.first, part.count) = tile.means;
    errors.segment(part.first, part.count) = tile.residuals.square().rowwise().sum();
  };
  tiles::for_each_chunk(values.rows(), threads, measure, vsn_tile_rows);
  const Vector<double> ranks = stats::ranks(means);
  const double lowest = ranks.minCoeff();
  const double range = std::max(1.0, ranks.maxCoeff() - lowest);
  const Eigen::ArrayXi slices =
      (5 * (ranks.array() - lowest) / range).ceil().max(1).cast<int>() - 1;
  std::array<double, 5> limits{infinity};
  parallel_each(4, threads_for(values.rows(), 20'000, threads), [&](Index item) {
    const int slice = static_cast<int>(item) + 1;
    // The slices come at random, so they are gathered without a branch.
    std::vector<double> own((slices == slice).count() + 1);
    std::size_t count = 0;
    for (const Index row : rows) {
      own[count] = errors(row);
      count += slices(row) == slice ? 1 : 0;
    }
    if (count > 0) limits.at(slice) = quantile_in_place({own.data(), count}, options.kept_share);
  });
  std::erase_if(rows, [&](Index row) { return errors(row) > limits.at(slices(row)); });
  return rows;
}

}  // namespace detail

/// Fits VSN's calibration by least trimmed squares. The R package starts where the likelihood is
/// nearly flat and stops short; this goes on to the minimum, on all probes.
[[nodiscard]] inline VsnFit fit_vsn(const MatrixView<double>& values,
                                    const VsnOptions& options = {}) {
  const Check check{"farms::fit_vsn"};
  detail::check_intensities(check, values, detail::Sign::any, options.execution.threads);
  check.at_least("the number of arrays for VSN", values.cols(), 2);
  check.at_least("the number of probes for VSN", values.rows(), 42);
  check.between("kept_share", options.kept_share, 0.5, 1);
  Vector<double> units(values.cols());
  parallel_each(values.cols(), options.execution.threads, [&](Index array) {
    const double middle = median({values.col(array).begin(), values.col(array).end()});
    units(array) = middle > 0 ? middle : 1;
  });
  Vector<double> x = Vector<double>::Zero(2 * values.cols());
  x.tail(values.cols()) = -units.array().log();

  const int rounds = options.kept_share < 1 ? 7 : 1;
  Monitor monitor(options.execution, rounds);
  VsnFit fit;
  Indices rows = all_indices(values.rows());
  for (int round = 0; round < rounds && monitor.proceed(); ++round, monitor.finish_item()) {
    if (round > 0) rows = detail::best_fitting(values, fit, options);
    detail::VsnLikelihood likelihood(values, rows, units, options.execution.threads);
    // A round that only chooses probes needs fewer digits.
    const double precision = round + 1 < rounds ? 1e-9 : 1e-13;
    const Minimum minimum = minimise_lbfgs(likelihood, x,
                                           {.tolerance = precision * likelihood.cells(),
                                            .max_evaluations = 200,
                                            .max_move = 1,
                                            .noise = 1e-13 * likelihood.cells()},
                                           monitor);
    x = minimum.x;
    if (!std::isfinite(minimum.value) || likelihood.variance() < 1e-12) {
      check.fail(
          "the arrays differ by no noise that VSN could model; give distinct arrays, or another "
          "normalisation");
    }
    fit = {likelihood.offsets(x),
           x.tail(values.cols()),
           likelihood.variance(),
           std::ssize(rows),
           {minimum.diagnostics.stop, fit.diagnostics.iterations + minimum.diagnostics.iterations}};
  }
  if (!monitor.proceed()) return {};
  if (fit.diagnostics.stop != Stop::converged)
    fit.diagnostics.warnings.emplace_back(
        "VSN did not converge; check for failed arrays, or use another normalisation");
  return fit;
}

/// Replaces intensities by 2^h, where h has even variance and approaches log2 for bright probes.
/// That stands for both background correction and normalisation, and takes values below 0.
inline void apply_vsn(Intensities values, const VsnFit& fit, const Execution& execution = {}) {
  Check{"farms::apply_vsn"}.in_range("the number of arrays", values.cols(), fit.offsets.size(),
                                     fit.offsets.size());
  const double factor = std::exp(-fit.log_scales.mean()) / 2;
  parallel_for(values.cols(), execution, [&](Index array, Monitor&) {
    const double scale = std::exp(fit.log_scales(array));
    for (double& value : column_of(values, array)) {
      const double y = fit.offsets(array) + scale * value;
      const double growth = std::abs(y) + std::sqrt(1 + y * y);  // exp(asinh |y|)
      value = factor * (y < 0 ? 1 / growth : growth);
    }
  });
}

}  // namespace factome::farms
