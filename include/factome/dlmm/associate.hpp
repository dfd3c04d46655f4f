#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/dlmm/association.hpp>
#include <factome/dlmm/gene_block.hpp>
#include <factome/dlmm/options.hpp>
#include <factome/dlmm/segment.hpp>
#include <factome/dlmm/signature.hpp>
#include <factome/stats/false_discovery.hpp>
#include <factome/stats/ranks.hpp>
#include <functional>
#include <map>
#include <vector>

namespace factome::dlmm {
namespace detail {

/// Scores blocks of genes, on the expression as given (round 0) and as shuffled (later rounds).
template <std::floating_point Scalar>
class GeneScorer {
 public:
  GeneScorer(const Segmentation<Scalar>& copy_number, const MatrixView<Scalar>& expression,
             const Indices& probes, Index draws, const Options& options)
      : copy_number_(copy_number),
        expression_(expression),
        probes_(probes),
        draws_(draws),
        options_(options),
        variates_(draw_variates(expression.cols(), draws, options)),
        grid_(threshold_grid(options)) {
    const Index genes = expression.rows();
    const auto blank = Matrix<Scalar>::Constant(genes, expression.cols(), missing_value<Scalar>);
    result_.responds = owned_copy<Scalar>(blank, options.execution.threads);
    result_.scores = owned_copy<Scalar>(blank, options.execution.threads);
    result_.skipped.assign(genes, "no copy number");
    gene_scores_.setConstant(genes, options.permutations + 1, missing_value<>);
    correlations_ = reaches_ = gene_scores_;
    l_measures_.setZero(std::ssize(grid_), genes);
    shuffle_tumours();
  }

  /// May run in parallel for different genes, whose probes ascend.
  void score_block(const Indices& genes, Monitor& monitor) {
    const auto states = block_states(copy_number_.samples, draws_, pick(probes_, genes));
    for (Index round = 0; round <= options_.permutations && monitor.proceed(); ++round) {
      const Matrix<double> values = block_expression(genes, shuffles_[round]);
      const ScaledGenes scaled(values, options_);
      const BlockPosterior posterior = run_block(scaled, states, variates_, options_.passes);
      for (Index lane = 0; lane < std::ssize(genes); ++lane) {
        if (round == 0) note_skipped(genes[lane], values, scaled, lane);
        if (scaled.variances(lane) == 0) continue;
        summarise(genes[lane], round, scaled, posterior, lane);
        if (round == 0) store(genes[lane], scaled, posterior, lane);
      }
    }
  }

  Association<Scalar> finish() && {
    result_.gene_scores = gene_scores_.col(0);
    result_.correlations = correlations_.col(0);
    result_.q = stats::permutation_q_values(result_.gene_scores,
                                            gene_scores_.rightCols(options_.permutations));
    result_.correlation_q = stats::permutation_q_values(
        result_.correlations, correlations_.rightCols(options_.permutations));
    result_.ranking = descending_order(result_.gene_scores);
    for (Index row = 0; row < std::ssize(grid_); ++row)
      result_.thresholds.push_back({grid_[row], l_measures_.row(row).sum()});
    select_signature(reaches_, options_, result_);
    return std::move(result_);
  }

 private:
  /// Normal samples, and those that lack either layer, stay in place.
  void shuffle_tumours() {
    Indices tumours;
    for (Index sample = 0; sample < expression_.cols(); ++sample) {
      if (!copy_number_.samples[sample].states.empty() &&
          !expression_.col(sample).array().isNaN().all())
        tumours.push_back(sample);
    }
    result_.least_samples = std::max(Index{2}, std::ssize(tumours) / 10);
    shuffles_.assign(options_.permutations + 1, all_indices(expression_.cols()));
    for (Index round = 1; round <= options_.permutations; ++round) {
      const Indices order =
          Random(options_.seed, key_of("dlmm::shuffle"), round).permutation(std::ssize(tumours));
      for (std::size_t place = 0; place < tumours.size(); ++place)
        shuffles_[round][tumours[place]] = tumours[order[place]];
    }
  }

  /// Expression counts as missing where the copy number state is unknown.
  [[nodiscard]] Matrix<double> block_expression(const Indices& genes,
                                                const Indices& sources) const {
    Matrix<double> values(std::ssize(genes), expression_.cols());
    for (Index sample = 0; sample < values.cols(); ++sample) {
      for (Index lane = 0; lane < values.rows(); ++lane) {
        const bool known = !std::isnan(copy_number_.normal(probes_[genes[lane]], sample));
        values(lane, sample) = known ? expression_(genes[lane], sources[sample]) : missing_value<>;
      }
    }
    return values;
  }

  void note_skipped(Index gene, const Matrix<double>& values, const ScaledGenes& scaled,
                    Index lane) {
    if (scaled.variances(lane) > 0) {
      result_.skipped[gene] = {};
    } else if (!copy_number_.normal.row(probes_[gene]).array().isNaN().all()) {
      const bool few = values.cols() - values.row(lane).array().isNaN().count() < least_values;
      result_.skipped[gene] =
          few ? "fewer than 3 samples with both kinds of data" : "constant expression";
    }
  }

