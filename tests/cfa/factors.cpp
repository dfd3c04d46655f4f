#include <factome/cfa/ranked_scores.hpp>
#include <factome/io/targets.hpp>
#include <factome/stats/ranks.hpp>

#include "cfa/reference.hpp"
#include "cfa/studies.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

namespace {

const cfa::Options papers_rule{.rule = cfa::Rule::paper};

double correlation(const Vector<double>& a, const Vector<double>& b) {
  return stats::pearson(a, b);
}

cfa::Design with_contrasts(const cfa::Simulation& truth, const Names& contrasts) {
  return cfa::hybridisation_design(truth.cy5, truth.cy3, {.contrasts = contrasts});
}

}  // namespace

TEST_CASE("a small experiment with gaps agrees with R and limma", "[cfa]") {
  const io::SampleTable targets = io::read_targets(fixture("cfa/targets.tsv"));
  const auto [data, hybridisation] =
      cfa::two_colour(io::read_matrix(fixture("cfa/red.tsv")).values,
                      io::read_matrix(fixture("cfa/green.tsv")).values);
  const cfa::Design design = cfa::hybridisation_design(targets.labels("Cy5"), targets.labels("Cy3"),
                                                       {.contrasts = {"A - R"}});
  const Reference arrays(fixture("cfa/arrays.tsv"));
  const Reference genes(fixture("cfa/genes.tsv"));
  constexpr double printed = 1e-9;  // The files have 12 digits.
  CHECK(gap(hybridisation.red.loadings, arrays["red_loading"]) < printed);
  CHECK(gap(hybridisation.correlations, arrays["correlation"]) < printed);

  const cfa::Result paper = cfa::fit(data, design, papers_rule);
  for (Index k = 0; const cfa::Factor& factor : paper.factors.all) {
    CHECK_THAT(factor.singular_value, near(arrays["singular_value"](k), printed));
    CHECK_THAT(factor.p / arrays["p"](k++), near(1, printed));
  }
  REQUIRE(paper.factors.confirmed == Indices{0, 1});
  CHECK(gap(paper.factors.loadings.col(0), arrays["loading1"]) < printed);
  CHECK(gap(paper.factors.scores.col(0), genes["score1"]) < printed);
  CHECK(gap(paper.noise_curve, genes["curve"]) < printed);

  const cfa::Tests tests = cfa::fit(data, design, studies::like_limma).tests;
  CHECK(gap(tests.effects, genes["effect"]) < printed);
  CHECK(gap(tests.t, genes["t"]) < printed);
  CHECK(gap(studies::limma_q(data, design), genes["q"]) < printed);
}

TEST_CASE("the paper's rule takes scores that lie 1 beyond the curve", "[cfa]") {
  const Vector<double> curve{{-2.6, -1.2, -0.5, 0, 0.5, 1.0, 3.5}};
  // By rank the differences are -0.4, -1.3, 0, 0, 0.5, 1 and 0.5.
  const cfa::Selection selection =
      cfa::detail::select_extremes(Vector<double>{{4, -2.5, 0, 2, -3, 1, -0.5}}, curve);
  CHECK(selection.low == -2.5);
  CHECK(selection.high == 2);
  CHECK(selection.genes == Indices{0, 1, 3, 4});
  CHECK(selection.uncalibrated_fdr == 2.0 / 4);
}

TEST_CASE("two factors mirror the paper's experiment, and are tested", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 6000, .variance_df = 0});
  const cfa::Intensities scan = cfa::simulate_intensities(truth.log_ratios);
  const auto [data, hybridisation] = cfa::two_colour(scan.red, scan.green);
  CHECK(hybridisation.poor_arrays.empty());
  // Spots have variance 0.09 in both dyes, and half the ratio adds about 0.011 with opposite signs.
  CHECK_THAT(hybridisation.correlation, near(0.079 / 0.101, 0.02));

  const cfa::Result result = cfa::fit(data, with_contrasts(truth, {}));
  REQUIRE(result.factors.confirmed == Indices{0, 1});
  CHECK(result.factors.noise.size() == 19);
  CHECK(result.factors.loadings.bottomLeftCorner(4, 2).cwiseAbs().maxCoeff() < 0.1);  // Self-self.
  REQUIRE(result.selected.size() == 2);
  CHECK(studies::score(result.selected[0], truth.effects).power > 0.75);
  CHECK(studies::score(result.selected[1], truth.gradients).power > 0.7);
  CHECK(std::abs(result.contrasts.col(0).normalized().sum()) > 0.99 * std::sqrt(3));

  const cfa::Result paper = cfa::fit(data, truth.design, papers_rule);
  CHECK(studies::score(paper.selected[0], truth.effects).power > 0.4);
  CHECK_THAT(paper.diagnostics.warnings.at(0), has("uncalibrated"));
}

