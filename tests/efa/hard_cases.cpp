#include <factome/io.hpp>

#include "efa/textbook.hpp"
#include "support/files.hpp"

TEST_CASE("scores stay finite with 5,000 features, a gene never lost and an empty sample",
          "[efa][study]") {
  const Index factors = GENERATE(1, 2, 3);
  auto truth = efa::simulate({.features = 5000, .samples = 100, .factors = factors});
  truth.codes.row(0) = truth.codes.row(0).cwiseMax(0);
  truth.codes.row(1).setConstant(missing_value<>);
  truth.codes.col(99).setConstant(missing_value<>);
  const auto fit = efa::fit(efa::hard_calls(truth.codes), {.factors = factors, .starts = 1});

  CHECK(fit.diagnostics.stop == Stop::converged);
  CHECK(fit.scores.allFinite());
  CHECK(fit.model.coefficients.allFinite());
  CHECK(fit.scores.row(99).isZero(0));
  CHECK(fit.covariance(99).isIdentity(1e-12));
  CHECK(fit.model.loadings(efa::gain).row(1).isZero(1e-3));
  CHECK(efa::probabilities(fit.model, fit.scores, efa::loss).row(0).mean() < 0.01);
  // So many features fix the scores almost exactly, up to an affine map.
  Matrix<double> found(99, factors + 1);
  found << Vector<double>::Ones(99), fit.scores.topRows(99);
  const Vector<double> planted = truth.scores.col(0).head(99);
  const Matrix<double> gram = found.transpose() * found;
  CHECK(stats::pearson(found * gram.llt().solve(found.transpose() * planted), planted) > 0.99);
  CHECK(fit.diagnostics.warnings == std::vector<std::string>{"samples without data score 0"});
}

TEST_CASE("posteriors too narrow for a lattice are still integrated accurately", "[efa]") {
  const Index factors = GENERATE(1, 2);
  auto truth = efa::simulate({.features = 60, .samples = 20, .factors = factors, .noise = 0.3});
  truth.model.weights *= 1e4;
  // So much information makes a posterior normal, and then a few adaptive points are exact.
  const auto expected = efa::score(truth.model, truth.calls, gauss_hermite(7));
  const auto scored = efa::score(truth.model, truth.calls);
  CHECK_THAT(scored.loss, near(expected.loss, 1e-4));
  CHECK(gap(scored.scores, expected.scores) < 1e-6);
}

TEST_CASE("starts that disagree bring more starts", "[efa]") {
  // Three unrelated blocks of features compete for one factor.
  Matrix<double> codes(30, 60);
  for (Index block = 0; block < 3; ++block) {
    codes.middleRows(10 * block, 10) =
        efa::simulate({.features = 1, .samples = 60, .seed = static_cast<std::uint64_t>(block)})
            .codes.replicate(10, 1);
  }
  const auto fit = efa::fit(efa::hard_calls(codes), {.factors = 1});
  CHECK(fit.start_objectives.size() > 5);
  CHECK_THAT(fit.objective,
             near(efa::fit(efa::hard_calls(codes), {.factors = 1, .starts = 100}).objective, 1e-3));
  CHECK(efa::fit(efa::simulate().calls).start_objectives.size() == 5);
}

TEST_CASE("data without variation give finite, null results", "[efa]") {
  const Index factors = GENERATE(1, 2, 3);
  const Matrix<double> codes = Matrix<double>::Constant(GENERATE(1, 9), 6, GENERATE(0, 1));
  const auto fit = efa::fit(efa::hard_calls(codes), {.factors = factors});
  CHECK(fit.diagnostics.stop == Stop::converged);
  CHECK(fit.scores.isZero(1e-2));
  CHECK(fit.kl <= 0);
  CHECK(fit.model.coefficients.allFinite());
}

