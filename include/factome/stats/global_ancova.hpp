#pragma once
#include <cstdint>
#include <factome/core/diagnostics.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/in_order.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <factome/stats/ancova/design.hpp>
#include <factome/stats/ancova/options.hpp>
#include <factome/stats/ancova/permutations.hpp>
#include <factome/stats/ancova/tail.hpp>
#include <factome/stats/false_discovery.hpp>
#include <functional>
#include <optional>
#include <vector>

// GlobalANCOVA (Hummel et al. 2008): does a covariate affect the expression of a set of genes?

namespace factome::stats {

namespace detail {

inline GeneContributions contributions(const Matrix<double>& residuals, const Matrix<double>& basis,
                                       const MatrixView<double>& tested, int threads) {
  Matrix<double> along(residuals.cols(), basis.cols());
  GeneContributions genes{
      Vector<double>(residuals.cols()), Vector<double>(residuals.cols()),
      Matrix<double>::Constant(residuals.cols(), tested.cols(), missing_value<>)};
  const auto add_genes = [&](tiles::Rows some) {
    const auto values = residuals.middleCols(some.first, some.count);
    const Matrix<double> own = transpose_times_thin(values, basis);
    along.middleRows(some.first, some.count) = own;
    genes.extra.segment(some.first, some.count) = own.rowwise().squaredNorm();
    genes.error.segment(some.first, some.count) =
        (values - basis * own.transpose()).colwise().squaredNorm();
  };
  tiles::for_each_chunk(residuals.cols(), threads_for(residuals.size(), pass_grain, threads),
                        add_genes, 256);
  if (basis.cols() < tested.cols()) return genes;
  const Matrix<double> triangle = transpose_times_thin(basis, tested);
  for (Index column = tested.cols() - 1; column >= 0; --column) {
    Vector<double> rest = along.col(column);
    for (Index later = column + 1; later < tested.cols(); ++later)
      rest -= triangle(column, later) * genes.coefficients.col(later);
    genes.coefficients.col(column) = rest / triangle(column, column);
  }
  return genes;
}

/// The shorter side's inner products.
inline Matrix<double> lesser_gram(const Matrix<double>& values, int threads) {
  return values.cols() < values.rows() ? gram(values, threads)
                                       : gram(transposed(values, threads), threads);
}

/// The share of the sum of squares along each principal axis.
inline Vector<double> principal_shares(const Matrix<double>& values, int threads) {
  const Matrix<double> products = lesser_gram(values, threads);
  return symmetric_eigenvalues(products / products.trace(), threads);
}

/// Exact if the samples are independent and Gaussian, whatever the correlation between the genes.
/// @param values The residuals' `principal_shares`.
inline double gaussian_tail(const Vector<double>& values, Index freedom, double share) {
  Eigen::ArrayXd weights = Eigen::ArrayXd::Constant(freedom, -share);
  const Index count = std::min(freedom, values.size());
  weights.head(count) += values.head(count).array();
  return weighted_chi_squares_tail(weights);
}

/// @param size, shares, extra, error Of the set's genes; `principal_shares` only if they are
/// needed.
inline SetTest test_set(Index size, const std::function<Vector<double>()>& shares, double extra,
                        double error, Index freedom, Index tested, const Eigen::Array4d& tally,
                        Index draws) {
  SetTest test{size};
  if (extra + error == 0 || tested == 0) return test;
  const auto genes = static_cast<double>(test.size);
  const auto left = static_cast<double>(freedom - tested);
  const double share = extra / (extra + error);
  test.extra = extra;
  test.error = error;
  test.f = extra / static_cast<double>(tested) / (error / left);
  const auto count = static_cast<double>(draws);
  if (draws > 0) test.p = (1 + tally(0)) / (1 + count);
  test.approximate_p =
      tested == 1 ? gaussian_tail(shares(), freedom, share)
                  : pearson_tail(share, tally(1) / count, tally(2) / count, tally(3) / count);
  test.independent_p = f_tail(test.f, genes * static_cast<double>(tested), genes * left);
  return test;
}

class AncovaRun {
 public:
  AncovaRun(const MatrixView<double>& expression, const AncovaOptions& options)
      : options_(options),
        residuals_(check_, expression, options.adjust, threads()),
        samples_(all_indices(expression.cols())) {
    check_.in_range("permutations", options.permutations, 0,
                    500'000'000 / std::max(Index{500}, expression.cols()));
    shuffles_ = draw_shuffles(options.permutations, expression.cols(), options.seed, threads());
    result_.filled = residuals_.filled;
  }

