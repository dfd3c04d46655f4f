#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/noise.hpp>
#include <factome/cfa/projection.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/pick.hpp>
#include <factome/stats/false_discovery.hpp>
#include <numbers>
#include <vector>

// The calibrated rule, step 3: rank each gene's score on a contrast among all genes' scores on the
// noise factors. For a gene that does not respond, the two kinds of score are exchangeable.

namespace factome::cfa::detail {

/// Few noise factors would give a coarse null. Any direction between two is as good as either, and
/// seldom extreme in the same gene. Even steps of angle make a set that no change of sign alters.
inline Matrix<double> null_directions(const Matrix<double>& factors) {
  Matrix<double> directions = factors;
  if (factors.cols() > 5) return directions;
  const int steps = factors.cols() == 2 ? 8 : 4;
  for (Index a = 0; a < factors.cols(); ++a) {
    for (Index b = 0; b < a; ++b) {
      for (int step = 1; step < steps; ++step) {
        if (2 * step == steps) continue;
        const double angle = std::numbers::pi * step / steps;
        directions = side_by_side(
            directions, std::cos(angle) * factors.col(a) + std::sin(angle) * factors.col(b));
      }
    }
  }
  return directions;
}

/// The weighted sum of squared t statistics over `spread`, and the sum of the weights. Those are
/// Tukey's, and reach zero at a t of about 3, so that genes that respond hardly count.
inline Matrix<double> central_sums(const VectorView<double>& squares, double spread) {
  constexpr double limit = 10;
  Eigen::ArrayXd capped = squares / spread;
  for (double& square : capped) square = square < limit ? square : limit;  // NaN too.
  const auto weights = (1 - capped / limit).square();
  return Matrix<double>{{(weights * capped).sum()}, {weights.sum()}};
}

/// The memory that counting takes for one contrast, in columns as long as the genes.
inline Index counting_columns(int threads) { return 8 + thread_count(threads); }

/// The scores of all genes on the noise factors, which are never stored.
class NullScores {
 public:
  NullScores(const Data& data, const GeneFits& fits, const Noise& noise, int threads)
      : data_(data),
        residual_maker_(fits.residual_maker),
        noise_(noise),
        directions_(null_directions(noise.factors)),
        squares_(fits.pooled_squares(fits.all())),
        df_(fits.pooled_df(fits.all())),
        threads_(threads) {}

  [[nodiscard]] Index per_gene() const { return directions_.cols(); }

  /// The mean square of the central t statistics on noise factors. A few factors suffice.
  [[nodiscard]] double central_square() const {
    const Index all = noise_.factors.cols();
    const Index count = std::min(all, Index{10});
    Indices chosen(count);
    for (Index k = 0; k < count; ++k) chosen[k] = (2 * k + 1) * all / (2 * count);
    const auto add_tile = [&](tiles::Rows rows, const MatrixView<double>& scores,
                              Matrix<double>& sums) {
      for (const auto& factor : scores.colwise()) {
        // The variance leaves out the factor itself, as it leaves out a contrast.
        const auto own = factor.array().square();
        const auto others = squares_.segment(rows.first, rows.count).array() - own;
        sums += central_sums(own * (df_.segment(rows.first, rows.count).array() - 1) / others, 1);
      }
    };
    const Matrix<double> sums = add_up(pick_columns(noise_.factors, chosen),
                                       Matrix<double>::Zero(2, 1), tiles::chunk_rows, add_tile);
    return sums(0) / sums(1);
  }

  /// @param contrasts Each gene's estimates, scaled to the variance of a noise score.
  [[nodiscard]] Matrix<double> q_values(Matrix<double> contrasts) const {
    // With many arrays the scores cost more than counting them, so several contrasts share them.
    // Together they take about a third of the memory of the data.
    const Index at_once = 1 + data_.values.cols() / (3 * counting_columns(threads_));
    for (const tiles::Rows some : tiles::split({0, contrasts.cols()}, at_once))
      to_q_values(contrasts.middleCols(some.first, some.count));
    return contrasts;
  }

 private:
  using AddTile = std::function<void(tiles::Rows, const MatrixView<double>&, Matrix<double>&)>;

  void to_q_values(Eigen::Ref<Matrix<double>> contrasts) const {
    std::vector<Vector<double>> inverse_sds(contrasts.cols());
    std::vector<stats::NullCounter> counters;
    for (Index k = 0; k < contrasts.cols(); ++k) {
      // Both kinds of score are divided by an sd that treats them alike.
      inverse_sds[k] =
          ((df_.array() + 1) / (squares_ + contrasts.col(k).cwiseAbs2()).array()).sqrt();
      counters.emplace_back(contrasts.col(k).cwiseAbs().cwiseProduct(inverse_sds[k]));
    }
    const auto add_tile = [&](tiles::Rows rows, const MatrixView<double>& scores,
                              Matrix<double>& tallies) {
      for (Index k = 0; k < tallies.cols(); ++k) {
        const auto scales = inverse_sds[k].segment(rows.first, rows.count);
        for (const auto& factor : scores.colwise())
          counters[k].count(factor.cwiseAbs().cwiseProduct(scales), tallies.col(k));
      }
    };
    // A tally is as long as the genes, so there are only about as many as threads. They hold
    // counts, which add up alike in any order.
    const Index share = 1 + squares_.size() / thread_count(threads_);
    const Matrix<double> tallies =
        add_up(directions_, Matrix<double>::Zero(counters.front().tally_size(), contrasts.cols()),
               std::max(tiles::chunk_rows, share), add_tile);
    parallel_each(contrasts.cols(), threads_, [&](Index k) {
      contrasts.col(k) = counters[k].q_values(tallies.col(k), per_gene());
    });
  }

  /// `zero` plus what `add_tile` makes of the scores, a tile at a time.
  [[nodiscard]] Matrix<double> add_up(const Matrix<double>& directions, const Matrix<double>& zero,
                                      Index chunk_length, const AddTile& add_tile) const {
    const Matrix<double> unscaled = divide_rows(directions, noise_.arrays.scales);
    const Matrix<double> in_rows = directions.transpose();
    const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
      const auto visit = [&](tiles::Rows rows, const MatrixView<double>&, Matrix<double>& scores) {
        restore_scores(data_.gaps, residual_maker_, in_rows, rows, scores);
        add_tile(rows, scores.topRows(rows.count), sum);
      };
      project_tiles(data_.values, chunk, unscaled, visit);
    };
    return tiles::sum_over_chunks(data_.values.rows(), zero, threads_, add_chunk, chunk_length);
  }

  const Data& data_;
  Matrix<double> residual_maker_;
  const Noise& noise_;
  Matrix<double> directions_;
  Vector<double> squares_;
  Vector<double> df_;
  int threads_;
};

/// By how much the variance of a contrast's central t statistics exceeds that of the noise
/// factors'. Correlated genes cause this, and no single gene can show it; so do many true changes.
inline double central_spread(const Vector<double>& t, double null_square) {
  const Vector<double> squares = t.cwiseAbs2();
  double spread = 1;
  for (int step = 0; step < 100; ++step) {
    const Matrix<double> sums = central_sums(squares, spread);
    const double excess = sums(0) > 0 ? sums(0) / sums(1) / null_square : 2;
    spread *= excess;
    if (std::abs(excess - 1) < 1e-3) break;
  }
  return spread;
}

}  // namespace factome::cfa::detail
