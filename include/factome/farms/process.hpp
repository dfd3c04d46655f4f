#pragma once
#include <cmath>
#include <factome/core/large_matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/farms/averages.hpp>
#include <factome/farms/biweight.hpp>
#include <factome/farms/fit.hpp>
#include <factome/farms/inspection.hpp>
#include <factome/farms/li_wong.hpp>
#include <factome/farms/median_polish.hpp>
#include <factome/farms/prepare.hpp>
#include <utility>

namespace factome::farms {

/// A `Fit` whose expression is that of the chain's summary. The other fields of the fit hold FARMS
/// on the same values, or are empty if no calls were made.
struct Result : Fit {
  /// Not logged, for the summaries that their authors report so; else empty. Where it is not
  /// positive, the expression is NaN.
  Matrix<double> signal = {};
  Vector<double> probe_effects = {};  ///< Of median polish.
  Calibration calibration = {};
  Inspection inspection = {};  ///< Empty unless asked for.
};

namespace detail {

/// The summaries that need nothing from other arrays, and Li and Wong's.
inline Matrix<double> signals(Preparation& data, const Indices& sizes, Summary summary) {
  if (summary == Summary::li_wong)
    return li_wong(data.pm(), sizes, Outliers::remove, data.execution());
  if (summary == Summary::average_difference)
    return average_difference(data.pm(), sizes, data.execution());
  if (summary == Summary::median) return set_medians(data.pm(), sizes, data.execution());
  Matrix<double> signal = biweight(data.logs(), sizes, data.execution());
  undo_log2(signal, data.execution().threads);
  return signal;
}

/// Applies the chain's scaling, and derives the expression from the signal if there is one.
inline void finish_scales(const Chain& chain, const Execution& execution, Result& result) {
  const bool linear = result.signal.size() > 0;
  if (!linear && chain.scale_to == 0) return;
  if (linear) {
    result.expression = result.signal;
  } else {
    undo_log2(result.expression, execution.threads);
  }
  if (chain.scale_to > 0) scale_signals(result.expression, chain.scale_to, execution);
  if (linear) result.signal = result.expression;
  parallel_each(result.expression.cols(), execution.threads, [&](Index array) {
    for (double& value : column_of(result.expression, array)) value = log2_or_missing(value);
  });
  if (const Index lost = result.expression.array().isNaN().count(); lost > 0) {
    result.diagnostics.warnings.push_back(text(
        lost, " signals are not positive, so their log2 expression is NA; a floor avoids that"));
  }
}

inline void add_calls(Preparation& data, const Indices& sizes, Options options, Result& result) {
  if (options.chain.summary != Summary::farms && (data.pm().cols() < 2 || !data.logs_exist())) {
    result.diagnostics.warnings.emplace_back(
        data.logs_exist() ? "I/NI calls need 4 arrays, so there are none"
                          : "I/NI calls of PM - MM need a floor, so there are none");
    return;
  }
  options.execution = data.execution();
  Fit farms = fit(data.logs(), sizes, options);
  if (options.chain.summary != Summary::farms) farms.expression.swap(result.expression);
  static_cast<Fit&>(result) = std::move(farms);
}

}  // namespace detail

/// The whole chain, from raw intensities to expression values and I/NI calls. Move the intensities
/// in, and no copy of them is made.
/// @param intensities A row for each PM of `chip`, and below those none or one for each MM.
/// @param chip Only MAS 5's background needs more of it than the sizes of the sets.
/// @param chip_means For constant normalisation as in affy: each array's mean over all its cells.
/// @throws InvalidInput, or InvalidCell where one array is at fault.
[[nodiscard]] inline Result process(Matrix<double>&& intensities, const genome::Chip& chip,
                                    const Options& options = {},
                                    const Vector<double>& chip_means = {}) {
  const Check check{"farms::process"};
  detail::check_options(check, options);
  const Index arrays = intensities.cols();
  const Index curves =
      options.chain.normalisation == Normalisation::loess ? arrays * arrays / 2 : 0;
  // VSN's Hessian has eight parts; their sum and its copies are four more.
  const Index hessians = options.chain.normalisation == Normalisation::vsn ? 12 : 0;
  // Each array under way has buffers; those of quantile normalisation stand for all.
  const Index scratch =
      detail::Ranker::doubles_per_value * slots_in_use(arrays, options.execution.threads);
  check_memory(check,
               matrix_bytes(intensities.rows(), scratch) +
                   matrix_bytes(intensities.rows() + 2 * std::ssize(chip.sizes), arrays) +
                   matrix_bytes(stats::Curve::points, curves) +
                   matrix_bytes(2 * arrays, 2 * arrays * hessians),
               options.execution,
               "train a frozen model on some arrays, and apply it to the others");
  Matrix<double> values = std::move(intensities);
  const Summary summary = options.chain.summary;
  Result result;
  detail::Preparation data(check, values, chip, options.chain, options.execution,
                           result.calibration);
  result.inspection.raw = detail::sample_probes(data.pm(), options.inspected_probes, false);
  data.run(chip_means);
  if (data.cancelled()) return {};

  result.diagnostics.stop = Stop::converged;
  if (summary == Summary::median_polish) {
    Polish polish = median_polish(data.logs(), chip.sizes, data.execution());
    result.expression.swap(polish.expression);
    result.probe_effects.swap(polish.probe_effects);
  } else if (summary != Summary::farms) {
    result.signal = detail::signals(data, chip.sizes, summary);
  }
  if (summary == Summary::farms || options.calls)
    detail::add_calls(data, chip.sizes, options, result);
  if (data.cancelled()) return {};

  detail::inspect_prepared(data.pm(), data.logged(), chip.sizes, result.sets, result.inspection);
  detail::finish_scales(options.chain, options.execution, result);
  if (data.diagnostics().stop != Stop::converged) result.diagnostics.stop = data.diagnostics().stop;
  for (const std::string& warning : data.diagnostics().warnings)
    result.diagnostics.warnings.push_back(warning);
  return result;
}

template <RealMatrix Values>
[[nodiscard]] Result process(const Values& intensities, const genome::Chip& chip,
                             const Options& options = {}, const Vector<double>& chip_means = {}) {
  return process(owned_copy(intensities), chip, options, chip_means);
}

}  // namespace factome::farms
