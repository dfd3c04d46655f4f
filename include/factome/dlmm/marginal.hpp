#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/special.hpp>
#include <factome/dlmm/priors.hpp>
#include <factome/dlmm/profile.hpp>

namespace factome::dlmm::detail {

/// A run of probes with one level. With level and state integrated out, its likelihood is
/// F = exp(gain) * (normal + aberrant); the first factor may overflow and the second cannot.
struct Piece {
  Index begin = 0;
  double count = 0;  ///< Of observed probes.
  double mean = 0;   ///< Of their values, less the baseline.
  double gain = 0;   ///< In log likelihood, from fitting that mean.
  double normal = 0;
  double aberrant = 0;

  [[nodiscard]] double weight() const { return normal + aberrant; }
};

/// Evaluates F under one value of the parameters, in a cheap step and a dear one.
class Marginal {
 public:
  Marginal(const Profile& profile, const SamplePriors& priors, const Parameters& parameters)
      : profile_(profile),
        parameters_(parameters),
        lowest_(priors.lowest - parameters.baseline),
        highest_(priors.highest - parameters.baseline),
        precision_(1 / parameters.noise_variance),
        density_(parameters.aberrant_share * sqrt_two_pi / (highest_ - lowest_)) {}

  /// Everything but `normal` and `aberrant`.
  [[nodiscard]] Piece outline(Index begin, Index end) const {
    const Totals totals = profile_.totals(begin, end);
    const double mean = totals.sum / std::max(totals.count, 1.0) - parameters_.baseline;
    return {begin, totals.count, mean, totals.count * mean * mean * precision_ / 2};
  }

  /// Sets those two. Their sum is at most 1, as the prior mean of a likelihood ratio below 1.
  void complete(Piece& piece) const {
    piece.normal = 1 - parameters_.aberrant_share;
    piece.aberrant = parameters_.aberrant_share;
    if (piece.count == 0) return;
    const double information = piece.count * precision_;
    const double shrinkage = 1 / (1 + information * parameters_.normal_variance);
    const double root = std::sqrt(information);
    piece.normal *= std::sqrt(shrinkage) * std::exp(-piece.gain * shrinkage);
    piece.aberrant = density_ / root *
                     normal_between((lowest_ - piece.mean) * root, (highest_ - piece.mean) * root);
  }

  /// The probability that an aberrant piece lies above the baseline.
  [[nodiscard]] double share_above(const Piece& piece) const {
    const double zero = std::clamp(0.0, lowest_, highest_);
    if (piece.count == 0) return (highest_ - zero) / (highest_ - lowest_);
    const double root = std::sqrt(piece.count * precision_);
    const double above = normal_between((zero - piece.mean) * root, (highest_ - piece.mean) * root);
    return std::min(1.0, density_ / root * above / piece.aberrant);
  }

 private:
  const Profile& profile_;
  Parameters parameters_;
  double lowest_;
  double highest_;
  double precision_;
  double density_;
};

}  // namespace factome::dlmm::detail
