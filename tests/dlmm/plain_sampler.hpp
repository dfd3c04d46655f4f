#pragma once
#include <algorithm>
#include <cmath>
#include <deque>
#include <factome/dlmm.hpp>
#include <numbers>
#include <vector>

// The sampler of Choi, Qin and Ghosh (2010) as they describe it: nothing is integrated out, and a
// sweep makes one breakpoint move on each chromosome and one pass over each gene. It is an oracle
// for the fast sampler, with which it shares only priors and prefix sums, and a baseline of speed.

namespace plain {

using namespace factome;
using dlmm::detail::Parameters;
using dlmm::detail::Profile;
using dlmm::detail::SamplePriors;

inline double normal_density(double x, double mean, double variance) {
  return std::exp(-(x - mean) * (x - mean) / (2 * variance)) /
         std::sqrt(2 * std::numbers::pi * variance);
}

struct Piece {
  Index begin;
  Index end;
  double level = 0;
  bool aberrant = false;

  [[nodiscard]] double length() const { return static_cast<double>(end - begin); }
};

using Pieces = std::vector<Piece>;
using Flags = Eigen::Array<bool, Eigen::Dynamic, 1>;

class Sample {
 public:
  Sample(const Profile& profile, const SamplePriors& priors, const std::vector<dlmm::Range>& ranges,
         const Random& random)
      : now(priors.start), profile_(profile), priors_(priors), random_(random) {
    for (const auto range : ranges) chromosomes.push_back({{range.begin, range.end, now.baseline}});
  }

  void sweep() {
    for (Pieces& pieces : chromosomes) {
      move(pieces);
      draw_pieces(pieces);
    }
    draw_parameters();
  }

  void move(Pieces& pieces) {
    const double choice = random_.uniform();
    if (choice < 0.1) {
      shift(pieces);
    } else if (choice < 0.5) {
      merge(pieces, choice < 0.18 ? 2 : 3);
    } else {
      split(pieces, choice < 0.6 ? 2 : 3);
    }
  }

  void shift(Pieces& pieces) {
    if (pieces.size() < 2) return;
    const Index first = random_.below(std::ssize(pieces) - 1);
    Pieces moved{pieces[first], pieces[first + 1]};
    moved[1].begin = moved[0].end += (1 + random_.below(3)) * (random_.below(2) == 0 ? 1 : -1);
    if (moved[0].length() > 0 && moved[1].length() > 0) propose(pieces, first, 2, moved, 0);
  }

  void split(Pieces& pieces, Index parts) {
    const Index first = random_.below(std::ssize(pieces));
    const Piece whole = pieces[first];
    if (whole.end - whole.begin < parts) return;
    Indices cuts{whole.begin, whole.end};
    while (std::ssize(cuts) <= parts) {
      const Index cut = whole.begin + 1 + random_.below(whole.end - whole.begin - 1);
      if (std::count(cuts.begin(), cuts.end(), cut) == 0) cuts.push_back(cut);
    }
    std::sort(cuts.begin(), cuts.end());
    Pieces daughters;
    for (Index part = 0; part < parts; ++part) {
      daughters.push_back({cuts[part], cuts[part + 1],
                           part == 0 ? 0 : std::sqrt(now.noise_variance) * random_.normal()});
    }
    const double offset = whole.level - joined(daughters).level;
    for (Piece& daughter : daughters) daughter.level += offset;
    propose(pieces, first, 1, daughters, log_split_odds(pieces, std::ssize(pieces) - 1, daughters));
  }

  void merge(Pieces& pieces, Index parts) {
    if (std::ssize(pieces) < parts) return;
    const Index first = random_.below(std::ssize(pieces) - parts + 1);
    const Pieces daughters(pieces.begin() + first, pieces.begin() + first + parts);
    propose(pieces, first, parts, {joined(daughters)},
            -log_split_odds(pieces, std::ssize(pieces) - parts, daughters));
  }

  void draw_pieces(Pieces& pieces) {
    for (Piece& piece : pieces) {
      Piece moved = piece;
      moved.level += 1.5 * std::sqrt(now.noise_variance / piece.length()) * random_.normal();
      if (std::log(random_.uniform()) < log_density(moved) - log_density(piece)) piece = moved;
      piece.aberrant = random_.uniform() * level_density(piece.level) < uniform_part(piece.level);
    }
  }

