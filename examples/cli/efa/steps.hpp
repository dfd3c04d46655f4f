#pragma once
#include <factome/efa/options.hpp>
#include <factome/efa/result.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/stats/global_ancova.hpp>
#include <vector>

#include "common/run.hpp"
#include "common/sample_tests.hpp"
#include "common/sets.hpp"
#include "efa/input.hpp"

// The steps that `efa` and `dosage` share. efa.cpp defines them, so the model is compiled once.

namespace factome::cli {

/// Fitted sets, and the names for their tables.
struct EfaResults {
  std::vector<PlacedSet> sets;
  std::vector<efa::Result<double>> fits;
  Names features;
  Names samples;
  efa::States states;
  Index factors = 0;  ///< The most that any set may have.
  Indices order;      ///< The sets that were fitted, best first.
};

/// Fits each set; all features are one set if there are none.
EfaResults fit_call_sets(Run& run, const CallData& data, std::vector<PlacedSet> sets,
                         efa::Options options);

/// Expression, for some of the samples of the calls.
struct SetExpression {
  Matrix<double> values;
  genome::Annotation genes;
  Indices samples;         ///< For each column, its place among the samples of the calls.
  bool all_genes = false;  ///< The one set stands for all genes, not for its members.
};

/// GlobalANCOVA of each factor, with an entry for each set of `EfaResults::order` that has it.
struct FactorTests {
  Indices sets;
  std::vector<stats::Hypothesis> hypotheses;
  stats::AncovaResult ancova;
};

std::vector<FactorTests> test_factors(Run& run, const EfaResults& results,
                                      const SetExpression& expression,
                                      stats::AncovaOptions options);

inline ScoreFamily factor_scores(const EfaResults& results) {
  ScoreFamily family{"efa", {}};
  for (const Index set : results.order) {
    const auto& fit = results.fits[set];
    for (Index factor = 0; factor < fit.scores.cols(); ++factor) {
      // A sample without data scores 0, which is no measurement.
      family.scores.push_back({results.sets[set].name, text("factor", factor + 1),
                               fit.scores.col(factor) + 0 * fit.aberration});
    }
  }
  return family;
}

}  // namespace factome::cli
