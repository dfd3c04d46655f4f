#pragma once
#include <factome/cfa/calibrated.hpp>
#include <factome/cfa/data.hpp>
#include <factome/cfa/design.hpp>
#include <factome/cfa/factors.hpp>
#include <factome/cfa/options.hpp>
#include <factome/cfa/overlap.hpp>
#include <factome/cfa/paper_rule.hpp>
#include <factome/cfa/replicates.hpp>
#include <factome/cfa/rotation.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/crew.hpp>
#include <factome/core/diagnostics.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/pick.hpp>
#include <utility>
#include <vector>

namespace factome::cfa {

/// Genes are the rows of the input; those that were left out have NaN.
struct Result {
  /// The arrays of the input behind each array here: one, or its technical replicates. Dyes are
  /// as on the first.
  std::vector<Indices> arrays;
  Factors factors;
  Rotation rotation;  ///< Empty unless asked for and possible.

  // The calibrated rule.
  Matrix<double> contrasts;  ///< Effects x contrasts: those declared, or one a confirmed factor.
  Tests tests;

  // The paper's rule.
  Vector<double> noise_curve;         ///< The noise factors' mean score at each rank, ascending.
  std::vector<Selection> selections;  ///< For each confirmed factor, or each rotated one.

  std::vector<Indices> selected;  ///< The genes of each contrast or selection, ascending.
  std::vector<Overlap> overlaps;  ///< Between those lists.
  Diagnostics diagnostics;
};

namespace detail {

/// Refuses copies, which would pass for arrays without noise. Faults name an array of the input.
inline Correlation correlate_distinct(const Matrix<double>& values,
                                      const std::vector<Indices>& arrays, int threads) try {
  Correlation correlation = correlate(values, threads);
  for (Index array = 1; array < values.cols(); ++array) {
    for (Index other = 0; other < array; ++other) {
      if (correlation.matrix(array, other) > 1 - 1e-12 &&
          std::abs(correlation.sds(array) / correlation.sds(other) - 1) < 1e-9) {
        Check{"cfa"}.fail_in(array, "has the same values as another; list each array once");
      }
    }
  }
  return correlation;
} catch (const InvalidSample& fault) {
  Check{"cfa"}.fail_in(arrays[fault.sample()].front(), fault.cause());
}

inline void apply_paper_rule(const Matrix<double>& values, const Correlation& correlation,
                             int threads, Result& result) {
  const Factors& factors = result.factors;
  auto& warnings = result.diagnostics.warnings;
  warnings.emplace_back(
      "the FDR of the paper's rule is uncalibrated, and often far below the true rate");
  if (factors.noise.empty()) {
    warnings.emplace_back("no factor is left as noise, so nothing is selected; add replicates");
    return;
  }
  result.noise_curve = noise_curve(values, correlation, factors.noise, threads);
  const Matrix<double> scores = result.rotation.scores.size() > 0
                                    ? result.rotation.scores
                                    : pick_columns(factors.scores, factors.confirmed);
  if (scores.cols() == 0) {
    warnings.emplace_back(
        "no factor mirrors the design, so nothing is selected; the calibrated rule needs none");
  }
  for (Index factor = 0; factor < scores.cols(); ++factor) {
    result.selections.push_back(select_extremes(scores.col(factor), result.noise_curve));
    result.selected.push_back(result.selections.back().genes);
  }
}

inline void review_tests(const Tests& tests, std::vector<std::string>& warnings) {
  if (const Index untested = tests.q.col(0).array().isNaN().count(); untested > 0) {
    warnings.push_back(text(untested, " genes have too few values for this design to be tested"));
  }
  if (tests.confounded) {
    warnings.emplace_back(
        "a hidden factor lies mostly within the design, so artefact and biology cannot be told "
        "apart; each gene has the larger of its q-values under the two readings, and the effect "
        "and t of the second");
  }
  for (Index contrast = 0; contrast < tests.spread.size(); ++contrast) {
    if (tests.spread(contrast) < 2) continue;
    const auto rounded = [](double value) { return std::round(10 * value) / 10; };
    warnings.push_back(text("on contrast ", contrast + 1, " the bulk of the genes has ",
                            rounded(tests.spread(contrast)), " times the variance of noise, and q",
                            " allows for ", rounded(tests.inflation(contrast)),
                            "; either most genes change, or a hidden factor follows the design"));
  }
}

/// False if cancelled.
inline bool apply_calibrated_rule(Data& data, const Model& model, const Options& options,
                                  Monitor& monitor, Result& result) {
  if (model.contrasts.cols() == 0) {
    result.diagnostics.warnings.emplace_back(
        "no factor mirrors the design and no contrast is declared, so no gene is tested;"
        " declare a contrast, since a few responding genes make no factor");
    return true;
  }
  std::optional<Tests> tests = calibrated_rule(data, model, options, monitor);
  if (!tests) return false;
  result.tests = std::move(*tests);
  review_tests(result.tests, result.diagnostics.warnings);
  for (const auto q : result.tests.q.colwise()) {
    Indices& genes = result.selected.emplace_back();
    for (Index gene = 0; gene < q.size(); ++gene) {
      if (q(gene) <= options.fdr) genes.push_back(gene);
    }
  }
  return true;
}

/// Gives every table a row for each gene of the input.
inline void restore_genes(const Data& data, Result& result) {
  if (std::ssize(data.genes) == data.input_genes) return;
  const auto restored = [&](const Matrix<double>& table) {
    if (table.size() == 0) return table;
    Matrix<double> whole =
        Matrix<double>::Constant(data.input_genes, table.cols(), missing_value<>);
    for (Index row = 0; row < table.rows(); ++row) whole.row(data.genes[row]) = table.row(row);
    return whole;
  };
  Tests& tests = result.tests;
  for (Matrix<double>* table :
       {&result.factors.scores, &result.rotation.scores, &tests.effects, &tests.t, &tests.q}) {
    *table = restored(*table);
  }
  for (Vector<double>* column : {&tests.df, &tests.prior.variances}) *column = restored(*column);
  for (Indices& genes : result.selected) genes = pick(data.genes, genes);
  for (Selection& selection : result.selections)
    selection.genes = pick(data.genes, selection.genes);
}

}  // namespace detail

/// Confirmatory factor analysis (Crijns et al. 2006) in O(genes * arrays^2).
/// @param data Move it in, and no copy is made.
/// @throws InvalidInput if the design does not fit the data, or leaves nothing to test.
[[nodiscard]] inline Result fit(Data data, const Design& design, const Options& options = {}) {
  using namespace detail;
  const Check check{"cfa::fit"};
  const int threads = options.execution.threads;
  check_options(check, options);
  check_design(check, design, data.values.cols());
  const Index arrays = data.values.cols();
  const Index scratch =
      options.rule == Rule::paper ? sorting_columns(arrays, threads) : counting_columns(threads);
  check_memory(check,
               matrix_bytes(data.values.rows(),
                            arrays + arrays / 3 + 10 + scratch + 6 * design.contrasts.cols()) +
                   14 * matrix_bytes(arrays, arrays),
               options.execution,
               "use fewer genes or arrays, and check that the genes are in the rows");
  if (data.centred && !design.intercept) {
    check.fail("the design has no intercept, but the data have lost what all arrays share;",
               " keep the intercept, or give normalised ratios");
  }

  const factome::detail::Crew crew;
  Result result;
  Model declared = model_of(design);
  result.arrays =
      replicate_sets(design.replicates.empty() ? all_indices(arrays) : design.replicates);
  if (std::ssize(result.arrays) < arrays) {
    average_replicates(check, result.arrays, data, declared, threads);
  }
  Model model = testable(check, declared);

  Monitor monitor(options.execution, 2 + noise_rounds);
  const Correlation correlation = correlate_distinct(data.values, result.arrays, threads);
  const Model standardised = orthonormal(divide_arrays(model, correlation.sds));
  result.factors = find_factors(data.values, correlation, standardised, options);
  const Indices& confirmed = result.factors.confirmed;
  if (options.rotate) {
    if (auto rotation = rotate(data.values, correlation, confirmed, standardised, threads)) {
      result.rotation = std::move(*rotation);
    } else {
      result.diagnostics.warnings.push_back(text(
          "the factors are not rotated: that takes declared contrasts (", model.contrasts.cols(),
          "), and confirmed factors (", confirmed.size(), ") that tell them all apart"));
    }
  }
  monitor.finish_item();
  if (!monitor.proceed()) return {};

  if (options.rule == Rule::paper) {
    apply_paper_rule(data.values, correlation, threads, result);
  } else {
    if (model.contrasts.cols() == 0) {
      model.contrasts = factor_contrasts(model, standardised, correlation, confirmed);
    }
    result.contrasts = transpose_times(declared.effects, model.estimators());
    if (!apply_calibrated_rule(data, model, options, monitor, result)) return {};
  }
  if (result.selected.size() > 1) {
    Indices strongest = result.factors.noise;
    strongest.resize(std::min(strongest.size(), std::size_t{4}));
    result.overlaps = overlaps(
        result.selected, correlation.scores(data.values, strongest, threads).unpadded(threads));
  }
  restore_genes(data, result);
  result.diagnostics.stop = Stop::converged;
  if (options.execution.progress) options.execution.progress(1, 1);
  return result;
}

}  // namespace factome::cfa
