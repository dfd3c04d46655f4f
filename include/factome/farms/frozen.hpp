#pragma once
#include <factome/farms/process.hpp>
#include <factome/genome/chip.hpp>
#include <utility>
#include <vector>

namespace factome::farms {

/// All that is needed to treat a new array, alone, as the training arrays were treated.
struct FrozenModel {
  Chain chain;
  genome::Chip chip;
  Calibration calibration;
  LinearSummary linear;          ///< For FARMS.
  Vector<double> probe_effects;  ///< For median polish.
  std::vector<SetFit> sets;      ///< The calls on the training arrays, if any were made.
};

/// @throws InvalidInput for options under which no array can be treated alone.
inline void check_freezable(const Options& options) {
  const Check check{"farms::freeze"};
  const Chain& chain = options.chain;
  if (chain.normalisation == Normalisation::loess || chain.normalisation == Normalisation::vsn) {
    check.fail(
        "loess and VSN fit all arrays together and cannot be frozen; use quantile or constant "
        "normalisation");
  }
  if (chain.summary == Summary::li_wong ||
      (chain.summary == Summary::farms && (options.laplacian || options.robust))) {
    check.fail(
        "Li-Wong, and FARMS with laplacian or robust, depend on the other arrays and cannot be "
        "frozen; use another summary, or plain FARMS");
  }
}

/// @param training The result of `process` with this chip and these options.
[[nodiscard]] inline FrozenModel freeze(const Result& training, const genome::Chip& chip,
                                        const Options& options = {}) {
  check_freezable(options);
  if (training.diagnostics.stop == Stop::cancelled)
    Check{"farms::freeze"}.fail("the fit was cancelled; let it finish");
  return {options.chain,
          chip,
          training.calibration,
          options.chain.summary == Summary::farms ? training.linear : LinearSummary{},
          training.probe_effects,
          training.sets};
}

namespace detail {

/// A model from a file or from a caller's hands may not fit together.
inline void check_model(const Check& check, const FrozenModel& model) {
  const Index sets = std::ssize(model.chip.sizes);
  Index probes = 0;
  for (const Index size : model.chip.sizes) {
    check.in_range("the size of a probe set", size, 1, 1'000'000'000);
    probes += size;
  }
  const Chain& chain = model.chain;
  check_options(check, {.chain = chain});
  check_freezable({.chain = chain});
  const Index quantiles = chain.normalisation == Normalisation::quantile ? probes : 0;
  const bool farms = chain.summary == Summary::farms;
  const auto none_or = [](std::size_t size, Index count) {
    return size == 0 || std::cmp_equal(size, count);
  };
  const bool whole =
      sets > 0 && model.calibration.pm_target.size() == quantiles &&
      model.calibration.mm_target.size() ==
          (chain.pm_correction == PmCorrection::pm_only ? 0 : quantiles) &&
      (chain.normalisation != Normalisation::constant || model.calibration.mean > 0) &&
      model.linear.levels.size() == (farms ? sets : 0) &&
      model.linear.centres.size() == (farms ? probes : 0) &&
      model.linear.weights.size() == model.linear.centres.size() &&
      model.probe_effects.size() == (chain.summary == Summary::median_polish ? probes : 0) &&
      none_or(model.sets.size(), sets) && none_or(model.chip.sets.size(), sets) &&
      none_or(model.chip.pm.size(), probes) && none_or(model.chip.mm.size(), probes);
  if (!whole)
    check.fail("the parts of the model do not fit its chip and its chain; freeze it again");
}

inline Matrix<double> frozen_summary(const FrozenModel& model, const MatrixView<double>& logs,
                                     const Execution& execution) {
  Matrix<double> expression(std::ssize(model.chip.sizes), logs.cols());
  const bool polish = model.chain.summary == Summary::median_polish;
  for_each_block(Check{"farms::apply"}, logs, model.chip.sizes, execution, [&](SetBlock& block) {
    LaneList centres(block.probes());
    LaneList weights(block.probes());
    Lanes level = Lanes::Zero();
    block.gather((polish ? model.probe_effects : model.linear.centres).data(), centres.data());
    if (!polish) {
      block.gather(model.linear.weights.data(), weights.data());
      for (Index lane = 0; lane < lane_count; ++lane)
        level(lane) = model.linear.levels(block.set(lane));
    }
    for (Index array = 0; array < block.arrays(); ++array) {
      Lanes* const values = block.array(array);
      for (Index probe = 0; polish && probe < block.probes(); ++probe)
        values[probe] -= centres[probe];
      block.store(
          polish ? block.median_over_probes(values) : weighted_sum(level, centres, weights, values),
          expression.col(array).data());
    }
  });
  return expression;
}

}  // namespace detail

/// Expression and signal of new arrays, each by itself, so they may be given one at a time.
/// The arguments are as for `process`. Sets that were flat in training stay flat.
[[nodiscard]] inline Result apply(const FrozenModel& model, Matrix<double> intensities,
                                  const Execution& execution = {},
                                  const Vector<double>& chip_means = {},
                                  Index inspected_probes = 0) {
  const Check check{"farms::apply"};
  detail::check_model(check, model);
  Calibration calibration = model.calibration;
  detail::Preparation data(check, intensities, model.chip, model.chain, execution, calibration);
  Result result;
  result.inspection.raw = detail::sample_probes(data.pm(), inspected_probes, false);
  data.run(chip_means);
  if (data.cancelled()) return {};
  if (model.chain.summary == Summary::farms || model.chain.summary == Summary::median_polish) {
    result.expression = detail::frozen_summary(model, data.logs(), data.execution());
  } else {
    result.signal = detail::signals(data, model.chip.sizes, model.chain.summary);
  }
  if (data.cancelled()) return {};
  detail::inspect_prepared(data.pm(), data.logged(), model.chip.sizes, model.sets,
                           result.inspection);
  detail::finish_scales(model.chain, execution, result);
  result.diagnostics.stop = Stop::converged;
  return result;
}

}  // namespace factome::farms
