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
#include <vector>

// GlobalANCOVA (Hummel et al. 2008): does a covariate affect the expression of a set of genes?

namespace factome::stats {

namespace detail {

inline GeneContributions contributions(const Matrix<double>& residuals, const Matrix<double>& basis,
                                       const MatrixView<double>& tested) {
  const Matrix<double> along = transpose_times_thin(residuals, basis);
  GeneContributions genes{
      along.rowwise().squaredNorm(),
      (residuals - basis * along.transpose()).colwise().squaredNorm(),
      Matrix<double>::Constant(residuals.cols(), tested.cols(), missing_value<>)};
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

/// Exact if the samples are independent and Gaussian, whatever the correlation between the genes.
inline double gaussian_tail(const Matrix<double>& residuals, Index freedom, double share) {
  const Matrix<double> products =
      gram(residuals.cols() < residuals.rows() ? residuals : Matrix<double>(residuals.transpose()));
  const Vector<double> values = symmetric_eigenvalues(products / products.trace());
  Eigen::ArrayXd weights = Eigen::ArrayXd::Constant(freedom, -share);
  const Index count = std::min(freedom, values.size());
  weights.head(count) += values.head(count).array();
  return weighted_chi_squares_tail(weights);
}

/// @param residuals, extra, error Of the set's genes.
inline SetTest test_set(const Matrix<double>& residuals, double extra, double error, Index freedom,
                        Index tested, const Eigen::Array4d& tally, Index draws) {
  SetTest test{residuals.cols()};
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
      tested == 1 ? gaussian_tail(residuals, freedom, share)
                  : pearson_tail(share, tally(1) / count, tally(2) / count, tally(3) / count);
  test.independent_p = f_tail(test.f, genes * static_cast<double>(tested), genes * left);
  return test;
}

class AncovaRun {
 public:
  AncovaRun(const MatrixView<double>& expression, const AncovaOptions& options)
      : options_(options),
        residuals_(check_, expression, options.adjust),
        samples_(all_indices(expression.cols())) {
    check_.in_range("permutations", options.permutations, 0,
                    500'000'000 / std::max(Index{500}, expression.cols()));
    shuffles_ = draw_shuffles(options.permutations, expression.cols(), options.seed);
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
        result_.genes.emplace_back(contributions(residuals_.values, basis, tested));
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
    constexpr Index chunk = 768;
    const Index draws = options_.permutations;
    Tallies total = Tallies::Zero(4, std::ssize(sets));
    std::vector<Tallies> tallies(slot_count(options_.execution.threads));
    result_.sets.resize(sets.size());
    const auto describe = [&](Index set, Monitor&) {
      result_.sets[set] = test_set(columns(sets[set]), pick_rows(genes.extra, sets[set]).sum(),
                                   pick_rows(genes.error, sets[set]).sum(), residuals_.freedom(),
                                   basis.cols(), total.col(set), draws);
    };
    const auto tally = [&](Index item, Index slot) {
      tallies[slot] = test.tally(item * chunk, std::min(draws, (item + 1) * chunk));
    };
    const auto add = [&](Index slot) {
      total += tallies[slot];
      return true;
    };
    return finish(parallel_in_order((draws + chunk - 1) / chunk, options_.execution,
                                    {.work = tally, .finish = add}) &&
                  parallel_for(std::ssize(sets), options_.execution, describe));
  }

  AncovaResult separate(const std::vector<Hypothesis>& hypotheses) && {
    result_.sets.resize(hypotheses.size());
    result_.genes.resize(hypotheses.size());
    return finish(
        parallel_for(std::ssize(hypotheses), options_.execution, [&](Index item, Monitor&) {
          const Matrix<double> basis = tested_basis(hypotheses[item].tested);
          const Matrix<double> values = columns(distinct(hypotheses[item].genes));
          const GeneContributions& genes = result_.genes[item] =
              contributions(values, basis, hypotheses[item].tested);
          const Matrix<double> few = at_most_square(values);
          const std::array all{all_indices(few.cols())};
          const Tallies tally = PermutationTest(few, residuals_.adjusted, basis, all, shuffles_)
                                    .tally(0, basis.cols() > 0 ? options_.permutations : 0);
          result_.sets[item] =
              test_set(values, genes.extra.sum(), genes.error.sum(), residuals_.freedom(),
                       basis.cols(), tally, options_.permutations);
        }));
  }

 private:
  /// Columns with the same sums of squares along every direction, and no more of them than samples.
  static Matrix<double> at_most_square(const Matrix<double>& values) {
    if (values.cols() <= 2 * values.rows()) return values;
    const Eigenpairs pairs = symmetric_eigen(gram(Matrix<double>(values.transpose())));
    return pairs.vectors * pairs.values.cwiseMax(0).cwiseSqrt().asDiagonal();
  }

  [[nodiscard]] Matrix<double> columns(const Indices& genes) const {
    return pick(residuals_.values, samples_, genes);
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
