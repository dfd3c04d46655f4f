#pragma once
#include <array>
#include <cstdint>
#include <factome/core/diagnostics.hpp>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/moves.hpp>
#include <factome/dlmm/profile.hpp>
#include <factome/stats/convergence.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace factome::dlmm {

/// A run of probes between two reported breakpoints.
struct Segment {
  Range probes;
  double level = 0;  ///< The mean of their posterior levels.
  int call = 0;      ///< -1 loss, 0 normal, 1 gain.
};

/// What is followed along each chain: m, sigma, tau, omega, the number of segments, and the share
/// of probes that are aberrant.
enum class Quantity : std::uint8_t {
  baseline,
  noise,
  normal_sd,
  aberrant_segments,
  segments,
  aberrant_probes
};

inline constexpr std::array<std::string_view, 6> quantity_names{
    "baseline", "noise", "normal_sd", "aberrant_segments", "segments", "aberrant_probes"};

struct Trace {
  Matrix<double> draws;  ///< At most 250 evenly spaced sweeps x chains.
  double mean = missing_value<>;
  stats::Convergence convergence;
};

/// The aberrant runs of one draw of the copy number states, ascending.
struct AberrantRun {
  std::int32_t begin;
  std::int32_t end;
  bool gain;
};
using StateDraw = std::vector<AberrantRun>;

struct SampleFit {
  std::string skipped;  ///< Why the sample's results are NaN; empty if they are not.
  bool segmented = false;
  bool ambiguous_baseline = false;  ///< Gains and losses may be relative to the wrong level.
  bool chains_disagree = false;
  Index wild_probes = 0;  ///< Over 10 from the median, and taken as missing.
  Index clipped_probes = 0;
  Index sparse_chromosomes = 0;  ///< With fewer than 3 observed probes; their results are NaN.
  double monte_carlo_error = missing_value<>;  ///< RMS, of P(aberrant), from the chains' spread.
  std::array<Trace, quantity_names.size()> traces;
  std::array<double, move_names.size()> acceptance{};  ///< 0 for a move never tried.
  std::vector<Segment> segments;
  std::vector<StateDraw> states;  ///< For layer 2.

  [[nodiscard]] const Trace& trace(Quantity quantity) const {
    return traces.at(static_cast<std::size_t>(quantity));
  }
  [[nodiscard]] double baseline() const { return trace(Quantity::baseline).mean; }
};

/// The posterior of layer 1. Matrices are probes x samples. After cancellation it holds only
/// `diagnostics`.
template <std::floating_point Scalar>
struct Segmentation {
  Matrix<Scalar> loss;  ///< With `normal` and `gain`, ready for `efa::soft_calls`.
  Matrix<Scalar> normal;
  Matrix<Scalar> gain;
  Matrix<Scalar> level;       ///< The mean of mu, on the scale of the input.
  Matrix<Scalar> breakpoint;  ///< The probability that a segment starts at this probe.
  Matrix<Scalar> calls;       ///< Hard calls: -1, 0 or 1.
  std::vector<SampleFit> samples;
  Diagnostics diagnostics;  ///< Iterations are the sweeps of each chain.
};

}  // namespace factome::dlmm
