#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/lanes.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/random.hpp>
#include <factome/core/special.hpp>
#include <vector>

// Layer 2, for a block of genes at once: one in each vector lane. Neighbouring genes are aberrant
// in the same samples, so little work is wasted. All genes use the same random numbers. Each chain
// is still exact by itself, a gene's result does not depend on the others, and variates cost
// nothing.

namespace factome::dlmm::detail {

inline constexpr Index block_genes = 32;
using Genes = Eigen::Array<float, block_genes, 1>;

/// 1 where x > 0 and else 0. Eigen 3.4 does not vectorise comparisons.
inline Genes above_zero(const Genes& x) { return x.max(0.0F).min(1.0F).ceil(); }

/// The variates of one pass.
struct PassVariates {
  std::vector<float> uniforms;  ///< One for each sample.
  std::vector<float> gammas;    ///< For each number of samples that follow the normal component.
  float normal;
  float low_tail;
  float high_tail;
  float hurdle;

  PassVariates(Index samples, double variance_shape, Random& random)
      : uniforms(samples),
        gammas(samples + 1),
        normal(static_cast<float>(random.normal())),
        low_tail(static_cast<float>(random.exponential())),
        high_tail(static_cast<float>(random.exponential())),
        hurdle(static_cast<float>(random.exponential())) {
    for (float& uniform : uniforms) uniform = static_cast<float>(random.uniform());
    for (Index count = 0; count <= samples; ++count) {
      gammas[count] = static_cast<float>(
          std::max(1e-12, random.gamma(variance_shape + static_cast<double>(count) / 2)));
    }
  }
};

/// The priors of layer 2, for expression scaled to mean 0 and variance 1. The tails have mean 1.
struct GenePriors {
  Genes lowest;                                     ///< l
  Genes highest;                                    ///< u
  Genes centre_mean = Genes::Zero();                ///< theta
  Genes centre_precision = Genes::Constant(0.01F);  ///< 1 / psi^2
  Genes variance_scale = Genes::Constant(0.25F);    ///< d2
  float normal_weight = 1;                          ///< c
};

/// One sample's expression; 0 where it is missing.
struct GeneCell {
  Genes value;
  Genes observed;
};

/// A sample that is aberrant at any gene of the block: -1 loss, 0 normal, 1 gain.
struct AberrantCell {
  Genes sign;
  Index sample;
};

class GeneChain {
 public:
  struct State {
    Genes centre;                     ///< delta
    Genes variance = Genes::Ones();   ///< eta^2
    Genes low_tail = Genes::Ones();   ///< kappa-
    Genes high_tail = Genes::Ones();  ///< kappa+
  };

  /// What the last pass made of an aberrant cell.
  struct Response {
    Index sample;
    Genes value;
    Genes sign;      ///< 0 where normal or missing.
    Genes responds;  ///< W
    Genes chance;    ///< Of W = 1, given all else.
  };

  GeneChain(const GenePriors& priors, const std::vector<GeneCell>& cells)
      : priors_(priors),
        cells_(cells),
        state_{Genes::Zero()},
        responds_(cells.size(), Genes::Zero()) {
    read_cells();
  }

  /// To be called if the cells have changed.
  void read_cells() {
    observed_ = sum_ = squares_ = Genes::Zero();
    for (const GeneCell& cell : cells_) {
      observed_ += cell.observed;
      sum_ += cell.value;
      squares_ += cell.value.square();
    }
  }

  /// Moves on to another draw of the copy number states. W is cleared wherever Z is now 0.
  void set_states(const std::vector<AberrantCell>& aberrant) {
    for (const Response& response : responses_) responds_[response.sample] = response.responds;
    std::swap(responses_, earlier_);
    responses_.clear();
    Genes count = Genes::Zero();
    responding_ = 0;
    for (const AberrantCell& cell : aberrant) {
      const Genes sign = cell.sign * cells_[cell.sample].observed;
      const Genes responds = responds_[cell.sample] * sign.abs();
      responses_.push_back({cell.sample, cells_[cell.sample].value, sign, responds, responds});
      count += sign.abs();
      responding_ += responds;
    }
    for (const Response& response : earlier_) responds_[response.sample] = 0;
    // B + A - 1, where pi ~ Beta(1, B) is integrated out.
    others_ = (priors_.normal_weight * (observed_ - count) + count).max(1.0F);
  }