  void mark_states(std::vector<Flags>& states, std::size_t column) const {
    for (const Pieces& pieces : chromosomes) {
      for (const Piece& piece : pieces) {
        for (Index probe = piece.begin; probe < piece.end; ++probe)
          states[probe](static_cast<Index>(column)) = piece.aberrant;
      }
    }
  }

  std::vector<Pieces> chromosomes;
  Parameters now;

 private:
  static Piece joined(const Pieces& parts) {
    Piece whole{parts.front().begin, parts.back().end};
    for (const Piece& part : parts) whole.level += part.level * part.length() / whole.length();
    return whole;
  }

  [[nodiscard]] double uniform_part(double level) const {
    return level < priors_.lowest || level > priors_.highest
               ? 0
               : now.aberrant_share / (priors_.highest - priors_.lowest);
  }

  [[nodiscard]] double level_density(double level) const {
    return uniform_part(level) +
           (1 - now.aberrant_share) * normal_density(level, now.baseline, now.normal_variance);
  }

  /// What the level adds to the sum of squared residuals.
  [[nodiscard]] double added_squares(const Piece& piece) const {
    const auto totals = profile_.totals(piece.begin, piece.end);
    return piece.level * (totals.count * piece.level - 2 * totals.sum);
  }

  [[nodiscard]] double log_density(const Piece& piece) const {
    return std::log(level_density(piece.level)) - added_squares(piece) / (2 * now.noise_variance);
  }

  /// Prior and proposal ratio of the split that leads from `cuts` breakpoints to these daughters.
  [[nodiscard]] double log_split_odds(const Pieces& pieces, Index cuts,
                                      const Pieces& daughters) const {
    const dlmm::detail::BreakpointPrior prior(priors_, pieces.back().end - pieces.front().begin);
    const double length = joined(daughters).length();
    double odds = 0.8;  // How often the merge is tried, against the split.
    for (Index part = 1; part < std::ssize(daughters); ++part) {
      const auto number = static_cast<double>(part);
      odds *= prior.odds(cuts + part - 1) * (length - number) / number /
              normal_density(daughters[part].level, daughters[0].level, now.noise_variance);
    }
    return std::log(odds);
  }

  void propose(Pieces& pieces, Index first, Index count, const Pieces& fresh, double log_odds) {
    for (const Piece& piece : fresh) log_odds += log_density(piece);
    for (Index index = first; index < first + count; ++index)
      log_odds -= log_density(pieces[index]);
    if (std::log(random_.uniform()) < log_odds) {
      pieces.insert(pieces.erase(pieces.begin() + first, pieces.begin() + first + count),
                    fresh.begin(), fresh.end());
    }
  }

  void draw_parameters() {
    std::vector<double> normals;
    double aberrant = 0;
    double squares = profile_.squares();
    for (const Pieces& pieces : chromosomes) {
      for (const Piece& piece : pieces) {
        squares += added_squares(piece);
        aberrant += piece.aberrant ? 1 : 0;
        if (!piece.aberrant) normals.push_back(piece.level);
      }
    }
    const auto levels = Eigen::ArrayXd::Map(normals.data(), std::ssize(normals));
    const auto count = static_cast<double>(levels.size());
    const double precision = 1 / priors_.baseline_variance + count / now.normal_variance;
    const double baseline =
        (priors_.baseline_mean / priors_.baseline_variance + levels.sum() / now.normal_variance) /
            precision +
        random_.normal() / std::sqrt(precision);
    if (baseline >= priors_.least_baseline && baseline <= priors_.most_baseline)
      now.baseline = baseline;
    if (!priors_.fixed_noise)
      now.noise_variance = (priors_.noise.scale + squares / 2) /
                           random_.gamma(priors_.noise.shape + profile_.observed() / 2);
    if (priors_.fixed_mixture) return;
    const double variance = (priors_.normal.scale + (levels - now.baseline).square().sum() / 2) /
                            random_.gamma(priors_.normal.shape + count / 2);
    if (variance <= priors_.max_normal_variance) now.normal_variance = variance;
    now.aberrant_share = random_.beta(1 + aberrant, 1 + count);
  }

