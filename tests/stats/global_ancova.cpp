#include <factome/core/random.hpp>
#include <factome/stats/global_ancova.hpp>
#include <factome/stats/residual_expression.hpp>

#include "support/test.hpp"

namespace {

/// The residual sum of squares of all genes on an intercept and these columns, by backfitting.
double backfitted_squares(Matrix<double> genes, Matrix<double> columns) {
  genes.colwise() -= Vector<double>(genes.rowwise().mean());
  for (auto column : columns.colwise()) column.array() -= column.mean();
  for (int sweep = 0; sweep < 100; ++sweep) {
    for (const auto& column : columns.colwise()) {
      for (auto gene : genes.rowwise())
        gene -= gene.dot(column) / column.squaredNorm() * column.transpose();
    }
  }
  return genes.squaredNorm();
}

}  // namespace

TEST_CASE("GlobalANCOVA's F is that of the two regressions, however it is reached", "[ancova]") {
  Random random(1);
  const Matrix<double> covariates = random.normals(20, 4);
  const Matrix<double> tested = covariates.rightCols(2);
  Matrix<double> expression = random.normals(70, 20);
  expression.row(0) += 2 * tested.col(0).transpose() - tested.col(1).transpose();
  expression.row(69).setConstant(0.1);
  const std::vector<Indices> sets{{0}, all_indices(70), {3, 1, 3, 2}, {69}, {}};
  const stats::AncovaOptions options{.adjust = covariates.leftCols(2), .permutations = 999};
  const stats::AncovaResult result = stats::global_ancova(expression, tested, sets, options);
  for (const Index set : {0, 1}) {
    const double full = backfitted_squares(pick_rows(expression, sets[set]), covariates);
    const double reduced = backfitted_squares(pick_rows(expression, sets[set]), options.adjust);
    CHECK_THAT(result.sets[set].f, near((reduced - full) / 2 / (full / 15), 1e-9));
  }
  CHECK(result.sets[0].p == 0.001);
  CHECK(result.sets[2].size == 3);
  CHECK((std::isnan(result.sets[3].p) && std::isnan(result.sets[4].p)));
  const Matrix<double> explained =
      result.genes[0].coefficients.row(0).lazyProduct(tested.transpose());
  CHECK_THAT(backfitted_squares(expression.row(0) - explained, options.adjust),
             near(result.genes[0].error(0), 1e-9));

  std::vector<stats::Hypothesis> hypotheses;
  hypotheses.reserve(sets.size());
  for (const Indices& set : sets) hypotheses.push_back({set, tested});
  const Matrix<double> disguised =
      1e-30 * (expression.rowwise() + 5 * covariates.col(0).transpose());
  const stats::AncovaResult separate =
      stats::global_ancova(disguised, hypotheses, {options.adjust, 999, 1, {.threads = 3}});
  for (const Index set : {0, 1, 2}) {
    CHECK_THAT(separate.sets[set].f, near(result.sets[set].f, 1e-9));
    CHECK(separate.sets[set].p == result.sets[set].p);
  }
}

TEST_CASE("a large set is tested alike by its principal axes, on any threads", "[ancova]") {
  Random random(1);
  const Matrix<double> tested = random.normals(330, 1);
  Matrix<double> expression = random.normals(900, 330);
  expression(899, 329) = missing_value<>;
  const std::vector<Indices> sets{all_indices(900)};
  const std::vector<stats::Hypothesis> hypotheses{{sets[0], tested}};
  const auto whole = stats::global_ancova(expression, tested, sets, {.permutations = 1999});
  const auto one = stats::global_ancova(expression, hypotheses, {.permutations = 1999});
  const auto three = stats::global_ancova(expression, hypotheses, {{}, 1999, 1, {.threads = 3}});
  CHECK(one.sets[0].size == 900);
  CHECK(one.sets[0].p == whole.sets[0].p);
  CHECK_THAT(one.sets[0].approximate_p, near(whole.sets[0].approximate_p, 1e-9));
  CHECK_THAT(one.sets[0].approximate_p, near(one.sets[0].p, 0.04));
  CHECK(three.filled == 1);
  CHECK(three.sets[0].p == one.sets[0].p);
  CHECK(three.sets[0].approximate_p == one.sets[0].approximate_p);
  CHECK(gap(three.genes[0].error, one.genes[0].error) == 0);
}

