#pragma once
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>

namespace factome::farms {

enum class Background : std::uint8_t { none, rma, mas };
enum class Normalisation : std::uint8_t { none, quantile, loess, constant, vsn };
enum class PmCorrection : std::uint8_t { pm_only, subtract_mm, ideal_mm };
enum class Summary : std::uint8_t {
  farms,
  median_polish,
  biweight,
  li_wong,
  average_difference,
  median
};

/// The stages from raw intensities to expression values, in their order.
struct Chain {
  Background background = Background::none;
  Normalisation normalisation = Normalisation::quantile;
  PmCorrection pm_correction = PmCorrection::pm_only;
  Summary summary = Summary::farms;
  double floor = 0;     ///< Corrected intensities are raised to this; 0 for no floor.
  double scale_to = 0;  ///< The trimmed mean of each array's signals; 0 for no scaling.

  [[nodiscard]] constexpr bool needs_mismatches() const {
    return pm_correction != PmCorrection::pm_only || background == Background::mas;
  }
  /// Loess takes them where there are any, as the authors' l.FARMS does.
  [[nodiscard]] constexpr bool uses_mismatches() const {
    return needs_mismatches() || normalisation == Normalisation::loess;
  }
  [[nodiscard]] constexpr bool summarises_logs() const { return summary <= Summary::biweight; }
};

namespace presets {
inline constexpr Chain farms{};
inline constexpr Chain lfarms{.normalisation = Normalisation::loess};
inline constexpr Chain rma{.background = Background::rma, .summary = Summary::median_polish};
inline constexpr Chain mas5{.background = Background::mas,
                            .normalisation = Normalisation::none,
                            .pm_correction = PmCorrection::ideal_mm,
                            .summary = Summary::biweight,
                            .scale_to = 500};
}  // namespace presets

enum class Centre : std::uint8_t { median, mean };

struct Options {
  Chain chain = presets::farms;  ///< For `process`; `fit` is the last stage alone.
  bool calls = true;             ///< I/NI calls beside a summary other than FARMS.
  Index inspected_probes = 0;    ///< So many are kept in `Result::inspection`; 0 keeps nothing.

  double weight = 0.5;  ///< Of the prior on the loadings. The calls are calibrated for 0.5.
  double mu = 0;        ///< The prior's mean.
  Centre centre = Centre::median;
  bool weighted_mean = false;  ///< The slope is a weighted mean of the loadings, not their median.
  bool laplacian = false;      ///< A heavy-tailed factor, for genes that change in few arrays.
  bool robust = false;  ///< Fills flat sets with a tiny pattern, as the authors' package does.
  Index max_iterations = 30;
  double tolerance = 1e-5;  ///< On the largest change in the noise, relative to the largest noise.

  Execution execution = {};
};

namespace detail {

inline void check_options(const Check& check, const Options& options) {
  check.between("weight", options.weight, 0, 1e6);
  check.between("mu", options.mu, 0, 1e3);
  check.in_range("max_iterations", options.max_iterations, 1, 1'000'000);
  check.non_negative("tolerance", options.tolerance);
  check.non_negative("floor", options.chain.floor);
  check.non_negative("scale_to", options.chain.scale_to);
}

}  // namespace detail
}  // namespace factome::farms
