#pragma once
#include <array>
#include <cmath>
#include <factome/core/thin_product.hpp>
#include <factome/farms/options.hpp>
#include <factome/farms/set_block.hpp>
#include <span>

// x = L z + e, with z ~ N(0, 1) or Laplace, e ~ N(0, diag(P)), and a rectified Gaussian prior on L.

namespace factome::farms::detail {

/// Each lane as it stood after the iteration in which it converged.
struct FactorEstimate {
  LaneList loadings;    ///< L
  LaneList noise;       ///< P
  LaneList regression;  ///< b, for which z = b . x; under the Laplacian prior z itself.
  Lanes var_z = Lanes::Zero();
  std::array<Index, lane_count> iterations{};
  std::array<bool, lane_count> converged{};
};

/// The EM algorithm of the authors' package. Its start is part of the method: L = 0 is often a
/// second optimum, and which one a set reaches decides its call.
class FactorModel {
 public:
  /// @param block Standardised values, x.
  FactorModel(SetBlock& block, const Options& options)
      : block_(block),
        options_(options),
        probes_(block.probes()),
        precision_(options.weight * static_cast<double>(probes_)),
        loadings_(probes_, Lanes::Constant(std::sqrt(0.75))),
        noise_(probes_, Lanes::Constant(0.25)),
        ratios_(probes_),
        regression_(options.laplacian ? block.arrays() : probes_),
        covariances_(probes_) {}

  [[gnu::flatten]] FactorEstimate run() {
    FactorEstimate estimate{loadings_, noise_, regression_};
    if (options_.laplacian) {
      start_spreads();
    } else {
      correlate();
    }
    for (Index iteration = 1, running = block_.lanes(); running > 0; ++iteration) {
      const Lanes information = update_ratios();
      const Lanes moment =
          options_.laplacian ? expect_laplacian(information) : expect_gaussian(information);
      const Lanes change = maximise(moment);
      if (change.minCoeff() >= options_.tolerance && iteration < options_.max_iterations) continue;

      const Lanes var_z = posterior_variance(moment);
      for (Index lane = 0; lane < block_.lanes(); ++lane) {
        const bool converged = change(lane) < options_.tolerance;
        if (estimate.iterations[lane] > 0 || (!converged && iteration < options_.max_iterations))
          continue;
        copy_lane(loadings_, lane, estimate.loadings);
        copy_lane(noise_, lane, estimate.noise);
        copy_lane(regression_, lane, estimate.regression);
        estimate.var_z(lane) = var_z(lane);
        estimate.iterations[lane] = iteration;
        estimate.converged[lane] = converged;
        --running;
      }
    }
    return estimate;
  }

 private:
  static constexpr double tiny = 1e-30;

  static void copy_lane(const LaneList& from, Index lane, LaneList& to) {
    for (std::size_t item = 0; item < from.size(); ++item) to[item](lane) = from[item](lane);
  }

  static Lanes dot(const LaneList& weights, const Lanes* values) {
    Lanes sum = Lanes::Zero();
    for (const Lanes& weight : weights) sum += weight * *values++;
    return sum;
  }

  /// Past the last probe the last is repeated.
  [[nodiscard]] std::array<Index, 4> four_from(Index first) const {
    const Index last = probes_ - 1;
    return {first, std::min(first + 1, last), std::min(first + 2, last), std::min(first + 3, last)};
  }

  /// C, without negative entries. Four rows and two columns at a time share their loads.
  void correlate() {
    const Index n = probes_;
    const Index step = n * lane_count;
    const double share = 1 / static_cast<double>(block_.arrays());
    const auto x = [first = block_.array(0)](Index probe) -> const double* {
      return first[probe].data();
    };
    correlations_.resize(n * n);
    Lanes* const correlations = correlations_.data();
    for (Index top = 0; top < n; top += 4) {
      const std::array<Index, 4> rows = four_from(top);
      for (Index left = 0; left < rows.back(); left += 2) {
        const auto sums = factome::detail::lane_products(
            std::array{x(left), x(left + 1)},
            std::array{x(rows[0]), x(rows[1]), x(rows[2]), x(rows[3])}, block_.arrays() * step,
            step);
#pragma GCC unroll 8
        for (int cell = 0; cell < 8; ++cell) {
          const Index row = rows[cell / 2];
          const Index column = left + cell % 2;
          correlations[row * n + column] = correlations[column * n + row] =
              (sums[cell] * share).max(0);
        }
      }
    }
    for (Index probe = 0; probe < n; ++probe) correlations[probe * (n + 1)] = 1;
  }