TEST_CASE("GlobalANCOVA counts ties, and has the exact tail for one gene", "[ancova]") {
  const Matrix<double> expression{{1, 2, 3, 7, 8, 10}};
  const auto test =
      stats::global_ancova(expression, Vector<double>{{0, 0, 0, 1, 1, 1}}, {{0}}).sets[0];
  CHECK_THAT(test.p, near(0.1, 0.01));  // 2 of the 20 splits; three standard errors.
  const auto many =
      stats::global_ancova(Random(1).normals(1, 40), Random(2).normals(40, 1), {{0}}).sets[0];
  CHECK_THAT(many.approximate_p / many.independent_p, near(1, 0.05));
}

TEST_CASE("GlobalANCOVA's null p-values are uniform for correlated genes", "[ancova]") {
  constexpr Index trials = 600;
  Random random(3);
  const Vector<double> nuisance = random.normals(30, 1);
  Matrix<double> expression = 0.5 * random.normals(10 * trials, 30);
  std::vector<stats::Hypothesis> hypotheses;
  for (Index trial = 0; trial < trials; ++trial) {
    expression.middleRows(10 * trial, 10).rowwise() +=
        (random.normals(30, 1) + 3 * nuisance).col(0).transpose();
    hypotheses.push_back({all_indices(10), random.normals(30, 1 + trial % 2).colwise() + nuisance});
    for (Index& gene : hypotheses.back().genes) gene += 10 * trial;
  }
  const auto tests =
      stats::global_ancova(expression, hypotheses, {.adjust = nuisance, .permutations = 499}).sets;
  const auto distance = [&](double stats::SetTest::* field) {
    std::vector<double> p;
    p.reserve(tests.size());
    for (const auto& test : tests) p.push_back(test.*field);
    std::sort(p.begin(), p.end());
    return gap(Vector<double>::Map(p.data(), trials), Vector<double>::LinSpaced(trials, 0, 1));
  };
  const double limit = 1.63 / std::sqrt(trials);  // Kolmogorov's, at 1%.
  CHECK(distance(&stats::SetTest::p) < limit);
  CHECK(distance(&stats::SetTest::approximate_p) < limit);
  CHECK(distance(&stats::SetTest::independent_p) > 3 * limit);
}

TEST_CASE("GlobalANCOVA refuses what it cannot test", "[ancova]") {
  const Matrix<double> expression = Random(1).normals(2, 4);
  const Vector<double> x{{1, 2, 4, 8}};
  CHECK_REFUSED(stats::global_ancova(expression, x, {{0}}, {.adjust = 2 * x}),
                "tested adds nothing");
  CHECK_REFUSED(stats::global_ancova(expression, x, {{0}}, {.adjust = Random(2).normals(4, 2)}),
                "4 samples leave no error");
  CHECK_REFUSED(stats::global_ancova(expression, Vector<double>{{1, missing_value<>, 2, 3}}, {{0}}),
                "no finite value for sample 2");
  CHECK_REFUSED(stats::global_ancova(expression, x, {{2}}), "a gene of a set is 2");
}

TEST_CASE("residual expression has lost the gene's own dosage effect", "[ancova]") {
  const Matrix<double> dosage{{-1, 0, 1, missing_value<>}, {1, 1, 1, 1}};
  CHECK(gap(stats::residual_expression(Matrix<double>{{3, 6, 7, 9}, {1, 2, 3, 4}}, dosage),
            Matrix<double>{{5, 6, 5, 9}, {1, 2, 3, 4}}) < 1e-12);
}