TEST_CASE("an array that disagrees with the others is called poor", "[cfa]") {
  cfa::Intensities scan = cfa::simulate_intensities(cfa::simulate({.genes = 1000}).log_ratios);
  scan.green.col(7).array() *= Random(1).normals(1000, 1).array().exp();
  CHECK(cfa::two_colour(scan.red, scan.green).hybridisation.poor_arrays == Indices{7});
}

TEST_CASE("rotation parts two factors of equal strength", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 6000, .graded = 0, .variance_df = 0});
  const Matrix<double> changes = 0.2 * Random(2).normals(6000, 2);
  const Matrix<double> ratios =
      cfa::simulate({.genes = 6000, .changed = 0, .graded = 0, .variance_df = 0}).log_ratios +
      cfa::detail::times_transpose(changes, truth.design.effects.leftCols(2));
  const cfa::Data data = cfa::ratios(ratios);
  const cfa::Options options{.rule = cfa::Rule::paper, .rotate = true};

  const cfa::Rotation rotation =
      cfa::fit(data, with_contrasts(truth, {"C30", "C200"}), options).rotation;
  REQUIRE(rotation.scores.cols() == 2);
  for (const Index k : {0, 1}) {
    CHECK(rotation.congruence(k) > 0.99);
    // Six arrays, each with as much signal as noise.
    CHECK_THAT(correlation(rotation.scores.col(k), changes.col(k)), near(std::sqrt(6.0 / 7), 0.01));
    CHECK_THAT(rotation.loadings(2, k),
               near(correlation(rotation.scores.col(k), ratios.col(2)), 1e-12));
    CHECK_THAT(rotation.scores.col(k).squaredNorm(), near(5999, 1e-8));
  }
  const cfa::Result three = cfa::fit(data, with_contrasts(truth, {"C30", "C200", "CP70"}), options);
  CHECK(three.rotation.scores.size() == 0);
  CHECK_THAT(three.diagnostics.warnings.at(0), has("not rotated"));
}

TEST_CASE("variable genes make noise factors overlap far beyond expectation", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 6000});
  const cfa::Result result =
      cfa::fit(cfa::ratios(truth.log_ratios), with_contrasts(truth, {"CP70", "C200"}));
  REQUIRE(result.overlaps.size() == 1);
  const cfa::Overlap& overlap = result.overlaps[0];
  const Mask selected = result.tests.q.array() <= 0.05;
  CHECK(overlap.shared == (selected.col(0) && selected.col(1)).count());
  CHECK(overlap.expected ==
        static_cast<double>(selected.col(0).count() * selected.col(1).count()) / 6000);
  CHECK(overlap.noise_least > 5 * overlap.expected);

  const Vector<double> scores = result.factors.scores.col(2);
  for (const Index count : {1, 100, 6000}) {
    Indices top = descending_order(scores.cwiseAbs());
    top.resize(count);
    CHECK(cfa::detail::most_extreme(scores, count) == pick(top, ascending_order(top)));
  }
}

TEST_CASE("kept scores are ranked and averaged without the genes that lack them", "[cfa]") {
  constexpr double missing = missing_value<>;
  cfa::Factors factors;
  factors.noise = {1, 2, 3};
  factors.scores = Matrix<double>{{9, 1, -3}, {missing, missing, missing}, {-9, -1, 5}};
  CHECK(cfa::genes_by_score(factors.scores.col(0)) == Indices{2, 0});
  CHECK(cfa::kept_noise_curve(factors) == std::vector<double>{-2, 3});
}