  /// Sets u = L / P, and returns q = u . L.
  Lanes update_ratios() {
    for (Index probe = 0; probe < probes_; ++probe)
      ratios_[probe] = loadings_[probe] / noise_[probe];
    return dot(ratios_, loadings_.data());
  }

  /// Sets g, the covariances of x and z, and returns E, the second moment of z.
  Lanes expect_gaussian(const Lanes& information) {
    const Lanes variance = (1 + information).inverse();
    for (Index probe = 0; probe < probes_; ++probe) regression_[probe] = ratios_[probe] * variance;
    // Four sums at a time do not wait for each other. The last rows may be done twice.
    for (Index top = 0; top < probes_; top += 4) {
      const std::array<Index, 4> rows = four_from(top);
      std::array<Lanes, 4> sums{Lanes::Zero(), Lanes::Zero(), Lanes::Zero(), Lanes::Zero()};
      const Lanes* column = correlations_.data();
      for (const Lanes& weight : regression_) {
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) sums[row] += weight * column[rows[row]];
        column += probes_;
      }
#pragma GCC unroll 4
      for (int row = 0; row < 4; ++row) covariances_[rows[row]] = sums[row];
    }
    return variance + dot(regression_, covariances_.data());
  }

  void start_spreads() {
    const Lanes variance = (1 + update_ratios()).inverse();
    for (Index array = 0; array < block_.arrays(); ++array)
      spreads_.emplace_back((variance * dot(ratios_, block_.array(array))).abs());
  }

  /// The Laplace prior is bounded by a Gaussian with a variance of its own for each array.
  Lanes expect_laplacian(const Lanes& information) {
    const double share = 1 / static_cast<double>(block_.arrays());
    std::fill(covariances_.begin(), covariances_.end(), Lanes::Zero());
    Lanes moment = Lanes::Zero();
    for (Index array = 0; array < block_.arrays(); ++array) {
      const Lanes* x = block_.array(array);
      const Lanes variance = spreads_[array] / (1 + information * spreads_[array]);
      const Lanes z = regression_[array] = variance * dot(ratios_, x);
      for (Index probe = 0; probe < probes_; ++probe) covariances_[probe] += share * z * x[probe];
      moment += share * (z.square() + variance);
      spreads_[array] = (z.square() + variance).sqrt();
    }
    return moment;
  }

  /// Returns the relative change in the noise.
  Lanes maximise(const Lanes& moment) {
    Lanes change = Lanes::Zero();
    Lanes largest = Lanes::Zero();
    for (Index probe = 0; probe < probes_; ++probe) {
      const Lanes& old = noise_[probe];
      const Lanes pull = old * precision_;
      // The floor also keeps collapsing loadings from becoming slow, subnormal numbers.
      const Lanes loading =
          ((covariances_[probe] + pull * options_.mu) / (moment + pull).max(tiny)).max(tiny);
      loadings_[probe] = loading;
      const Lanes noise =
          (1 - covariances_[probe] * loading + pull * loading * (options_.mu - loading)).max(tiny);
      change = change.max((noise - old).abs());
      largest = largest.max(old);
      noise_[probe] = noise;
    }
    return change / largest;
  }

  /// E rescales the factor to unit variance. The Laplacian's is the least over the arrays.
  [[nodiscard]] Lanes posterior_variance(const Lanes& moment) const {
    Lanes signal = Lanes::Zero();
    if (options_.laplacian) {
      for (const Lanes& spread : spreads_) signal = signal.max(spread);
      return (1 + signal * dot(ratios_, loadings_.data())).inverse();
    }
    for (Index probe = 0; probe < probes_; ++probe)
      signal += loadings_[probe].square() / noise_[probe];
    return (1 + moment * signal).inverse();
  }

  SetBlock& block_;
  const Options& options_;
  Index probes_;
  double precision_;  ///< Of the prior, for each array.
  LaneList loadings_;
  LaneList noise_;
  LaneList ratios_;
  LaneList regression_;
  LaneList covariances_;
  LaneList correlations_;
  LaneList spreads_;
};

}  // namespace factome::farms::detail
