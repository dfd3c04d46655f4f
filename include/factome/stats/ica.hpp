#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/order.hpp>
#include <factome/core/tiles.hpp>
#include <factome/core/whitening.hpp>
#include <factome/stats/ica/options.hpp>
#include <factome/stats/ica/rotate.hpp>
#include <limits>
#include <utility>

// Independent component analysis. See docs/ica.md.

namespace factome::stats {
namespace detail {

/// The mean of each column, exact for a constant one. Refuses NaN and infinity.
template <std::floating_point Scalar>
Vector<Scalar> column_means(const Check& check, const MatrixView<Scalar>& data) {
  Vector<Scalar> means(data.cols());
  for (Index column = 0; column < data.cols(); ++column) {
    const Scalar first = data(0, column);
    double sum = 0;
    for (const tiles::Rows rows : tiles::split({0, data.rows()}, tiles::chunk_rows)) {
      sum += (data.col(column).segment(rows.first, rows.count).array() - first).sum();
    }
    for (Index row = 0; !std::isfinite(sum) && row < data.rows(); ++row) {
      if (std::isfinite(data(row, column))) continue;
      check.fail_at(row, column, "data is ", data(row, column), "; impute it or drop the row");
    }
    means(column) = static_cast<Scalar>(first + sum / static_cast<double>(data.rows()));
  }
  return means;
}

/// Far from 0, the rounding of the values themselves looks like variance: up to this much.
template <std::floating_point Scalar>
double rounding_variance(const Matrix<double>& covariance, const Vector<Scalar>& means) {
  double most = std::numeric_limits<Scalar>::min();
  for (Index column = 0; column < means.size(); ++column) {
    const double grain = std::numeric_limits<Scalar>::epsilon() * means(column);
    most = std::max(most, std::min(grain * grain, 2 * covariance(column, column)));
  }
  return most;
}

/// A component a column.
inline Matrix<double> starting_axes(const Check& check, const IcaOptions& options, Index rank) {
  if (options.start.size() == 0) return Matrix<double>::Identity(rank, rank);
  if (options.start.rows() != rank || options.start.cols() != rank) {
    check.fail("start is ", options.start.rows(), " x ", options.start.cols(), ", but there are ",
               rank, " components (no more than the rank of the data); make it ", rank, " x ",
               rank);
  }
  const Matrix<double> start = options.start.transpose();
  const auto orthogonal = nearest_orthogonal(start);
  if (!orthogonal) check.fail("start is singular or not finite; give it independent rows");
  return options.solver == IcaSolver::deflation ? start : *orthogonal;
}

/// Sets the sources and the moments of each; with `positive_skew`, turns axes round to that end.
template <std::floating_point Scalar>
void add_sources(IcaResult<Scalar>& result, const tiles::Padded<Scalar>& whitened,
                 Matrix<double>& axes, bool positive_skew) {
  const Index components = axes.cols();
  const MatrixView<Scalar> weights = axes.cast<Scalar>();
  result.sources.resize(whitened.rows, components);
  result.skewness = result.kurtosis = Vector<double>::Zero(components);
  Matrix<Scalar> tile = tiles::buffer<Scalar>({0, whitened.rows}, components);
  for (const tiles::Rows rows : tiles::split({0, whitened.rows}, tiles::tile_rows<Scalar>)) {
    tiles::multiply<Scalar>(whitened.tile(rows), weights, tile);
    for (Index source = 0; source < components; ++source) {
      const auto values = tile.col(source).head(rows.count).array();
      result.skewness(source) += values.cube().sum();
      result.kurtosis(source) += values.square().square().sum();
      std::copy_n(&tile(0, source), rows.count, &result.sources(rows.first, source));
    }
  }
  const auto count = static_cast<double>(whitened.rows);
  for (Index source = 0; source < components; ++source) {
    result.kurtosis(source) = result.kurtosis(source) / count - 3;
    result.skewness(source) /= count;
    if (positive_skew && result.skewness(source) < 0) {
      result.skewness(source) *= -1;
      result.sources.col(source) *= -1;
      axes.col(source) *= -1;
    }
  }
}

inline Matrix<double> by_variance(const Matrix<double>& axes, const Whitening& principal) {
  const Vector<double> lengths = column_lengths(times_thin(principal.colour, axes));
  Matrix<double> sorted = axes;
  Index place = 0;
  for (const Index axis : descending_order(lengths)) sorted.col(place++) = axes.col(axis);
  return sorted;
}

inline Diagnostics diagnose(const IcaConvergence& state, Index wanted, Index rank) {
  Diagnostics diagnostics{state.stop, state.iterations};
  if (wanted > rank) {
    diagnostics.warnings.push_back(
        text("the data have rank ", rank, ", so there are ", rank, " components and not ", wanted));
  }
  if (state.stop == Stop::iteration_limit || state.stop == Stop::stalled) {
    diagnostics.warnings.push_back(
        text("no convergence after ", state.iterations, " iterations (residual ", state.residual,
             "); nearly Gaussian sources cannot be told apart, so try fewer components"));
  }
  return diagnostics;
}

template <std::floating_point Scalar>
IcaResult<Scalar> ica(const MatrixView<Scalar>& data, const IcaOptions& options) {
  const Check check{"stats::ica"};
  check.at_least("the number of rows", data.rows(), 2);
  check.at_least("the number of columns", data.cols(), 1);
  if (options.components) check.at_least("components", *options.components, 1);
  check_solver(check, options);
  const Index wanted = options.components.value_or(data.cols());
  check_memory(check,
               matrix_bytes<Scalar>(data.rows(), data.cols() + 2 * std::min(wanted, data.cols())) +
                   6 * matrix_bytes(data.cols(), data.cols()),
               options.execution,
               "ask for fewer components, and put the long side of the data in the rows");
  const int threads = options.execution.threads;

  IcaResult<Scalar> result;
  result.means = column_means<Scalar>(check, data);
  if (!options.centre) result.means.setZero();
  Matrix<double> covariance = centred_gram<Scalar>(data, result.means, threads);
  covariance /= static_cast<double>(data.rows());
  const double total_variance = covariance.trace();
  if (!std::isfinite(total_variance)) check.fail("the squares of data overflow; scale it down");
  const double rounding = rounding_variance(covariance, result.means);
  const Whitening principal =
      whitening(std::move(covariance), wanted, rank_tolerance<Scalar>, rounding, threads);
  if (principal.rank() == 0) {
    check.fail("no column of data varies measurably; check the input, or scale it up");
  }

  const Matrix<double> start = starting_axes(check, options, principal.rank());
  const auto whitened =
      tiles::centred_product<Scalar>(data, result.means, principal.whiten, threads);
  Monitor monitor(options.execution, 1);
  auto [axes, convergence] = rotate(whitened, start, options, threads, monitor);
  if (options.order == IcaOrder::variance) axes = by_variance(axes, principal);
  add_sources(result, whitened, axes, options.order == IcaOrder::variance);

  result.mixing = times_thin(principal.colour, axes);
  result.unmixing = times_thin(principal.whiten, axes).transpose();
  result.whitening = principal.whiten.transpose();
  result.variance_explained = column_lengths(result.mixing).cwiseAbs2() / total_variance;
  result.residual = convergence.residual;
  result.diagnostics = diagnose(convergence, wanted, principal.rank());
  return result;
}

}  // namespace detail

/// Separates linear mixtures of independent, non-Gaussian sources. It uses no random numbers.
/// Whitening takes O(rows * columns^2), and an iteration O(rows * components^2).
/// @param data Observations x variables; for expression data, genes x samples.
/// @throws InvalidInput for data that are not finite or do not vary, or an option out of range.
template <RealMatrix Data>
[[nodiscard]] IcaResult<typename Data::Scalar> ica(const Data& data,
                                                   const IcaOptions& options = {}) {
  return detail::ica<typename Data::Scalar>(data, options);
}

/// The sources of new observations of the same variables.
template <RealMatrix Data, std::floating_point Scalar>
  requires std::same_as<typename Data::Scalar, Scalar>
[[nodiscard]] Matrix<Scalar> ica_sources(const IcaResult<Scalar>& fit, const Data& data) {
  if (data.cols() != fit.means.size()) {
    Check{"stats::ica_sources"}.fail("data has ", data.cols(), " columns, but the fit had ",
                                     fit.means.size(), "; give the same variables");
  }
  return tiles::centred_product<Scalar>(data, fit.means, fit.unmixing.transpose()).unpadded();
}

}  // namespace factome::stats