  void summarise(Index gene, Index round, const ScaledGenes& scaled,
                 const BlockPosterior& posterior, Index lane) {
    const Index samples = expression_.cols();
    std::vector<double> sizes(std::max(samples, result_.least_samples));
    Vector<double> levels(samples);
    Vector<double> values(samples);
    Index pairs = 0;
    double score = 0;
    for (Index sample = 0; sample < samples; ++sample) {
      if (scaled.cells[sample].observed(lane) == 0) continue;
      sizes[sample] = std::abs(static_cast<Scalar>(posterior.scores[sample](lane)));
      score += 2 * sizes[sample] - posterior.responds[sample](lane);
      const SampleFit& fit = copy_number_.samples[sample];
      levels(pairs) =
          fit.states.empty() ? 0 : copy_number_.level(probes_[gene], sample) - fit.baseline();
      values(pairs++) = scaled.cells[sample].value(lane);
    }
    const auto last = sizes.begin() + (result_.least_samples - 1);
    std::nth_element(sizes.begin(), last, sizes.end(), std::greater());
    reaches_(gene, round) = *last;
    gene_scores_(gene, round) = score;
    correlations_(gene, round) = stats::pearson(levels.head(pairs), values.head(pairs));
  }

  void store(Index gene, const ScaledGenes& scaled, const BlockPosterior& posterior, Index lane) {
    for (Index sample = 0; sample < expression_.cols(); ++sample) {
      if (scaled.cells[sample].observed(lane) == 0) continue;
      const double score = posterior.scores[sample](lane);
      result_.responds(gene, sample) = static_cast<Scalar>(posterior.responds[sample](lane));
      result_.scores(gene, sample) = static_cast<Scalar>(score);
      const double value = scaled.cells[sample].value(lane);
      const double selected = scaled.variances(lane) * posterior.uniform.loss(lane, value);
      const double unselected = scaled.variances(lane) * posterior.normal.loss(lane, value);
      for (Index row = 0; row < std::ssize(grid_); ++row)
        l_measures_(row, gene) += std::abs(score) >= grid_[row] ? selected : unselected;
    }
  }

  const Segmentation<Scalar>& copy_number_;
  const MatrixView<Scalar>& expression_;
  const Indices& probes_;
  Index draws_;
  const Options& options_;
  std::vector<PassVariates> variates_;
  std::vector<double> grid_;
  std::vector<Indices> shuffles_;  ///< For each round and sample, whose expression it gets.
  Matrix<double> gene_scores_;     ///< Genes x rounds, as are the next two.
  Matrix<double> correlations_;
  Matrix<double> reaches_;
  Matrix<double> l_measures_;  ///< Thresholds x genes.
  Association<Scalar> result_;
};

template <std::floating_point Scalar>
void check_genes(const Check& check, Index probe_count, Index samples,
                 const MatrixView<Scalar>& expression, const Indices& probes) {
  if (expression.cols() != samples) {
    check.fail("expression has ", expression.cols(), " samples and copy number ", samples,
               "; give the same samples in one order, with NaN where one is not measured");
  }
  check.at_least("the number of samples", samples, least_values);
  if (std::ssize(probes) != expression.rows()) {
    check.fail("there are ", probes.size(), " probes for ", expression.rows(),
               " genes; give each gene its row of copy number, or -1");
  }
  for (const Index probe : probes) check.in_range("a gene's probe", probe, -1, probe_count - 1);
  check.no_infinity("expression", expression);
}

template <std::floating_point Scalar>
Association<Scalar> associate(const Segmentation<Scalar>& copy_number,
                              const MatrixView<Scalar>& expression, const Indices& probes,
                              const Options& options) {
  const Check check{"dlmm::associate"};
  check_options(check, options, expression.cols());
  check_genes(check, copy_number.normal.rows(), copy_number.normal.cols(), expression, probes);
  check_size<Scalar>(copy_number.normal.rows(), expression.rows(), expression.cols(), options);
  Index draws = 0;
  for (const SampleFit& fit : copy_number.samples) draws = std::max(draws, std::ssize(fit.states));
  if (draws == 0)
    check.fail("layer 1 kept no draws; it needs a tumour with copy number, and draws above 0");

  Indices order = ascending_order(probes);
  std::erase_if(order, [&](Index gene) { return probes[gene] < 0; });
  GeneScorer<Scalar> scorer(copy_number, expression, probes, draws, options);
  const Index blocks = (std::ssize(order) + block_genes - 1) / block_genes;
  const bool finished = parallel_for(blocks, options.execution, [&](Index block, Monitor& monitor) {
    const auto first = order.begin() + block * block_genes;
    scorer.score_block({first, first + std::min(block_genes, order.end() - first)}, monitor);
  });
  if (!finished) return {};

  Association<Scalar> result = std::move(scorer).finish();
  result.diagnostics = {Stop::converged, draws * options.passes};
  std::map<std::string_view, Index> reasons;
  for (const std::string_view reason : result.skipped) ++reasons[reason];
  reasons.erase("");
  for (const auto& [reason, count] : reasons) {
    result.diagnostics.warnings.push_back(
        text(count, " of ", probes.size(), " genes are NA: ", reason));
  }
  if (std::isnan(result.threshold)) {
    result.diagnostics.warnings.push_back(text("no threshold has a false discovery rate of ",
                                               options.fdr, " or less, so the signature is empty"));
  }
  return result;
}

}  // namespace detail

/// Layer 2: scores each gene and sample for expression that follows copy number. Expression never
/// changes the copy number calls.
/// @param expression Log expression, genes x the samples of `copy_number`; NaN for missing.
/// @param probes For each gene its row of copy number, or -1.
/// @throws InvalidInput for infinite values, mismatched shapes or an impossible option.
template <std::floating_point Scalar, RealMatrix Expression>
[[nodiscard]] Association<Scalar> associate(const Segmentation<Scalar>& copy_number,
                                            const Expression& expression, const Indices& probes,
                                            const Options& options = {}) {
  return detail::associate<Scalar>(copy_number, expression, probes, options);
}

}  // namespace factome::dlmm
