#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/pick.hpp>
#include <factome/farms/intensities.hpp>
#include <factome/stats/loess.hpp>
#include <vector>

namespace factome::farms {
namespace detail {

/// For each pair of arrays, in the order (1, 0), (2, 0), (2, 1), ...: their difference by their
/// mean.
inline std::vector<stats::Curve> pair_curves(const MatrixView<double>& logs, const Indices& subset,
                                             const Execution& execution) {
  const int threads = threads_for(logs.size(), pass_grain, execution.threads);
  const Matrix<double> sample = pick_rows(logs, subset, threads);
  Vector<double> least(logs.cols());
  Vector<double> most(logs.cols());
  parallel_each(logs.cols(), threads, [&](Index array) {
    least(array) = logs.col(array).minCoeff();
    most(array) = logs.col(array).maxCoeff();
  });
  std::vector<stats::Curve> curves(logs.cols() * (logs.cols() - 1) / 2);
  parallel_for(logs.cols(), execution, [&](Index item, Monitor& monitor) {
    const Index a = logs.cols() - 1 - item;  // The longest first.
    for (Index b = 0; b < a && monitor.proceed(); ++b) {
      curves[a * (a - 1) / 2 + b] =
          stats::loess((sample.col(a) + sample.col(b)) / 2, sample.col(a) - sample.col(b),
                       (least(a) + least(b)) / 2, (most(a) + most(b)) / 2);
    }
  });
  return curves;
}

inline void apply_curves(Intensities logs, const std::vector<stats::Curve>& curves) {
  Matrix<double> shifts = Matrix<double>::Zero(logs.rows(), logs.cols());
  Vector<double> fitted(logs.rows());
  auto next = curves.begin();
  for (Index a = 1; a < logs.cols(); ++a) {
    for (Index b = 0; b < a; ++b) {
      const stats::Curve curve = *next++;  // A copy cannot alias, so the loop is vectorised.
      fitted = (logs.col(a) + logs.col(b)) / 2;
      for (double& value : fitted) value = curve(value);
      shifts.col(a) -= fitted;
      shifts.col(b) += fitted;
    }
  }
  logs += shifts / static_cast<double>(logs.cols());
  undo_log2(logs);
}

}  // namespace detail

/// Removes from every pair of arrays the trend of their log ratio with their mean log intensity
/// (Bolstad et al. 2003). The cost grows with the square of the number of arrays.
/// @param subset The rows that the trends are fitted to. By default about 5,000 evenly spaced ones,
///   where affy draws them at random.
inline void normalise_loess(Intensities values, const Execution& execution = {},
                            Indices subset = {}) {
  const Check check{"farms::normalise_loess"};
  detail::check_intensities(check, values, detail::Sign::positive, execution.threads);
  if (subset.empty()) {
    const Index count = std::min(values.rows(), Index{5000});
    for (Index step = 0; step < count; ++step) subset.push_back(step * values.rows() / count);
  }
  check.at_least("the number of probes for loess", std::ssize(subset), 20);
  for (const Index row : subset) check.in_range("a row of the subset", row, 0, values.rows() - 1);

  to_log2(values, {.threads = execution.threads});
  const auto curves = detail::pair_curves(values, subset, execution);
  constexpr Index tile = 1024;
  parallel_for((values.rows() + tile - 1) / tile, execution, [&](Index item, Monitor&) {
    detail::apply_curves(
        values.middleRows(item * tile, std::min(tile, values.rows() - item * tile)), curves);
  });
}

}  // namespace factome::farms
