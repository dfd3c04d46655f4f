#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/efa/lattice_sheet.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/pass.hpp>
#include <numbers>
#include <utility>
#include <vector>

namespace factome::efa::detail {

/// Integrates over one or two factors on lattices that follow the width of the posteriors.
/// Samples share sheets whose spacings double, so that a narrow posterior does not force its fine
/// spacing on a wide one.
class Lattice {
 public:
  explicit Lattice(const Pass& pass)
      : levels_(pass.data().calls.samples(), 0),
        guesses_(Matrix<double>::Zero(pass.data().calls.samples(), pass.factors())) {}

  void integrate(Pass& pass) {
    const int levels = *std::max_element(levels_.begin(), levels_.end()) + 1;
    while (std::ssize(sheets_) < levels) sheets_.emplace_back(pass);
    patches_ = 0;
    for (int level = 0; level < levels; ++level) {
      Indices samples = pass.data().informative;
      std::erase_if(samples, [&](Index sample) { return levels_[sample] != level; });
      sheets_[level].integrate(pass, spacing(level), std::move(samples), guesses_);
      patches_ += sheets_[level].patches();
    }
    guesses_ = pass.scores();
  }

  /// True if the last pass was too coarse; the next one will be finer.
  bool refine(const Pass& pass) {
    Eigen::ArrayXd wanted = allowed_spacings(pass);
    bool too_coarse = false;
    double least = infinity;
    for (Index sample = 0; sample < wanted.size(); ++sample) {
      const double present = spacing(levels_[sample]);
      too_coarse = too_coarse || present > wanted(sample);
      // A coarse lattice misjudges the width, so approach it in steps. The margins spare a change
      // of lattice at every small move.
      wanted(sample) = std::max(margin * wanted(sample), 0.6 * present);
      least = std::min(least, wanted(sample));
    }
    if (too_coarse || finest_ < margin * least) {
      finest_ = too_coarse ? std::min(finest_, least) : least;
      for (Index sample = 0; sample < wanted.size(); ++sample) {
        levels_[sample] = std::ilogb(wanted(sample) / finest_);
      }
    }
    return too_coarse;
  }

  /// Those of the last pass, however many samples shared each.
  [[nodiscard]] Index patches() const { return patches_; }

  [[nodiscard]] bool is_at_its_finest() const { return finest_ < finest_allowed; }

 private:
  static constexpr double margin = 0.92;
  static constexpr double finest_allowed = 0.005;

  [[nodiscard]] double spacing(int level) const { return finest_ * (1 << level); }

  /// On a normal posterior of standard deviation s, spacing h errs by 2 exp(-2 pi^2 s^2 / h^2).
  /// A steep feature cuts a sharp edge into even a wide posterior, and sets a limit of its own.
  static Eigen::ArrayXd allowed_spacings(const Pass& pass) {
    // The errors of the samples have random signs, and together should stay near 2e-5.
    const double error = 2e-5 / std::sqrt(pass.data().sample_count() + 40);
    const double deviations = std::numbers::pi * std::sqrt(2 / std::log(2 / error));
    const double widest = std::clamp(1.25 / steepest_loading(pass.coefficients()), 0.05, 1.0);

    const Index last = pass.factors() - 1;
    const Eigen::ArrayXd first_variances = pass.covariances(0, 0);
    const Eigen::ArrayXd last_variances = pass.covariances(last, last);
    const Eigen::ArrayXd covariances = pass.covariances(0, last);
    Eigen::ArrayXd allowed(covariances.size());
    for (Index sample = 0; sample < allowed.size(); ++sample) {
      double least_variance = (first_variances(sample) + last_variances(sample)) / 2;
      if (last > 0) {
        least_variance -= std::hypot(first_variances(sample) - least_variance, covariances(sample));
      }
      allowed(sample) =
          std::clamp(deviations * std::sqrt(std::max(least_variance, 0.0)), finest_allowed, widest);
    }
    return allowed;
  }

  double finest_ = 0.2;
  Index patches_ = 0;
  std::vector<int> levels_;  ///< For each sample, how often the finest spacing is doubled.
  Matrix<double> guesses_;   ///< The scores of the last pass.
  std::vector<LatticeSheet> sheets_;
};

}  // namespace factome::efa::detail
