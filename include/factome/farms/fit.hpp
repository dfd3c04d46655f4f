#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/diagnostics.hpp>
#include <factome/farms/factor_model.hpp>
#include <factome/farms/options.hpp>
#include <factome/farms/set_block.hpp>
#include <string_view>
#include <vector>

namespace factome::farms {

enum class Call : std::uint8_t {
  undetermined,  ///< One probe, constant probes, or fewer than four arrays.
  informative,
  non_informative,
};

[[nodiscard]] constexpr std::string_view name(Call call) {
  if (call == Call::undetermined) return "undetermined";
  return call == Call::informative ? "informative" : "non-informative";
}

/// With fewer, pure noise is often called informative.
inline constexpr Index least_arrays_for_calls = 4;

/// The correlations of larger sets would fill the memory.
inline constexpr Index max_set_size = 2000;

struct SetFit {
  double var_z = missing_value<>;  ///< var(z | x); informative below 0.5.
  Call call = Call::undetermined;
  bool flat = false;  ///< The expression varies by less than 1e-5.
  bool converged = true;
  Index iterations = 0;
};

/// Expression = level + sum over the set's probes of weight * (log2 intensity - centre).
struct LinearSummary {
  Vector<double> levels;   ///< For each set.
  Vector<double> centres;  ///< For each probe, as are the weights.
  Vector<double> weights;
};

/// After cancellation it holds only `diagnostics`.
struct Fit {
  Matrix<double> expression;  ///< Log2, sets x arrays.
  std::vector<SetFit> sets;
  Vector<double> loadings;  ///< For each probe, in units of its standard deviation.
  Vector<double> noise;     ///< For each probe, as a share of its variance.
  LinearSummary linear;     ///< Its weights are NaN under the Laplacian prior.
  Diagnostics diagnostics;  ///< Iterations are the most of any set.
};

namespace detail {

inline constexpr double flat_deviation = 1e-5;

/// The same operations for training arrays and new ones, so that they agree to the bit.
[[gnu::noinline]] inline Lanes weighted_sum(const Lanes& level, const LaneList& centres,
                                            const LaneList& weights, const Lanes* values) {
  Lanes sum = Lanes::Zero();
  for (std::size_t probe = 0; probe < weights.size(); ++probe)
    sum += weights[probe] * (values[probe] - centres[probe]);
  return level + sum;
}

inline Lanes deviation(const LaneList& values, Index divisor, Lanes& mean) {
  mean.setZero();
  for (const Lanes& value : values) mean += value;
  mean /= static_cast<double>(values.size());
  Lanes squares = Lanes::Zero();
  for (const Lanes& value : values) squares += (value - mean).square();
  return (squares / static_cast<double>(divisor)).sqrt();
}

/// FARMS for one block of sets.
class BlockFit {
 public:
  BlockFit(SetBlock& block, const Options& options)
      : block_(block),
        options_(options),
        probes_(block.probes()),
        arrays_(block.arrays()),
        logs_(block.array(0), block.array(0) + probes_ * arrays_),
        centres_(probes_),
        scales_(probes_),
        weights_(probes_, Lanes::Constant(missing_value<>)),
        expression_(arrays_) {
    standardise();
    level_ = block_.median_over_probes(centres_.data());
    estimate_ = FactorModel(block_, options_).run();
    summarise();
    Lanes mean;
    deviations_ = deviation(expression_, arrays_ - 1, mean);
    if (options_.robust) fill_flat_sets();
  }

  void store(Fit& fit) const {
    for (Index array = 0; array < arrays_; ++array)
      block_.store(expression_[array], fit.expression.col(array).data());
    block_.store(level_, fit.linear.levels.data());
    block_.scatter(centres_.data(), fit.linear.centres.data());
    block_.scatter(weights_.data(), fit.linear.weights.data());
    block_.scatter(estimate_.loadings.data(), fit.loadings.data());
    block_.scatter(estimate_.noise.data(), fit.noise.data());
    for (Index lane = 0; lane < block_.lanes(); ++lane) {
      SetFit& set = fit.sets[block_.set(lane)];
      set.flat = deviations_(lane) < flat_deviation;
      if (probes_ == 1 || widest_(lane) == 0) continue;
      set.var_z = estimate_.var_z(lane);
      set.iterations = estimate_.iterations[lane];
      set.converged = estimate_.converged[lane];
      if (arrays_ >= least_arrays_for_calls)
        set.call = set.var_z < 0.5 ? Call::informative : Call::non_informative;
    }
  }

 private:
  /// Exact for a constant probe, which rounding must not turn into a signal.
  [[nodiscard]] Lanes mean_over_arrays(Index probe) const {
    Lanes sum = Lanes::Zero();
    for (Index array = 1; array < arrays_; ++array)
      sum += logs_[array * probes_ + probe] - logs_[probe];
    return logs_[probe] + sum / static_cast<double>(arrays_);
  }

  void standardise() {
    for (Index probe = 0; probe < probes_; ++probe) {
      const Lanes centre = centres_[probe] = options_.centre == Centre::median
                                                 ? block_.median_over_arrays(probe)
                                                 : mean_over_arrays(probe);
      Lanes* const x = block_.array(0) + probe;
      const Index end = arrays_ * probes_;
      Lanes squares = Lanes::Zero();
      for (Index cell = 0; cell < end; cell += probes_) squares += (x[cell] - centre).square();
      widest_ = widest_.max(squares);
      scales_[probe] = (squares > 0).select((squares / static_cast<double>(arrays_)).sqrt(), 1);
      const Lanes factor = scales_[probe].inverse();
      for (Index cell = 0; cell < end; cell += probes_) x[cell] = (x[cell] - centre) * factor;
    }
  }

