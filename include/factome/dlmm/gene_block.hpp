#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/gene_chain.hpp>
#include <factome/dlmm/options.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <vector>

namespace factome::dlmm::detail {

/// With fewer values a gene has no distribution to stand out from.
inline constexpr Index least_values = 3;

/// Draws that only bring layer 2 from its start to the posterior.
inline constexpr Index warm_up_draws = 3;

using GeneSums = Eigen::Array<double, block_genes, 1>;

/// The variates of every pass, shared by all genes.
inline std::vector<PassVariates> draw_variates(Index samples, Index draws, const Options& options) {
  Random random(options.seed, key_of("dlmm::associate"));
  const double shape = options.priors == Priors::paper ? 0.01 : 1;
  std::vector<PassVariates> variates;
  variates.reserve((warm_up_draws + draws) * options.passes);
  for (Index pass = 0; pass < (warm_up_draws + draws) * options.passes; ++pass)
    variates.emplace_back(samples, shape, random);
  return variates;
}

/// For each draw, the samples that are aberrant at any of these probes, which ascend.
inline std::vector<std::vector<AberrantCell>> block_states(const std::vector<SampleFit>& samples,
                                                           Index draws, const Indices& probes) {
  std::vector<std::vector<AberrantCell>> states(draws);
  for (Index sample = 0; sample < std::ssize(samples); ++sample) {
    for (Index draw = 0; draw < std::ssize(samples[sample].states); ++draw) {
      const StateDraw& runs = samples[sample].states[draw];
      auto run = std::partition_point(
          runs.begin(), runs.end(), [&](const auto& other) { return other.end <= probes.front(); });
      Genes signs = Genes::Zero();
      bool any = false;
      for (Index lane = 0;
           lane < std::ssize(probes) && run != runs.end() && run->begin <= probes.back();) {
        if (run->end <= probes[lane]) {
          ++run;
          continue;
        }
        if (run->begin <= probes[lane]) {
          signs(lane) = run->gain ? 1 : -1;
          any = true;
        }
        ++lane;
      }
      if (any) states[draw].push_back({signs, sample});
    }
  }
  return states;
}

/// A block's expression, scaled for the sampler.
struct ScaledGenes {
  std::vector<GeneCell> cells;
  GenePriors priors{-Genes::Ones(), Genes::Ones()};
  GeneSums variances = GeneSums::Zero();  ///< 0 for a gene that cannot be scored.

  /// @param expression Genes x samples, with NaN for missing.
  ScaledGenes(const Matrix<double>& expression, const Options& options)
      : cells(expression.cols(), {Genes::Zero(), Genes::Zero()}) {
    priors.normal_weight = options.share == Share::all ? 1 : 0;
    for (Index lane = 0; lane < expression.rows(); ++lane) scale(lane, expression, options.priors);
  }

 private:
  void scale(Index lane, const Matrix<double>& expression, Priors preset) {
    double count = 0;
    double mean = 0;
    double least = infinity;
    double most = -infinity;
    for (const double value : expression.row(lane)) {
      if (std::isnan(value)) continue;
      count += 1;
      mean += value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    if (count < least_values || most == least) return;
    mean /= count;
    for (const double value : expression.row(lane)) {
      if (!std::isnan(value)) variances(lane) += (value - mean) * (value - mean) / (count - 1);
    }
    const double deviation = std::sqrt(variances(lane));
    const auto scaled = [&](double value) {
      return static_cast<float>((value - mean) / deviation);
    };
    for (Index sample = 0; sample < expression.cols(); ++sample) {
      if (std::isnan(expression(lane, sample))) continue;
      cells[sample].value(lane) = scaled(expression(lane, sample));
      cells[sample].observed(lane) = 1;
    }
    priors.lowest(lane) = scaled(least);
    priors.highest(lane) = scaled(most);
    if (preset == Priors::paper) {
      priors.centre_mean(lane) = scaled(0);
      priors.centre_precision(lane) = static_cast<float>(variances(lane) / 100);
      priors.variance_scale(lane) = static_cast<float>(0.01 / variances(lane));
    }
  }
};

/// Posterior means of a component's mean E, and of its variance + E^2 / 2: all that the
/// L-measure needs.
struct Predictive {
  GeneSums mean = GeneSums::Zero();
  GeneSums offset = GeneSums::Zero();

  void add(const Genes& centre, const Genes& variance, double weight) {
    mean += weight * centre.cast<double>();
    offset += weight * (variance + centre.square() / 2).cast<double>();
  }

  /// Variance + squared error / 2.
  [[nodiscard]] double loss(Index lane, double value) const {
    return offset(lane) + value * (value / 2 - mean(lane));
  }
};

struct BlockPosterior {
  std::vector<GeneSums> responds;  ///< P(W = 1), for each sample.
  std::vector<GeneSums> scores;
  Predictive normal;
  Predictive uniform;
};

/// The cut posterior: for each draw of the states, layer 2 settles before it is averaged.
inline BlockPosterior run_block(const ScaledGenes& genes,
                                const std::vector<std::vector<AberrantCell>>& states,
                                const std::vector<PassVariates>& variates, Index passes) {
  const std::vector<GeneSums> zeros(genes.cells.size(), GeneSums::Zero());
  BlockPosterior posterior{zeros, zeros, {}, {}};
  const Index draws = std::ssize(states);
  const Index settling = passes / 2;
  const double weight = 1 / static_cast<double>(draws * (passes - settling));

  GeneChain chain(genes.priors, genes.cells);
  auto next = variates.begin();
  for (Index draw = -warm_up_draws; draw < draws; ++draw) {
    chain.set_states(states[std::max(draw, Index{0})]);
    for (Index pass = 0; pass < passes; ++pass) {
      const Genes centre = chain.state().centre;  // The chances are given this one.
      chain.pass(*next++);
      if (draw < 0 || pass < settling) continue;
      for (const GeneChain::Response& cell : chain.responses()) {
        const Genes score = cell.chance * cell.sign * above_zero(cell.sign * (cell.value - centre));
        posterior.responds[cell.sample] += weight * cell.chance.cast<double>();
        posterior.scores[cell.sample] += weight * score.cast<double>();
      }
      posterior.normal.add(chain.state().centre, chain.state().variance, weight);
      posterior.uniform.add(chain.midpoint(), chain.width().square() / 12, weight);
    }
  }
  return posterior;
}

}  // namespace factome::dlmm::detail