  /// One product of the residuals with the permuted covariate serves all sets.
  AncovaResult shared(const MatrixView<double>& tested, std::vector<Indices> sets) && {
    const Matrix<double> basis = tested_basis(tested);
    if (basis.cols() == 0)
      check_.fail(
          "tested adds nothing to the intercept and the adjustment; test another covariate, or "
          "adjust for less");
    const GeneContributions& genes =
        result_.genes.emplace_back(contributions(residuals_.values, basis, tested, threads()));
    Indices used;
    for (Indices& set : sets) {
      set = distinct(std::move(set));
      used.insert(used.end(), set.begin(), set.end());
    }
    used = distinct(std::move(used));
    std::vector<Indices> among_used = sets;
    for (Indices& set : among_used) {
      for (Index& gene : set)
        gene = std::lower_bound(used.begin(), used.end(), gene) - used.begin();
    }
    const Matrix<double> values = columns(used);
    const PermutationTest test(values, residuals_.adjusted, basis, among_used, shuffles_);
    const std::optional<Tallies> total =
        tally(test, std::ssize(sets), draws_at_once, options_.execution);
    if (!total) return {};
    result_.sets.resize(sets.size());
    const auto describe = [&](Index set, Monitor&) {
      result_.sets[set] = test_set(
          std::ssize(sets[set]), [&] { return principal_shares(columns(sets[set]), threads()); },
          pick_rows(genes.extra, sets[set]).sum(), pick_rows(genes.error, sets[set]).sum(),
          residuals_.freedom(), basis.cols(), total->col(set), options_.permutations);
    };
    return finish(parallel_for(std::ssize(sets), options_.execution, describe));
  }

  AncovaResult separate(const std::vector<Hypothesis>& hypotheses) && {
    result_.sets.resize(hypotheses.size());
    result_.genes.resize(hypotheses.size());
    return finish(
        parallel_for(std::ssize(hypotheses), options_.execution, [&](Index item, Monitor& monitor) {
          test_alone(hypotheses[item], item, monitor.nested());
        }));
  }

 private:
  static constexpr Index draws_at_once = 768;

  [[nodiscard]] int threads() const { return options_.execution.threads; }

  void test_alone(const Hypothesis& hypothesis, Index item, const Execution& execution) {
    const Matrix<double> basis = tested_basis(hypothesis.tested);
    Matrix<double> values = columns(distinct(hypothesis.genes));
    const Index size = values.cols();
    const GeneContributions& genes = result_.genes[item] =
        contributions(values, basis, hypothesis.tested, threads());
    // The principal axes have the same sums of squares along every direction, and may be far fewer.
    std::optional<Eigenpairs> axes;
    if (size > 2 * values.rows()) {
      axes = symmetric_eigen(lesser_gram(values, threads()), threads());
      values = axes->vectors * axes->values.cwiseMax(0).cwiseSqrt().asDiagonal();
    }
    const std::array all{all_indices(values.cols())};
    const PermutationTest test(values, residuals_.adjusted, basis, all, shuffles_);
    // The chunks decide how the sums are rounded, so they follow no grain that may be tuned.
    const Index chunk = values.size() > 100'000 ? draws_at_once : options_.permutations + 1;
    const std::optional<Tallies> total =
        basis.cols() > 0 ? tally(test, 1, chunk, execution) : Tallies(Tallies::Zero(4, 1));
    if (!total) return;
    const auto shares = [&]() -> Vector<double> {
      if (axes) return axes->values / axes->values.sum();
      return principal_shares(values, threads());
    };
    result_.sets[item] =
        test_set(size, shares, genes.extra.sum(), genes.error.sum(), residuals_.freedom(),
                 basis.cols(), *total, options_.permutations);
  }

