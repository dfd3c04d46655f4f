#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/random.hpp>
#include <factome/dlmm/marginal.hpp>
#include <factome/dlmm/moves.hpp>
#include <factome/dlmm/priors.hpp>
#include <utility>
#include <vector>

namespace factome::dlmm::detail {

/// One piece after a sweep.
struct Draw {
  Range range;
  double count = 0;  ///< Of observed probes.
  double mean = 0;   ///< Of their values.
  double aberrant_chance = 0;
  double gain_chance = 0;
  bool aberrant = false;  ///< Z
  double level = 0;       ///< mu
};

struct MoveCounts {
  std::array<Index, move_names.size()> attempted{};
  std::array<Index, move_names.size()> accepted{};
};

/// The mix of moves, in 32nds. The ratios assume that a move is as frequent as its reverse.
inline constexpr auto move_menu = [] {
  constexpr std::array shares{9, 9, 1, 1, 1, 1, 10};
  std::array<Move, 32> menu{};
  auto* place = menu.data();
  for (std::size_t move = 0; move < shares.size(); ++move)
    place = std::fill_n(place, shares[move], static_cast<Move>(move));
  return menu;
}();

/// It must not depend on the state. Dense arrays have far fewer breakpoints for each probe.
inline Index moves_per_sweep(Index probes) {
  const auto count = static_cast<double>(probes);
  return static_cast<Index>(std::ceil(std::min(count / 20, std::sqrt(count))));
}

/// A Markov chain for layer 1 of one sample.
template <BreakpointOdds Prior = BreakpointPrior>
class Chain {
 public:
  Chain(const Profile& profile, const SamplePriors& priors, std::vector<Breakpoints<Prior>> start,
        const Random& random)
      : profile_(profile),
        priors_(priors),
        parameters_(priors.start),
        chromosomes_(std::move(start)),
        random_(random) {}

  /// Levels are integrated out until they are drawn, and only the noise is drawn given them.
  void sweep() {
    const Marginal marginal(profile_, priors_, parameters_);
    draws_.clear();
    for (Breakpoints<Prior>& chromosome : chromosomes_) {
      chromosome.refresh(marginal);
      move_breakpoints(chromosome, marginal);
      draw_states(chromosome, marginal);
    }
    if (!priors_.fixed_mixture) {
      draw_aberrant_share();
      draw_normal_variance();
    }
    if (priors_.least_baseline < priors_.most_baseline) draw_baseline();
    for (Draw& draw : draws_)
      draw.level = draw.aberrant ? aberrant_level(draw) : normal_level(draw);
    if (!priors_.fixed_noise) draw_noise_variance();
  }

  [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const MoveCounts& moves() const { return moves_; }

 private:
  void move_breakpoints(Breakpoints<Prior>& chromosome, const Marginal& marginal) {
    const auto attempt = [&](Move move, Dice dice) {
      ++moves_.attempted[static_cast<std::size_t>(move)];
      moves_.accepted[static_cast<std::size_t>(move)] +=
          chromosome.attempt(move, marginal, dice, random_) ? 1 : 0;
    };
    for (Index left = moves_per_sweep(chromosome.range().size()); left > 0; --left) {
      Dice dice(random_);
      const Move move = move_menu[dice.below(move_menu.size())];
      attempt(move, dice);
    }
    // Each suspect comes up about every sixth sweep.
    for (Index left = (chromosome.suspects() + random_.below(6)) / 6; left > 0; --left)
      attempt(Move::toggle, Dice(random_));
  }

  void draw_states(const Breakpoints<Prior>& chromosome, const Marginal& marginal) {
    for (Index index = 0; index < chromosome.count(); ++index) {
      const Piece& piece = chromosome.piece(index);
      const double chance = piece.aberrant / piece.weight();
      draws_.push_back({.range = {piece.begin, chromosome.begin_of(index + 1)},
                        .count = piece.count,
                        .mean = piece.mean + parameters_.baseline,
                        .aberrant_chance = chance,
                        .gain_chance = chance > 0 ? chance * marginal.share_above(piece) : 0,
                        .aberrant = random_.uniform() < chance});
    }
  }

  void draw_aberrant_share() {
    double aberrant = 0;
    for (const Draw& draw : draws_) aberrant += draw.aberrant ? 1 : 0;
    parameters_.aberrant_share =
        random_.beta(1 + aberrant, 1 + static_cast<double>(draws_.size()) - aberrant);
  }

  /// Of the mean of a normal piece around the baseline; 0 for a piece that says nothing of it.
  [[nodiscard]] double precision_of(const Draw& draw, double normal_variance) const {
    return draw.aberrant ? 0
                         : draw.count / (draw.count * normal_variance + parameters_.noise_variance);
  }

  /// Metropolis on the logarithm, reflected at the cap, against which tau often presses.
  void draw_normal_variance() {
    const double present = parameters_.normal_variance;
    double log_step = 0.5 * random_.normal();
    log_step = std::min(log_step, 2 * std::log(priors_.max_normal_variance / present) - log_step);
    const double proposed = present * std::exp(log_step);
    double log_ratio =
        -priors_.normal.shape * log_step - priors_.normal.scale * (1 / proposed - 1 / present);
    for (const Draw& draw : draws_) {
      const double before = precision_of(draw, present);
      if (before == 0) continue;
      const double after = precision_of(draw, proposed);
      const double distance = draw.mean - parameters_.baseline;
      log_ratio += (std::log(after / before) - (after - before) * distance * distance) / 2;
    }
    if (-random_.exponential() < log_ratio) parameters_.normal_variance = proposed;
  }

  void draw_baseline() {
    double precision = 1 / priors_.baseline_variance;
    double sum = precision * priors_.baseline_mean;
    for (const Draw& draw : draws_) {
      const double weight = precision_of(draw, parameters_.normal_variance);
      precision += weight;
      sum += weight * draw.mean;
    }
    parameters_.baseline =
        normal_within(sum / precision, precision, priors_.least_baseline, priors_.most_baseline);
  }

  double normal_level(const Draw& draw) {
    const double information = draw.count / parameters_.noise_variance;
    const double variance = 1 / (1 / parameters_.normal_variance + information);
    return parameters_.baseline + variance * information * (draw.mean - parameters_.baseline) +
           std::sqrt(variance) * random_.normal();
  }

  double aberrant_level(const Draw& draw) {
    if (draw.count == 0) return std::lerp(priors_.lowest, priors_.highest, random_.uniform());
    return normal_within(draw.mean, draw.count / parameters_.noise_variance, priors_.lowest,
                         priors_.highest);
  }

  double normal_within(double mean, double precision, double low, double high) {
    const double root = std::sqrt(precision);
    return mean + random_.normal_between((low - mean) * root, (high - mean) * root) / root;
  }

  void draw_noise_variance() {
    double squares = profile_.squares();
    for (const Draw& draw : draws_)
      squares += draw.count * draw.level * (draw.level - 2 * draw.mean);
    parameters_.noise_variance = (priors_.noise.scale + std::max(squares, 0.0) / 2) /
                                 random_.gamma(priors_.noise.shape + profile_.observed() / 2);
  }

  const Profile& profile_;
  const SamplePriors& priors_;
  Parameters parameters_;
  std::vector<Breakpoints<Prior>> chromosomes_;
  Random random_;
  std::vector<Draw> draws_;
  MoveCounts moves_;
};

}  // namespace factome::dlmm::detail
