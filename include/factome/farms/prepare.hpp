#pragma once
#include <factome/core/diagnostics.hpp>
#include <factome/farms/cyclic_loess.hpp>
#include <factome/farms/mas_background.hpp>
#include <factome/farms/mismatch.hpp>
#include <factome/farms/options.hpp>
#include <factome/farms/quantile.hpp>
#include <factome/farms/rma_background.hpp>
#include <factome/farms/scaling.hpp>
#include <factome/farms/vsn.hpp>
#include <factome/genome/chip.hpp>
#include <numeric>

namespace factome::farms {

/// What normalisation learns from a batch of arrays.
struct Calibration {
  Vector<double> pm_target;  ///< Of quantile normalisation.
  Vector<double> mm_target;
  double mean = missing_value<>;  ///< Of constant normalisation.
};

namespace detail {

/// Takes one matrix of intensities through the stages before the summary, in place.
class Preparation {
 public:
  /// @param calibration Learnt where it is empty, and else applied.
  Preparation(const Check& check, Matrix<double>& values, const genome::Chip& chip,
              const Chain& chain, const Execution& execution, Calibration& calibration)
      : check_(check),
        values_(values),
        chip_(chip),
        chain_(chain),
        calibration_(calibration),
        probes_(std::accumulate(chip.sizes.begin(), chip.sizes.end(), Index{0})),
        execution_{execution.threads, [this, &execution](Index done, Index total) {
                     cancelled_ =
                         cancelled_ || (execution.progress && !execution.progress(done, total));
                     return !cancelled_;
                   }} {
    check_shape(check, values);
    if (values.rows() != 2 * probes_) set_starts(check, chip.sizes, values.rows());
    if (chain.needs_mismatches() && values.rows() == probes_) {
      check.fail(
          "this chain needs mismatch probes, and there are none; give them, or use PM only and a "
          "background other than MAS 5's");
    }
    if (chain.summarises_logs() && !logs_exist()) {
      check.fail(
          "floor is not set, but PM - MM is often negative and has no logarithm; set it, to 1 for "
          "example, or use the ideal mismatch");
    }
  }

  Preparation(const Preparation&) = delete;
  Preparation& operator=(const Preparation&) = delete;

  void run(const Vector<double>& chip_means) {
    const Sign sign = chain_.normalisation == Normalisation::vsn ? Sign::any : Sign::positive;
    // Quantile normalisation checks as it goes, which saves a pass over the memory.
    if (chain_.normalisation != Normalisation::quantile || chain_.background == Background::mas)
      check_intensities(check_, used(), sign, execution_.threads);
    correct_background();
    if (!cancelled_) normalise(chip_means);
    if (cancelled_) return;
    if (chain_.pm_correction == PmCorrection::subtract_mm)
      subtract_mismatch(pm(), mm(), execution_);
    if (chain_.pm_correction == PmCorrection::ideal_mm)
      subtract_ideal_mismatch(pm(), mm(), chip_.sizes, execution_);
    if (chain_.floor == 0) return;
    parallel_each(values_.cols(), execution_.threads,
                  [&](Index array) { pm().col(array) = pm().col(array).cwiseMax(chain_.floor); });
  }

  [[nodiscard]] Intensities pm() { return values_.topRows(probes_); }

  [[nodiscard]] bool logs_exist() const {
    return chain_.pm_correction != PmCorrection::subtract_mm || chain_.floor > 0;
  }

  /// From here on, `pm` holds logarithms too.
  [[nodiscard]] Intensities logs() {
    if (!std::exchange(logged_, true)) to_log2(pm(), execution_);
    return pm();
  }

  [[nodiscard]] bool logged() const { return logged_; }

  /// Remembers a cancellation from one stage to the next.
  [[nodiscard]] const Execution& execution() const { return execution_; }
  [[nodiscard]] bool cancelled() const { return cancelled_; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Intensities mm() { return values_.bottomRows(probes_); }
  Intensities used() {
    return values_.topRows(chain_.uses_mismatches() ? values_.rows() : probes_);
  }

  void correct_background() {
    if (chain_.background == Background::mas) correct_mas_background(values_, chip_, execution_);
    if (chain_.background == Background::rma && chain_.normalisation != Normalisation::quantile) {
      correct_rma_background(pm(), execution_);
      if (used().rows() > probes_) correct_rma_background(mm(), execution_);
    }
  }

  void normalise(const Vector<double>& chip_means) {
    switch (chain_.normalisation) {
      case Normalisation::none: break;
      case Normalisation::quantile:
        logged_ = chain_.summarises_logs() && chain_.pm_correction == PmCorrection::pm_only &&
                  chain_.floor == 0;
        match_quantiles(pm(), calibration_.pm_target);
        if (chain_.pm_correction != PmCorrection::pm_only)
          match_quantiles(mm(), calibration_.mm_target);
        break;
      case Normalisation::loess: normalise_loess(used(), execution_); break;
      case Normalisation::constant:
        calibration_.mean = normalise_constant(
            used(), chain_.background == Background::none ? chip_means : Vector<double>(),
            calibration_.mean, execution_);
        break;
      case Normalisation::vsn: stabilise_variance(); break;
    }
  }

  /// RMA's correction keeps the ranks, so it shares their sort and only bears on the target.
  /// The logarithm, too, is needed only of the target.
  void match_quantiles(const Intensities& values, Vector<double>& target) {
    const bool learn = target.size() == 0;
    Vector<double> mean = rank_arrays(
        values, Sign::positive, execution_,
        learn && chain_.background == Background::rma ? correct_sorted_rma : SortedCorrection());
    if (cancelled_) return;
    if (learn) target.swap(mean);
    std::vector<double> table = rank_values(target);
    if (logged_) take_log2(table);
    look_up_ranks(values, table, execution_);
  }

  void stabilise_variance() {
    const VsnFit fit = fit_vsn(used(), {.execution = execution_});
    if (cancelled_) return;
    diagnostics_ = fit.diagnostics;
    apply_vsn(used(), fit, execution_);
  }

  Check check_;
  Matrix<double>& values_;
  const genome::Chip& chip_;
  const Chain& chain_;
  Calibration& calibration_;
  Index probes_;
  bool logged_ = false;
  bool cancelled_ = false;
  Execution execution_;
  Diagnostics diagnostics_{Stop::converged};
};

}  // namespace detail
}  // namespace factome::farms
