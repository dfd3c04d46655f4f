#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/rows.hpp>
#include <factome/efa/states.hpp>
#include <vector>

namespace factome::efa {

/// Checked call probabilities, as made by `soft_calls` and `hard_calls`.
template <std::floating_point Scalar>
struct Calls {
  States states;
  Matrix<Scalar> aberrant;  ///< A features x samples block for each slot; 0 in missing cells.
  Mask observed;            ///< Features x samples.

  [[nodiscard]] Index features() const { return observed.rows(); }
  [[nodiscard]] Index samples() const { return observed.cols(); }

  [[nodiscard]] auto slot(Index index) {
    return aberrant.middleRows(index * features(), features());
  }
  [[nodiscard]] auto slot(Index index) const {
    return aberrant.middleRows(index * features(), features());
  }
};

namespace detail {

inline constexpr double sum_tolerance = 0.01;

template <std::floating_point Scalar>
Calls<Scalar> allocate_calls(States states, Index features, Index samples, int threads = 1) {
  return {states, large_matrix<Scalar>(states.aberrant() * features, samples, threads),
          Mask(features, samples)};
}

/// The cell's total probability, or 0 if it is missing.
template <RealMatrix Probabilities, std::floating_point Scalar = typename Probabilities::Scalar>
Scalar checked_total(const Check& check, const std::vector<Probabilities>& probabilities,
                     States states, Index feature, Index sample) {
  Scalar total = 0;
  bool missing = false;
  for (int call = states.lowest; call <= states.highest; ++call) {
    const Scalar value = probabilities[call - states.lowest](feature, sample);
    if (value < 0) {
      check.fail_at(feature, sample, "the probability of ", states.name(call), " is ", value,
                    ", but must not be negative; give probabilities, not log ratios or calls");
    }
    missing = missing || std::isnan(value);
    total += std::isnan(value) ? 0 : value;
  }
  if (missing && total > 0) {
    check.fail_at(feature, sample, "some states have a probability and others are missing;",
                  " give all, or mark all as missing");
  }
  if (!missing && std::abs(total - 1) > sum_tolerance + 1e-6) {
    check.fail_at(feature, sample, "the probabilities sum to ", total,
                  ", but must sum to 1 within ", sum_tolerance,
                  "; give every state once, and mark a cell without data as missing");
  }
  return total;
}

template <std::floating_point Scalar>
Calls<Scalar> hard_calls(const MatrixView<Scalar>& codes, States states, int threads) {
  const Check check{"efa::hard_calls"};
  check_states(check, states);
  threads = threads_for(codes.size(), pass_grain, threads);
  auto calls = allocate_calls<Scalar>(states, codes.rows(), codes.cols(), threads);
  const auto lowest = static_cast<Scalar>(states.lowest);
  const auto highest = static_cast<Scalar>(states.highest);
  parallel_each(codes.cols(), threads, [&](Index sample) {
    const auto column = codes.col(sample).array();
    const auto nearest = column.rint().max(lowest).min(highest);
    calls.observed.col(sample).setConstant(true);
    if ((column - nearest).abs().sum() != 0) {  // Also true for NaN.
      for (Index feature = 0; feature < codes.rows(); ++feature) {
        calls.observed(feature, sample) = !std::isnan(column(feature));
        if (std::abs(column(feature) - nearest(feature)) > 0) {
          const double call = column(feature);
          check.fail_at(feature, sample, "the call is ", call, ", but must be a whole number from ",
                        lowest, " to ", highest,
                        call > 0 && call < 1 ? "; give probabilities as a matrix for each state"
                                             : "; code loss as -1, normal as 0 and gain as 1");
        }
      }
    }
    for (Index slot = 0; slot < states.aberrant(); ++slot) {
      calls.slot(slot).col(sample) =
          (column == static_cast<Scalar>(states.call(slot))).template cast<Scalar>();
    }
  });
  return calls;
}

/// Codes that are no calls are left for `hard_calls` to refuse.
template <std::floating_point Scalar>
States states_of(const MatrixView<Scalar>& codes, int threads) {
  if (codes.size() == 0) return {};
  const int parts = threads_for(codes.size(), pass_grain, threads);
  Matrix<Scalar> lows = Matrix<Scalar>::Zero(codes.rows(), parts);
  Matrix<Scalar> highs = lows;
  parallel_each(parts, parts, [&](Index part) {
    const tiles::Rows samples = tiles::equal_part(codes.cols(), part, parts);
    for (Index sample = samples.first; sample < samples.end(); ++sample) {
      for (Index feature = 0; feature < codes.rows(); ++feature) {
        // In this order of arguments, min and max pass over NaN.
        lows(feature, part) = std::min(lows(feature, part), codes(feature, sample));
        highs(feature, part) = std::max(highs(feature, part), codes(feature, sample));
      }
    }
  });
  const Scalar least = lows.minCoeff();
  const Scalar most = highs.maxCoeff();
  if (least == most) return {};
  if (least == 0 && most > gain &&
      (codes.array() == normal).count() < (codes.array() >= gain).count() &&
      (codes.array() == codes.array().rint()).count() == (!codes.array().isNaN()).count()) {
    Check{"efa::hard_calls"}.fail(
        "no call is negative and most are not 0, which suggests another coding;",
        " code loss as -1, normal as 0 and gain as 1");
  }
  return {static_cast<int>(std::floor(std::clamp<Scalar>(least, lowest_call, normal))),
          static_cast<int>(std::ceil(std::clamp<Scalar>(most, normal, highest_call)))};
}

}  // namespace detail

/// Calls from one features x samples matrix of probabilities for each state, lowest first.
/// NaN marks a missing cell. Cells that sum to 1 within 0.01 are rescaled.
/// @throws InvalidCell for a negative value or another sum, InvalidInput for unequal shapes.
template <RealMatrix Probabilities>
[[nodiscard]] Calls<typename Probabilities::Scalar> soft_calls(
    const std::vector<Probabilities>& probabilities, States states,
    const Execution& execution = {}) {
  using Scalar = typename Probabilities::Scalar;
  const Check check{"efa::soft_calls"};
  detail::check_states(check, states);
  if (std::ssize(probabilities) != states.aberrant() + 1) {
    check.fail("there are ", probabilities.size(), " matrices for ", states.aberrant() + 1,
               " states; give one for each, normal included");
  }
  const auto& first = probabilities.front();
  for (int call = states.lowest; call <= states.highest; ++call) {
    const auto& matrix = probabilities[call - states.lowest];
    if (matrix.rows() != first.rows() || matrix.cols() != first.cols()) {
      check.fail(states.name(call), " is ", matrix.rows(), " x ", matrix.cols(), " and ",
                 states.name(states.lowest), " is ", first.rows(), " x ", first.cols(),
                 "; give the same features and samples for every state");
    }
  }

  const int threads = threads_for(first.size(), pass_grain, execution.threads);
  auto calls = detail::allocate_calls<Scalar>(states, first.rows(), first.cols(), threads);
  parallel_each(calls.samples(), threads, [&](Index sample) {
    for (Index feature = 0; feature < calls.features(); ++feature) {
      const Scalar total = detail::checked_total(check, probabilities, states, feature, sample);
      calls.observed(feature, sample) = total > 0;
      for (Index slot = 0; slot < states.aberrant(); ++slot) {
        const Scalar value = probabilities[states.call(slot) - states.lowest](feature, sample);
        calls.slot(slot)(feature, sample) = total > 0 ? value / total : 0;
      }
    }
  });
  return calls;
}

/// Calls from the probabilities of the usual three states.
template <RealMatrix Loss, RealMatrix Normal, RealMatrix Gain>
[[nodiscard]] Calls<typename Loss::Scalar> soft_calls(const Loss& losses, const Normal& normals,
                                                      const Gain& gains,
                                                      const Execution& execution = {}) {
  // A copied view does not own what it evaluated, so the originals must outlive the list.
  using View = MatrixView<typename Loss::Scalar>;
  const View loss_view(losses);
  const View normal_view(normals);
  const View gain_view(gains);
  return soft_calls(std::vector<View>{loss_view, normal_view, gain_view}, States{}, execution);
}

/// The states from the lowest to the highest code that occurs.
/// @throws InvalidInput if the codes seem to count from 0 for loss.
template <RealMatrix Codes>
[[nodiscard]] States states_of(const Codes& codes, const Execution& execution = {}) {
  return detail::states_of<typename Codes::Scalar>(codes, execution.threads);
}

/// Calls from a features x samples matrix of codes, with NaN for missing.
/// @throws InvalidCell for a code outside `states`.
template <RealMatrix Codes>
[[nodiscard]] Calls<typename Codes::Scalar> hard_calls(const Codes& codes, States states,
                                                       const Execution& execution = {}) {
  return detail::hard_calls<typename Codes::Scalar>(codes, states, execution.threads);
}

/// The same, with the states that occur.
template <RealMatrix Codes>
[[nodiscard]] Calls<typename Codes::Scalar> hard_calls(const Codes& codes) {
  const MatrixView<typename Codes::Scalar> view(codes);
  return hard_calls(view, states_of(view));
}

/// `calls` at the chosen features and samples, in double precision.
template <std::floating_point Scalar>
[[nodiscard]] Calls<double> subset(const Calls<Scalar>& calls, const Indices& features,
                                   const Indices& samples, int threads = 1) {
  auto chosen = detail::allocate_calls<double>(calls.states, std::ssize(features),
                                               std::ssize(samples), threads);
  threads = threads_for(chosen.aberrant.size(), pass_grain, threads);
  parallel_each(chosen.samples(), threads, [&](Index sample) {
    for (Index feature = 0; feature < chosen.features(); ++feature) {
      chosen.observed(feature, sample) = calls.observed(features[feature], samples[sample]);
      for (Index slot = 0; slot < calls.states.aberrant(); ++slot) {
        chosen.slot(slot)(feature, sample) = calls.slot(slot)(features[feature], samples[sample]);
      }
    }
  });
  return chosen;
}

/// P(gain) - P(loss) of each cell, each with its further states; NaN where missing.
template <std::floating_point Scalar>
[[nodiscard]] Matrix<Scalar> contrasts(const Calls<Scalar>& calls) {
  Matrix<Scalar> sums = calls.observed.select(
      Matrix<Scalar>::Zero(calls.features(), calls.samples()), missing_value<Scalar>);
  for (Index slot = 0; slot < calls.states.aberrant(); ++slot)
    sums += static_cast<Scalar>(calls.states.call(slot) < 0 ? -1 : 1) * calls.slot(slot);
  return sums;
}

}  // namespace factome::efa
