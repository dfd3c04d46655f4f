#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/core/pick.hpp>
#include <factome/core/random.hpp>
#include <factome/core/tiles.hpp>
#include <span>
#include <vector>

namespace factome::stats::detail {

/// Orders of the samples, shared by all sets: draws x samples, so that draws fill the vector lanes.
using Shuffles = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic>;

inline Shuffles draw_shuffles(Index draws, Index samples, std::uint64_t seed, int threads) {
  const Random first(seed, key_of("stats::global_ancova"));
  Shuffles shuffles(draws, samples);
  const auto draw_some = [&](tiles::Rows some) {
    Random random = first.ahead(some.first * (samples - 1));
    for (Index draw = some.first; draw < some.end(); ++draw) {
      for (Index sample = 0; const Index source : random.permutation(samples))
        shuffles(draw, sample++) = static_cast<std::int32_t>(source);
    }
  };
  tiles::for_each_chunk(draws, threads_for(shuffles.size(), pass_grain, threads), draw_some, 1024);
  return shuffles;
}

/// For each set: the draws that reach its statistic, and the sums of their first three powers.
using Tallies = Eigen::Array<double, 4, Eigen::Dynamic>;

/// Freedman and Lane's test: the rows of [U0 U1] are permuted against the residuals. The statistic
/// is the share of the variance left by U0 that U1 takes, which orders the draws as F does.
/// Draws run in `float`, and those too close to call again in `double`.
class PermutationTest {
 public:
  /// @param residuals Samples x genes, where `sets` name the genes.
  PermutationTest(const Matrix<double>& residuals, const Matrix<double>& adjusted,
                  const Matrix<double>& tested, std::span<const Indices> sets,
                  const Shuffles& shuffles)
      : residuals_(residuals),
        sets_(sets),
        shuffles_(shuffles),
        adjusted_(adjusted.cols()),
        basis_(residuals.rows(), adjusted.cols() + tested.cols()),
        totals_(std::ssize(sets)),
        observed_(std::ssize(sets)) {
    basis_.leftCols(adjusted_) = adjusted;
    basis_.rightCols(tested.cols()) = tested;
    const Vector<double> squares = residuals.colwise().squaredNorm();
    unit_ = squares.size() > 0 && squares.maxCoeff() > 0 ? squares.maxCoeff() : 1;
    narrow_ = (residuals / std::sqrt(unit_)).cast<float>();
    for (Index set = 0; set < totals_.size(); ++set) {
      totals_(set) = pick_rows(squares, sets[set]).sum();
      observed_(set) = statistic(set, basis_);
    }
  }

  [[nodiscard]] double observed(Index set) const { return observed_(set); }

  [[nodiscard]] Tallies tally(Index first_draw, Index end_draw) const {
    Tallies tallies = Tallies::Zero(4, totals_.size());
    Matrix<float> permuted = Matrix<float>::Zero(tile, basis_.rows());
    Matrix<float> product(tile, std::min(panel, narrow_.cols()));
    std::array<Matrix<float>, 2> squares{Matrix<float>(tile, adjusted_ > 0 ? narrow_.cols() : 0),
                                         Matrix<float>(tile, narrow_.cols())};
    for (Index first = first_draw; first < end_draw; first += tile) {
      const Index count = std::min(tile, end_draw - first);
      for (Index column = 0; column < basis_.cols(); ++column) {
        const Vector<float> direction = basis_.col(column).cast<float>();
        for (Index sample = 0; sample < basis_.rows(); ++sample) {
          for (Index draw = 0; draw < count; ++draw)
            permuted(draw, sample) = direction(shuffles_(first + draw, sample));
        }
        add_squares(permuted, column == 0 || column == adjusted_, product,
                    squares.at(column < adjusted_ ? 0 : 1));
      }
      for (Index set = 0; set < totals_.size(); ++set)
        tally_set(set, squares, first, count, tallies);
    }
    return tallies;
  }

 private:
  static constexpr Index tile = 64;
  static constexpr Index panel = 60;  ///< Genes whose products stay in the nearest cache.
  using Draws = Eigen::Array<float, tile, 1>;

  /// Adds each gene's squared score on the permuted direction to `squares`, or starts them anew.
  void add_squares(const Matrix<float>& permuted, bool anew, Matrix<float>& product,
                   Matrix<float>& squares) const {
    for (const tiles::Rows genes : tiles::split({0, narrow_.cols()}, panel)) {
      tiles::multiply<float>(permuted, narrow_.middleCols(genes.first, genes.count), product);
      auto sum = squares.middleCols(genes.first, genes.count);
      if (anew) {
        sum = product.leftCols(genes.count).cwiseAbs2();
      } else {
        sum += product.leftCols(genes.count).cwiseAbs2();
      }
    }
  }

  [[nodiscard]] double statistic(Index set, const Matrix<double>& basis) const {
    std::array<double, 2> sums{};
    for (const Index gene : sets_[set]) {
      for (Index column = 0; column < basis.cols(); ++column) {
        sums.at(column < adjusted_ ? 0 : 1) +=
            std::pow(basis.col(column).dot(residuals_.col(gene)), 2);
      }
    }
    return sums[1] / (totals_(set) - sums[0]);
  }

  [[nodiscard]] Draws set_sums(Index set, const Matrix<float>& squares) const {
    Draws sums = Draws::Zero();
    if (squares.size() == 0) return sums;
    for (const Index gene : sets_[set]) sums += Draws::Map(&squares(0, gene));
    return sums;
  }

  void tally_set(Index set, const std::array<Matrix<float>, 2>& squares, Index first, Index count,
                 Tallies& tallies) const {
    if (totals_(set) == 0) return;
    Draws shares = set_sums(set, squares[1]) /
                   (static_cast<float>(totals_(set) / unit_) - set_sums(set, squares[0]));
    shares.tail(tile - count).setZero();
    tallies.col(set) += Eigen::Array4d(0, shares.sum(), shares.square().sum(), shares.cube().sum());
    const auto observed = static_cast<float>(observed_(set));
    const float margin = 1e-4F * observed + 1e-7F;
    int above = 0;
    int near_or_above = 0;
    for (Index draw = 0; draw < count; ++draw) {
      above += static_cast<int>(shares(draw) > observed + margin);
      near_or_above += static_cast<int>(shares(draw) >= observed - margin);
    }
    for (Index draw = near_or_above > above ? 0 : count; draw < count; ++draw) {
      if (shares(draw) > observed + margin || shares(draw) < observed - margin) continue;
      const auto order = shuffles_.row(first + draw);
      // Rounding must not break a tie.
      tallies(0, set) += statistic(set, pick_rows(basis_, {order.begin(), order.end()})) >=
                                 observed_(set) * (1 - 1e-12)
                             ? 1
                             : 0;
    }
    tallies(0, set) += above;
  }

  const Matrix<double>& residuals_;
  std::span<const Indices> sets_;
  const Shuffles& shuffles_;
  Index adjusted_;
  Matrix<double> basis_;
  Vector<double> totals_;
  Vector<double> observed_;
  double unit_ = 1;  ///< Keeps the squares within the range of `float`.
  Matrix<float> narrow_;
};

}  // namespace factome::stats::detail