  /// Log2 units for each unit of the factor.
  Lanes slope() {
    LaneList slopes(probes_);
    Lanes sum = Lanes::Zero();
    Lanes total = Lanes::Zero();
    for (Index probe = 0; probe < probes_; ++probe) {
      slopes[probe] = estimate_.loadings[probe] * scales_[probe];
      const Lanes weight = estimate_.loadings[probe].square() / estimate_.noise[probe];
      sum += weight * slopes[probe];
      total += weight;
    }
    return options_.weighted_mean ? (sum / total).eval() : block_.median_over_probes(slopes.data());
  }

  void summarise() {
    const Lanes units = slope();
    if (probes_ == 1) {
      weights_[0].setOnes();
    } else if (options_.laplacian) {
      for (Index array = 0; array < arrays_; ++array)
        expression_[array] = level_ + units * estimate_.regression[array];
      return;
    } else {
      for (Index probe = 0; probe < probes_; ++probe)
        weights_[probe] = units * estimate_.regression[probe] / scales_[probe];
    }
    for (Index array = 0; array < arrays_; ++array)
      expression_[array] = weighted_sum(level_, centres_, weights_, &logs_[array * probes_]);
  }

  /// The package's "robust": no resistance to outliers, but a pattern that keeps t-tests finite.
  void fill_flat_sets() {
    LaneList pattern(arrays_);
    LaneList scaled(probes_);
    for (Index array = 0; array < arrays_; ++array) {
      for (Index probe = 0; probe < probes_; ++probe)
        scaled[probe] = logs_[array * probes_ + probe] / scales_[probe];
      const Lanes middle = block_.median_over_probes(scaled.data());
      Lanes sum = Lanes::Zero();
      Lanes count = Lanes::Zero();
      for (const Lanes& value : scaled) {
        sum += (value - middle).max(0);
        count += (value > middle).cast<double>();
      }
      pattern[array] = sum / count.max(1);
    }
    Lanes mean;
    const Lanes factor = flat_deviation / (deviation(pattern, arrays_, mean) + 1e-30);
    for (Index array = 0; array < arrays_; ++array) {
      expression_[array] =
          (deviations_ < flat_deviation && widest_ > 0)
              .select(level_ + factor * (pattern[array] - mean), expression_[array]);
    }
  }

  SetBlock& block_;
  const Options& options_;
  Index probes_;
  Index arrays_;
  LaneList logs_;  ///< The block's values before they were standardised.
  LaneList centres_;
  LaneList scales_;
  LaneList weights_;
  LaneList expression_;
  FactorEstimate estimate_;
  Lanes level_;
  Lanes widest_ = Lanes::Zero();  ///< 0 if all probes are constant.
  Lanes deviations_;
};

inline Diagnostics diagnose(const std::vector<SetFit>& sets, Index arrays, const Options& options) {
  Diagnostics diagnostics{Stop::converged};
  for (const SetFit& set : sets) {
    diagnostics.iterations = std::max(diagnostics.iterations, set.iterations);
    if (!set.converged) diagnostics.stop = Stop::iteration_limit;
  }
  if (arrays < least_arrays_for_calls) {
    diagnostics.warnings.push_back(
        text("I/NI calls need 4 arrays, and with ", arrays,
             " pure noise would often pass; all calls are undetermined"));
  } else if (arrays < 6) {
    diagnostics.warnings.emplace_back(
        "with fewer than 6 arrays, a few percent of sets that hold only noise are called "
        "informative");
  }
  if (options.weight != Options{}.weight) {
    diagnostics.warnings.push_back(
        text("the weight is ", options.weight,
             ", but I/NI calls are calibrated for 0.5 and depend strongly on it"));
  }
  return diagnostics;
}

inline Fit fit(const MatrixView<double>& logs, const Indices& sizes, const Options& options) {
  const Check check{"farms::fit"};
  check_options(check, options);
  if (logs.cols() < 2) {
    check.fail(
        "FARMS learns from how probes vary together across arrays, so one is not enough; give more "
        "arrays, or apply a frozen model");
  }
  for (const Index size : sizes) check.in_range("the size of a probe set", size, 1, max_set_size);
  const Vector<double> per_probe(logs.rows());
  Fit fit{Matrix<double>(std::ssize(sizes), logs.cols()),
          std::vector<SetFit>(sizes.size()),
          per_probe,
          per_probe,
          {Vector<double>(std::ssize(sizes)), per_probe, per_probe},
          {}};
  if (!for_each_block(check, logs, sizes, options.execution,
                      [&](SetBlock& block) { BlockFit(block, options).store(fit); }))
    return {};
  fit.diagnostics = diagnose(fit.sets, logs.cols(), options);
  return fit;
}

}  // namespace detail

/// FARMS and I/NI calls (Hochreiter et al. 2006; Talloen et al. 2007), computed in double.
/// @param logs Log2 of normalised intensities, probes x arrays, set by set.
/// @param sizes The number of probes in each set.
/// @throws InvalidInput for one array, a value that is not finite, or an impossible option.
template <RealMatrix Logs>
[[nodiscard]] Fit fit(const Logs& logs, const Indices& sizes, const Options& options = {}) {
  return detail::fit(logs.template cast<double>(), sizes, options);
}

/// The same for a single probe set.
template <RealMatrix Logs>
[[nodiscard]] Fit fit_set(const Logs& logs, const Options& options = {}) {
  return fit(logs, {logs.rows()}, options);
}

}  // namespace factome::farms