  /// Over all permutations, a chunk of them to a thread. Nothing if cancelled.
  [[nodiscard]] std::optional<Tallies> tally(const PermutationTest& test, Index sets, Index chunk,
                                             const Execution& execution) const {
    const Index draws = options_.permutations;
    Tallies total = Tallies::Zero(4, sets);
    std::vector<Tallies> tallies(slot_count(execution.threads));
    const auto count = [&](Index item, Index slot) {
      tallies[slot] = test.tally(item * chunk, std::min(draws, (item + 1) * chunk));
    };
    const auto add = [&](Index slot) {
      total += tallies[slot];
      return true;
    };
    if (!parallel_in_order((draws + chunk - 1) / chunk, execution, {.work = count, .finish = add}))
      return {};
    return total;
  }

  [[nodiscard]] Matrix<double> columns(const Indices& genes) const {
    return pick(residuals_.values, samples_, genes,
                threads_for(std::ssize(genes) * std::ssize(samples_), pass_grain, threads()));
  }

  [[nodiscard]] Indices distinct(Indices genes) const {
    for (const Index gene : genes)
      check_.in_range("a gene of a set", gene, 0, residuals_.values.cols() - 1);
    std::sort(genes.begin(), genes.end());
    genes.erase(std::unique(genes.begin(), genes.end()), genes.end());
    return genes;
  }

  [[nodiscard]] Matrix<double> tested_basis(const MatrixView<double>& tested) const {
    check_covariates(check_, "tested", tested, std::ssize(samples_));
    if (residuals_.freedom() <= tested.cols()) {
      check_.fail(samples_.size(), " samples leave no error beside an intercept and ",
                  residuals_.adjusted.cols() + tested.cols(),
                  " covariates; use more samples or fewer covariates");
    }
    return added_directions(residuals_.adjusted, tested);
  }

  AncovaResult finish(bool finished) {
    if (!finished) return {};
    Vector<double> p(std::ssize(result_.sets));
    for (Index set = 0; set < p.size(); ++set) p(set) = result_.sets[set].p;
    const Vector<double> q = benjamini_hochberg(p);
    for (Index set = 0; set < p.size(); ++set) result_.sets[set].q = q(set);
    result_.diagnostics = {Stop::converged, options_.permutations};
    return std::move(result_);
  }

  Check check_{"stats::global_ancova"};
  const AncovaOptions& options_;
  Residuals residuals_;
  Indices samples_;
  Shuffles shuffles_;
  AncovaResult result_;
};

}  // namespace detail

/// Tests one covariate, of one or more columns, in many sets.
/// @param expression Genes x samples; NaN for missing. Genes are not scaled, so variable ones weigh
/// more.
/// @param sets Rows of `expression`.
/// @throws InvalidInput for a missing covariate, too few samples, or a covariate that adds nothing.
[[nodiscard]] inline AncovaResult global_ancova(const MatrixView<double>& expression,
                                                const MatrixView<double>& tested,
                                                const std::vector<Indices>& sets,
                                                const AncovaOptions& options = {}) {
  return detail::AncovaRun(expression, options).shared(tested, sets);
}

/// Tests each set against its own covariate. Contributions are of its genes in ascending order.
[[nodiscard]] inline AncovaResult global_ancova(const MatrixView<double>& expression,
                                                const std::vector<Hypothesis>& hypotheses,
                                                const AncovaOptions& options = {}) {
  return detail::AncovaRun(expression, options).separate(hypotheses);
}

}  // namespace factome::stats