TEST_CASE("without a penalty, separable calls end with a warning and finite numbers", "[efa]") {
  const auto integration =
      GENERATE(efa::Integration{}, gauss_hermite(0), gauss_hermite(0, efa::Nodes::fixed));
  Matrix<double> codes = Matrix<double>::Zero(8, 20);
  for (Index row = 0; row < 8; ++row) codes.row(row).tail(3 + 2 * row).setOnes();
  const auto fit =
      efa::fit(efa::hard_calls(codes, {}),
               {.factors = 1, .integration = integration, .penalty = {infinity, infinity}});
  CHECK(fit.scores.allFinite());
  CHECK(std::isfinite(fit.kl));
  CHECK(fit.aberration_correlations(0) > 0.95);
  REQUIRE_FALSE(fit.diagnostics.warnings.empty());
  CHECK_THAT(fit.diagnostics.warnings.back(), has("stronger penalty"));
}

TEST_CASE("a fit that is cut short says so", "[efa]") {
  const auto calls = efa::simulate().calls;
  const auto brief = efa::fit(calls, {.max_iterations = 3});
  CHECK(brief.diagnostics.stop == Stop::iteration_limit);
  CHECK_THAT(brief.diagnostics.warnings.at(0), has("without converging"));

  int reports = 0;
  const auto choice = GENERATE(efa::Choice::none, efa::Choice::held_out, efa::Choice::aic);
  const auto cancelled = efa::fit(
      calls,
      {.choice = choice, .execution = {.progress = [&](Index, Index) { return ++reports < 30; }}});
  CHECK(cancelled.diagnostics.stop == Stop::cancelled);
  CHECK(cancelled.scores.size() == 0);
  CHECK(reports == 30);
}

TEST_CASE("impossible options are refused by name", "[efa]") {
  const auto calls = efa::simulate({.features = 3, .samples = 12}).calls;
  const auto fit = [&](const efa::Options& options) {
    return refusal([&] { return efa::fit(calls, options); });
  };
  CHECK_THAT(fit({.factors = 0}), has("efa::fit: factors is 0, but must be at least 1"));
  CHECK_THAT(fit({.factors = 12, .integration = {.points = 2}}),
             has("needs at least 13 samples with data, but there are 12"));
  CHECK_THAT(fit({.factors = 9, .choice = efa::Choice::held_out, .integration = gauss_hermite(2)}),
             has("needs at least 13 samples"));
  CHECK_THAT(fit({.factors = 10}), has("use fewer factors or fewer points"));
  CHECK_THAT(fit({.starts = 0}), has("starts is 0"));
  CHECK_THAT(fit({.integration = {.points = 7}}), has("choose the method gauss-hermite"));
  CHECK_THAT(fit({.integration = gauss_hermite(1)}), has("points is 1"));
  CHECK_THAT(fit({.penalty = {.loading_sd = 0}}), has("loading_sd is 0, but must be above 0"));
  CHECK_THAT(fit({.weights = Vector<double>::Ones(2)}),
             has("weights has 2 entries for 3 features"));
  CHECK_THAT(fit({.weights = Vector<double>{{1, -1, 1}}}),
             has("the weight of feature 2 (counting from 1) is -1"));
  CHECK_THAT(fit({.weights = Vector<double>::Zero(3)}), has("the mean weight is 0,"));
  CHECK_THAT(fit({.tolerance = -1}), has("tolerance is -1"));
  CHECK_REFUSED(efa::simulate({.missing = 2}), "efa::simulate: missing is 2");
}

TEST_CASE("on the paper's chromosome 16 the lattice is within 1e-4 of a very fine grid",
          "[efa][published]") {
  const auto read = [](const std::string& name) {
    return io::read_matrix(published("data/calls-pollack-chr16/" + name)).values;
  };
  const auto calls = efa::soft_calls(read("loss.tsv"), read("normal.tsv"), read("gain.tsv"));
  const Index factors = GENERATE(1, 2);
  const auto fit = efa::fit(calls, {.factors = factors});
  const auto expected =
      textbook::e_step(fit.model, calls, product_rule(lattice_rule(321, 10), factors));
  CHECK(fit.distinct_features <= 42);
  CHECK_THAT(fit.loss, near(expected.loss, 1e-4));
  CHECK(gap(fit.scores, expected.scores) < 1e-4);
}
