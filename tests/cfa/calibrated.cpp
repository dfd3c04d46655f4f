#include <factome/stats/ranks.hpp>

#include "cfa/studies.hpp"
#include "cfa/textbook.hpp"
#include "support/test.hpp"

namespace {

const cfa::SimulationOptions messy{.genes = 3000,
                                   .dye_bias = 1,
                                   .array_spread = 0.3,
                                   .batch = 1.5,
                                   .batch_correlation = 0.3,
                                   .missing = 0.05};

cfa::Result fit_ratios(const Matrix<double>& ratios, const cfa::Design& design,
                       const cfa::Options& options = {}) {
  return cfa::fit(cfa::ratios(ratios), design, options);
}

}  // namespace

TEST_CASE("genes are fitted by generalised least squares on their own arrays", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 150, .missing = 0.15});
  Random random(3);
  const cfa::detail::ArrayNoise noise{(0.3 * random.normals(22, 1)).array().exp(),
                                      random.normals(22, 2)};
  const cfa::detail::Model model = cfa::detail::model_of(truth.design);
  cfa::Data data = cfa::ratios(truth.log_ratios);
  const auto fits = cfa::detail::fit_genes(data, orthonormal(model), noise, stats::Trend(), 1);

  const Matrix<double> covariance =
      cfa::detail::divide_both(Matrix<double>::Identity(22, 22) +
                                   cfa::detail::times_transpose(noise.artefacts, noise.artefacts),
                               noise.scales.cwiseInverse());
  for (Index gene = 0; gene < 150; ++gene) {
    const textbook::Gene expected = textbook::regress(truth.log_ratios.row(gene), model.columns(),
                                                      Vector<double>{{0, 1, 1, 1}} / 3, covariance);
    CHECK_THAT(fits.estimates(gene, 0), near(expected.effect, 1e-12));
    CHECK_THAT(fits.unit_variances(gene, 0), near(expected.unit_variance, 1e-12));
    CHECK_THAT(fits.squares(gene), near(expected.squares, 1e-11));
    CHECK(fits.df(gene) + static_cast<double>(truth.log_ratios.row(gene).array().isNaN().count()) ==
          18);
  }
}

TEST_CASE("q-values count the scores on the noise factors", "[cfa]") {
  using namespace cfa::detail;
  const cfa::Simulation truth = cfa::simulate({.genes = 500, .changed = 0.2});
  const Model model = orthonormal(model_of(truth.design));
  cfa::Data data = cfa::ratios(truth.log_ratios);
  const ArrayNoise plain{Vector<double>::Ones(22), Matrix<double>(22, 0)};
  const GeneFits fits = fit_genes(data, model, plain, stats::Trend(), 1);
  const Noise noise = learn_noise(data.values, model, plain, fits, studies::like_limma);
  REQUIRE(gap(transpose_times(noise.factors, noise.factors), Matrix<double>::Identity(18, 18)) <
          1e-12);
  REQUIRE(transpose_times(model.columns(), noise.factors).norm() < 1e-12);

  const Vector<double> scores = times(data.values, model.estimators().normalized());
  const Vector<double> pooled = fits.pooled_squares(fits.all()) + scores.array().square();
  const Vector<double> expected =
      textbook::q_values(scores.cwiseAbs2().cwiseQuotient(pooled),
                         divide_rows(times(data.values, noise.factors).cwiseAbs2(), pooled));
  CHECK(gap(NullScores(data, fits, noise, 1).q_values(scores), expected) < 1e-14);
}

TEST_CASE("contrasts that share a pass over the genes get the q-values that they get alone",
          "[cfa]") {
  using namespace cfa::detail;
  const cfa::Simulation truth = cfa::simulate({.genes = 5001, .replicates = 12, .missing = 0.01});
  const Index arrays = truth.log_ratios.cols();
  REQUIRE(arrays > 64);
  const Model model = orthonormal(model_of(truth.design));
  cfa::Data data = cfa::ratios(truth.log_ratios);
  const ArrayNoise plain{Vector<double>::Ones(arrays), Matrix<double>(arrays, 0)};
  const GeneFits fits = fit_genes(data, model, plain, stats::Trend(), 1);
  const Noise noise = learn_noise(data.values, model, plain, fits, {});
  const Matrix<double> scores = data.values.leftCols(4);
  const Matrix<double> together = NullScores(data, fits, noise, 3).q_values(scores);
  for (Index k = 0; k < scores.cols(); ++k)
    CHECK(together.col(k) == NullScores(data, fits, noise, 1).q_values(scores.col(k)));
}