  [[gnu::flatten]] void pass(const PassVariates& variates) {
    const Genes density_ratio =
        (state_.variance.sqrt() * static_cast<float>(sqrt_two_pi)) / width();
    const Genes exponent = -0.5F / state_.variance;
    // Three short loops keep their values in the registers, and only the second waits for itself.
    kernels_.resize(responses_.size());
    for (auto kernel = kernels_.begin(); const Response& response : responses_)
      *kernel++ = bounded_float_exp<block_genes>(
          (exponent * (response.value - state_.centre).square()).max(-60.0F));
    Genes responding = responding_;
    for (auto kernel = kernels_.begin(); Response & response : responses_) {
      responding -= response.responds;
      const Genes yes = (1 + responding) * density_ratio;
      const Genes total = yes + (others_ - responding).max(0.0F) * *kernel++;
      const Genes share = response.sign.abs() * yes;
      response.responds = above_zero(share - variates.uniforms[response.sample] * total);
      responding += response.responds;
      response.chance = share / total;
    }
    Genes sum = sum_;
    Genes squares = squares_;
    for (const Response& response : responses_) {
      const Genes taken = response.responds * response.value;
      sum -= taken;
      squares -= taken * response.value;
    }
    responding_ = responding;
    draw_normal_component(observed_ - responding, sum, squares, variates);
    draw_tails(variates);
  }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::vector<Response>& responses() const { return responses_; }

  /// Of the uniform component.
  [[nodiscard]] Genes width() const {
    return priors_.highest - priors_.lowest + state_.low_tail + state_.high_tail;
  }
  [[nodiscard]] Genes midpoint() const { return priors_.lowest - state_.low_tail + width() / 2; }

 private:
  void draw_normal_component(const Genes& count, const Genes& sum, const Genes& squares,
                             const PassVariates& variates) {
    const Genes precision = state_.variance.inverse();
    const Genes spread = (priors_.centre_precision + count * precision).inverse();
    state_.centre = spread * (priors_.centre_precision * priors_.centre_mean + sum * precision) +
                    spread.sqrt() * variates.normal;
    const Genes residuals = (squares + state_.centre * (count * state_.centre - 2 * sum)).max(0.0F);
    Genes gammas;
    for (Index lane = 0; lane < block_genes; ++lane)
      gammas(lane) = variates.gammas[static_cast<int>(count(lane))];
    state_.variance = (priors_.variance_scale + residuals / 2) / gammas;
  }

  /// Proposed from the prior, so the ratio is (old width / new width) ^ responding.
  void draw_tails(const PassVariates& variates) {
    const Genes proposed =
        priors_.highest - priors_.lowest + variates.low_tail + variates.high_tail;
    const Genes accepted = above_zero(responding_ * (width() / proposed).log() + variates.hurdle);
    state_.low_tail += accepted * (variates.low_tail - state_.low_tail);
    state_.high_tail += accepted * (variates.high_tail - state_.high_tail);
  }

  const GenePriors& priors_;
  const std::vector<GeneCell>& cells_;
  Genes observed_;
  Genes sum_;
  Genes squares_;
  State state_;
  Genes responding_ = Genes::Zero();
  Genes others_ = Genes::Ones();
  std::vector<Response> responses_;
  std::vector<Response> earlier_;
  std::vector<Genes> kernels_;   ///< Of the normal density, for each response.
  std::vector<Genes> responds_;  ///< By sample; 0 except while the states change.
};

}  // namespace factome::dlmm::detail
