// Prints Table 1 of the factor analysis paper beside ours, and its comparison with principal
// components. Usage: bench/run accuracy/efa, with FACTOME_DATA set.
#include <cstdio>
#include <cstdlib>
#include <factome/core/median.hpp>
#include <factome/efa.hpp>
#include <factome/stats/global_ancova.hpp>
#include <factome/stats/residual_expression.hpp>

#include "efa/pathways.hpp"
#include "suite.hpp"

namespace bench::efa_accuracy {
namespace {

using namespace factome;

const Execution all_cores{.threads = 0};

using Field = double stats::SetTest::*;

void print_counts(const std::string& label, const stats::AncovaResult& tests, Field p) {
  std::printf("| %s |", label.c_str());
  for (const double level : {1e-4, 1e-3, 1e-2, 0.05, 0.1}) {
    std::printf(" %td |", std::count_if(tests.sets.begin(), tests.sets.end(),
                                        [&](const auto& test) { return test.*p < level; }));
  }
  std::puts("");
}

stats::AncovaResult test_scores(const Matrix<double>& expression, const Pathways& data,
                                const std::function<Vector<double>(Index)>& scores) {
  std::vector<stats::Hypothesis> hypotheses;
  hypotheses.reserve(data.rows.size());
  for (Index set = 0; const Indices& rows : data.rows) hypotheses.push_back({rows, scores(set++)});
  return stats::global_ancova(expression, hypotheses,
                              {.permutations = 19'999, .execution = all_cores});
}

/// Missing values count as their gene's mean.
Vector<double> first_component(Matrix<double> ratios) {
  for (auto gene : ratios.rowwise()) {
    const double mean = gene.array().isNaN().select(0, gene).sum() /
                        static_cast<double>(gene.array().isFinite().count());
    gene = gene.array().isNaN().select(0, gene.array() - mean);
  }
  return leading_eigen(gram(ratios), 1).vectors;
}

void print_comparison(const char* label, const std::vector<double>& correlations,
                      const stats::AncovaResult& tests) {
  std::vector<double> explained;
  Index significant = 0;
  for (const stats::SetTest& test : tests.sets) {
    explained.push_back(test.extra / (test.extra + test.error));
    significant += test.p < 0.001 ? 1 : 0;
  }
  std::printf("| %s | %.2f | %.1f%% | %td |\n", label, median(correlations),
              100 * median(explained), significant);
}

void print_study(const io::Path& folder) {
  const Pathways data(folder);
  const auto calls = read_published_calls(folder / "calls-pollack2002", ".tsv.gz");
  std::vector<efa::FeatureSet> sets;
  sets.reserve(data.rows.size());
  for (std::size_t set = 0; const Indices& rows : data.rows)
    sets.push_back({rows, key_of(data.sets[set++].name)});
  const auto fits = efa::fit_sets(calls, sets, {.execution = all_cores});
  const Matrix<double> residual =
      stats::residual_expression(data.expression.values, efa::contrasts(calls));

  std::puts(
      "| sets of 250 with p below | 0.0001 | 0.001 | 0.01 | 0.05 | 0.1 |\n| --- | ---: | ---: | "
      "---: | ---: | ---: |");
  std::vector<stats::AncovaResult> by_factor;
  for (const Index factor : {0, 1}) {
    const auto scores = [&](Index set) { return fits[set].scores.col(factor); };
    const std::string name = text("factor ", factor + 1, ", ");
    std::printf("| %sthe paper | %s |\n", name.c_str(),
                factor == 0 ? "230 | 233 | 235 | 241 | 242" : "51 | 68 | 82 | 120 | 134");
    by_factor.push_back(test_scores(data.expression.values, data, scores));
    print_counts(name + "F distribution", by_factor.back(), &stats::SetTest::independent_p);
    print_counts(name + "permutation", by_factor.back(), &stats::SetTest::p);
    print_counts(name + "permutation, residual expression", test_scores(residual, data, scores),
                 &stats::SetTest::p);
  }

  std::puts(
      "\n| first score | median absolute Spearman correlation with aberration | median expression "
      "explained | sets with p < 0.001 |\n| --- | ---: | ---: | ---: |");
  std::vector<double> correlations(fits.size());
  std::transform(fits.begin(), fits.end(), correlations.begin(),
                 [](const auto& fit) { return std::abs(fit.aberration_correlations(0)); });
  print_comparison("factor of the calls", correlations, by_factor.front());
  for (const auto& [label, file] :
       {std::pair{"component of segmented ratios", "calls-pollack2002/segmented.tsv.gz"},
        {"component of raw ratios", "pollack2002/copy_number.tsv.gz"}}) {
    const Matrix<double> all = io::read_matrix(folder / file).values;
    const stats::AncovaResult tests = test_scores(data.expression.values, data, [&](Index set) {
      const Matrix<double> ratios = pick_rows(all, data.rows[set]);
      Vector<double> component = first_component(ratios);
      correlations[set] = std::abs(stats::spearman(component, ratios.array()
                                                                  .isNaN()
                                                                  .select(0, ratios.array().abs())
                                                                  .colwise()
                                                                  .sum()
                                                                  .matrix()
                                                                  .transpose()));
      return component;
    });
    print_comparison(label, correlations, tests);
  }
}

void print_all(const Names& /*arguments*/) {
  const char* folder = std::getenv("FACTOME_DATA");
  if (folder == nullptr) throw InvalidInput("set FACTOME_DATA to the folder of published data");
  print_study(io::Path(folder) / "data");
}

const Suite suite("accuracy/efa", print_all);

}  // namespace
}  // namespace bench::efa_accuracy