TEST_CASE("a score on a noise factor has variance 1 whatever is missing", "[cfa]") {
  using namespace cfa::detail;
  // Gene k has noise in array k alone, so the squares of these genes' scores add up to the
  // variance.
  const Model model = orthonormal(model_of(cfa::simulate({.genes = 1, .replicates = 1}).design));
  const Matrix<double> identity = Matrix<double>::Identity(10, 10);
  const Matrix<double> residual_maker = outside(model.columns(), identity);
  const Matrix<double> factors = orthonormalise(times(residual_maker, Random(1).normals(10, 6)));
  cfa::Data data{identity, {}, {}, {}};
  for (Index gene = 0; gene < 10; ++gene) data.gaps.push_back({gene, {1, 2, 8}});
  fill_gaps(data, residual_maker, model.estimators(), Vector<double>::Ones(10), 6, 1);
  Matrix<double> scores = times(data.values, factors);
  restore_scores(data.gaps, residual_maker, factors.transpose(), {0, 10}, scores);
  CHECK(gap(scores.colwise().norm(), Matrix<double>::Ones(1, 6)) < 1e-9);
}

TEST_CASE("the false discovery rate holds, at the power of limma or more", "[cfa]") {
  const studies::Case item = GENERATE(from_range(studies::simulated_cases()));
  INFO(item.name);
  const Index runs = item.options.replicates < 3 ? 60 : 8;  // Small experiments vary far more.
  double false_share = 0;
  double power = 0;
  double limmas_power = 0;
  for (Index run = 0; run < runs; ++run) {
    const studies::Experiment experiment = studies::simulated(item.options, run);
    const cfa::Data data = experiment.data();
    const studies::Score score =
        studies::score(cfa::fit(data, experiment.design).selected[0], experiment.truth);
    false_share += score.false_share / static_cast<double>(runs);
    power += score.power;
    limmas_power += studies::score(studies::selected_by(studies::limma_q(data, experiment.design)),
                                   experiment.truth)
                        .power;
  }
  // The standard errors are about 0.005 in the share, and 0.015 in the ratio of powers.
  CHECK(false_share < 0.065);
  const bool hidden_batch = item.options.batch > 0 && item.options.batch_correlation == 0;
  CHECK(power / limmas_power > (hidden_batch ? 1.3 : 0.93));
}

TEST_CASE("without signal hardly any run selects a gene, however few the genes", "[cfa]") {
  const Index genes = GENERATE(15, 100, 2000);
  const Index replicates = GENERATE(2, 12);
  int selecting = 0;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const cfa::Simulation truth = cfa::simulate({.genes = genes,
                                                 .lines = 1,
                                                 .replicates = replicates,
                                                 .self_self = 0,
                                                 .changed = 0,
                                                 .seed = seed});
    selecting += fit_ratios(truth.log_ratios, truth.design).selected[0].empty() ? 0 : 1;
  }
  INFO(genes << " genes, " << replicates << " replicates");
  CHECK(selecting <= 7);  // At a rate of 0.05, more has a chance of 1%.
}

TEST_CASE("the scales of the arrays and a hidden batch are recovered", "[cfa]") {
  const cfa::Simulation truth =
      cfa::simulate({.genes = 8000, .batch = 1.5, .batch_correlation = 0.5});
  const cfa::Tests batch = fit_ratios(truth.log_ratios, truth.design).tests;
  REQUIRE(batch.artefacts.patterns.cols() == 1);
  CHECK(std::abs(stats::pearson(batch.artefacts.patterns.col(0), truth.batch)) > 0.995);
  CHECK_THAT(batch.artefacts.reaches(0), near(0.5 / std::sqrt(0.75), 0.03));
  CHECK_FALSE(batch.confounded);

  // An array that lacks half its spots is no more precise for that.
  Matrix<double> ratios = cfa::simulate({.genes = 8000, .changed = 0, .graded = 0}).log_ratios;
  ratios.col(0) *= 2;
  ratios.col(1).head(4000).setConstant(missing_value<>);
  const Vector<double> scales = fit_ratios(ratios, truth.design).tests.array_scales;
  CHECK_THAT(scales(0) / scales.tail(20).mean(), near(2, 0.1));
  CHECK_THAT(scales(1) / scales.tail(20).mean(), near(1, 0.05));
}