  const Profile& profile_;
  const SamplePriors& priors_;
  Random random_;
};

/// Layer 2 of one gene with the default priors, with pi drawn.
class Gene {
 public:
  /// @param normal_weight c.
  Gene(const Vector<double>& expression, double normal_weight)
      : responds(Flags::Zero(expression.size())),
        y_(expression),
        normal_weight_(normal_weight),
        observed_(dlmm::detail::observed_probes(expression, {0, expression.size()})) {
    const Eigen::ArrayXd values = pick_rows(y_, observed_);
    mean_ = centre_ = values.mean();
    spread_ = variance_ = (values - mean_).square().sum() / static_cast<double>(values.size() - 1);
    range_ = values.maxCoeff() - values.minCoeff();
    width_ = range_ + 2 * std::sqrt(spread_);
  }

  void pass(const Flags& aberrant, Random& random) {
    double ones = 0;
    double zeros = 0;
    double candidates = 0;
    double sum = 0;
    double squares = 0;
    for (const Index sample : observed_) {
      const double y = y_(sample);
      responds[sample] =
          aberrant[sample] && random.uniform() * (1 + (1 - share_) / share_ * width_ *
                                                          normal_density(y, centre_, variance_)) <
                                  1;
      candidates += aberrant[sample] ? 1 : 0;
      (responds[sample] ? ones : zeros) += 1;
      sum += responds[sample] ? 0 : y;
      squares += responds[sample] ? 0 : y * y;
    }
    const double precision = 0.01 / spread_ + zeros / variance_;
    centre_ = (0.01 * mean_ / spread_ + sum / variance_) / precision +
              random.normal() / std::sqrt(precision);
    variance_ = (spread_ / 4 + (squares - 2 * centre_ * sum + zeros * centre_ * centre_) / 2) /
                random.gamma(1 + zeros / 2);
    const double width =
        range_ + std::sqrt(spread_) * (random.exponential() + random.exponential());
    if (random.uniform() < std::pow(width_ / width, ones)) width_ = width;
    share_ =
        random.beta(1 + ones, 1 + normal_weight_ * (ones + zeros - candidates) + candidates - ones);
  }

  Flags responds;

 private:
  Vector<double> y_;
  double normal_weight_;
  Indices observed_;
  double mean_;
  double spread_;
  double range_;
  double centre_;
  double variance_;
  double width_;
  double share_ = 0.1;
};

struct Posterior {
  Matrix<double> aberrant;
  Matrix<double> responds;
};

/// Both layers with the default priors, for a gene at every probe; a tenth is burn-in.
inline Posterior fit(const Matrix<double>& copy_number, const Indices& chromosomes,
                     const Matrix<double>& expression, Index sweeps) {
  const auto ranges =
      dlmm::detail::chromosome_ranges(Check{"plain"}, chromosomes, copy_number.rows());
  std::deque<Profile> profiles;
  std::deque<SamplePriors> priors;
  std::vector<Sample> samples;
  for (Index column = 0; column < copy_number.cols(); ++column) {
    const auto clean = dlmm::detail::clean_sample(copy_number.col(column), ranges, true);
    profiles.emplace_back(clean.values);
    priors.push_back(dlmm::detail::sample_priors(
        clean, dlmm::detail::find_baseline(profiles.back(), clean, 0.05), {}));
    samples.emplace_back(profiles.back(), priors.back(), clean.chromosomes, Random(1, column));
  }
  std::vector<Gene> genes;
  genes.reserve(expression.rows());
  for (Index row = 0; row < expression.rows(); ++row) genes.emplace_back(expression.row(row), 1);

  Random random(2);
  Matrix<double> aberrant = Matrix<double>::Zero(copy_number.cols(), copy_number.rows());
  Matrix<double> responds = aberrant;
  std::vector states(copy_number.rows(), Flags::Zero(copy_number.cols()).eval());
  const Index burn_in = sweeps / 10;
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t column = 0; column < samples.size(); ++column) {
      samples[column].sweep();
      samples[column].mark_states(states, column);
    }
    for (Index row = 0; row < std::ssize(genes); ++row) {
      genes[row].pass(states[row], random);
      if (sweep < burn_in) continue;
      aberrant.col(row).array() += states[row].cast<double>();
      responds.col(row).array() += genes[row].responds.cast<double>();
    }
  }
  const auto kept = static_cast<double>(sweeps - burn_in);
  return {aberrant.transpose() / kept, responds.transpose() / kept};
}

}  // namespace plain