TEST_CASE("a batch that mostly follows the design is reported and not selected", "[cfa]") {
  const cfa::Simulation truth =
      cfa::simulate({.genes = 5000, .batch = 1, .batch_correlation = 0.8});
  const cfa::Result result = fit_ratios(truth.log_ratios, truth.design);
  CHECK(result.tests.confounded);
  CHECK_THAT(result.diagnostics.warnings.at(0), has("cannot be told apart"));
  const studies::Score score = studies::score(result.selected[0], truth.effects);
  CHECK(score.false_share * static_cast<double>(result.selected[0].size()) < 5);
}

TEST_CASE("q does not depend on order, signs, units or threads", "[cfa]") {
  cfa::SimulationOptions options = messy;
  options.genes = 9000;
  options.replicates = GENERATE(1, 3);
  const cfa::Simulation truth = cfa::simulate(options);
  const cfa::Tests tests = fit_ratios(truth.log_ratios, truth.design).tests;
  const auto known = [](const Matrix<double>& values) -> Matrix<double> {
    return values.array().isNaN().select(-1, values);
  };
  REQUIRE((tests.q.array() < 0.05).count() > 50);

  const Indices genes = Random(1).permutation(options.genes);
  const Indices arrays = Random(2).permutation(truth.log_ratios.cols());
  const cfa::Design reordered{pick_rows(truth.design.effects, arrays), truth.design.contrasts};
  CHECK(known(fit_ratios(pick(truth.log_ratios, genes, arrays), reordered).tests.q) ==
        known(pick_rows(tests.q, genes)));
  CHECK(known(fit_ratios(-3 * truth.log_ratios, truth.design).tests.q) == known(tests.q));

  const cfa::Tests parallel =
      fit_ratios(truth.log_ratios, truth.design, {.execution = {.threads = 3}}).tests;
  CHECK(known(parallel.t) == known(tests.t));
  CHECK(known(parallel.q) == known(tests.q));
  CHECK(fit_ratios(truth.log_ratios, truth.design,
                   {.rule = cfa::Rule::paper, .execution = {.threads = 3}})
            .noise_curve ==
        fit_ratios(truth.log_ratios, truth.design, {.rule = cfa::Rule::paper}).noise_curve);
}

TEST_CASE("the sign of a noise factor has no bearing on q", "[cfa]") {
  using namespace cfa::detail;
  const cfa::Simulation truth =
      cfa::simulate({.genes = 1000, .replicates = GENERATE(1, 3), .self_self = 2});
  const Model model = orthonormal(model_of(truth.design));
  cfa::Data data = cfa::ratios(truth.log_ratios);
  const Index arrays = data.values.cols();
  const ArrayNoise plain{Vector<double>::Ones(arrays), Matrix<double>(arrays, 0)};
  const GeneFits fits = fit_genes(data, model, plain, stats::Trend(), 1);
  Noise noise = learn_noise(data.values, model, plain, fits, studies::like_limma);
  const Matrix<double> q = test_genes(data, fits, noise, 1).q;
  noise.factors.col(1) *= -1;
  CHECK(test_genes(data, fits, noise, 1).q == q);
}

TEST_CASE("the progress callback can cancel a fit", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate(messy);
  const auto stopping_at = [&](Index last) {
    const Execution execution{.progress = [last](Index done, Index) { return done < last; }};
    return fit_ratios(truth.log_ratios, truth.design, {.execution = execution}).diagnostics.stop;
  };
  CHECK(stopping_at(1) == Stop::cancelled);
  CHECK(stopping_at(3) == Stop::cancelled);
  CHECK(stopping_at(100) == Stop::converged);
}
