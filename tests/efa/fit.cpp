#include "efa/textbook.hpp"

TEST_CASE("planted factors are recovered, at a point where the minimum's identities hold",
          "[efa]") {
  const Index factors = GENERATE(1, 2, 3, 4);
  const auto truth =
      efa::simulate({.features = 80, .samples = 120, .factors = factors, .missing = 0.05});
  const auto fit = efa::fit(truth.calls, {.factors = factors, .starts = 1});
  CAPTURE(factors);
  REQUIRE(fit.diagnostics.stop == Stop::converged);
  const Matrix<double> turned = fit.scores * textbook::procrustes(fit.scores, truth.scores);
  for (Index factor = 0; factor < factors; ++factor) {
    // Posterior deviations near 0.3 allow about 0.95.
    CHECK(stats::pearson(turned.col(factor), truth.scores.col(factor)) > 0.88);
  }

  const Matrix<double> loadings = all_loadings(fit.model);
  Matrix<double> squares = fit.scores.transpose() * fit.scores;
  for (Index sample = 0; sample < 120; ++sample) squares += fit.covariance(sample);
  const double error = factors <= 2 ? 0.02 : 0.5;  // In sums near 200; 5 adaptive points err more.
  CHECK(gap(squares, 120 * Matrix<double>::Identity(factors, factors) +
                         loadings.transpose() * loadings / 4) < error);
  CHECK(gap(fit.scores.colwise().sum().transpose(),
            loadings.transpose() * fit.model.coefficients.col(0) / 100) < error);
}

TEST_CASE("all routes reach the same minimum when their quadrature is accurate", "[efa]") {
  const Index factors = GENERATE(1, 2);
  const auto states = GENERATE(efa::States{0, 1}, efa::States{-2, 3});
  const auto calls = efa::simulate({.features = 10,
                                    .samples = 80,
                                    .factors = factors,
                                    .states = states,
                                    .noise = 0.3,
                                    .missing = 0.1})
                         .calls;
  const auto lattice = efa::fit(calls, {.factors = factors, .tolerance = 1e-9});
  for (const auto& integration : {gauss_hermite(25), gauss_hermite(100, efa::Nodes::fixed)}) {
    const auto em = efa::fit(
        calls, {.factors = factors, .starts = 1, .integration = integration, .tolerance = 1e-9});
    CHECK(em.diagnostics.stop == Stop::converged);
    CHECK_THAT(em.objective, near(lattice.objective, 1e-4));
    CHECK(gap(em.scores, lattice.scores) < 1e-3);
    CHECK(gap(em.model.coefficients, lattice.model.coefficients) < 1e-3);
  }
}

TEST_CASE("the fixed grid reaches the minimum of the paper's plain EM in fewer passes", "[efa]") {
  const auto truth =
      efa::simulate({.features = 10, .samples = 100, .factors = 1, .noise = 0.3, .missing = 0.1});
  const auto fit = efa::fit(truth.calls, {.factors = 1,
                                          .starts = 1,
                                          .integration = gauss_hermite(0, efa::Nodes::fixed),
                                          .tolerance = 1e-10});
  const Rule rule = gauss_hermite_rule(10);
  auto model = truth.model;
  Index passes = 0;
  for (Matrix<double> before; gap(before, model.coefficients) > 1e-7; ++passes) {
    before = model.coefficients;
    textbook::m_step(model, truth.calls, rule, textbook::e_step(model, truth.calls, rule));
  }
  CHECK(gap(fit.model.coefficients, model.coefficients) < 1e-4);
  CHECK(2 * fit.diagnostics.iterations < passes);
}

TEST_CASE("loss reduction, KL and the profiles follow their definitions", "[efa]") {
  const auto truth = efa::simulate({.features = 12, .samples = 70, .noise = 0.4, .missing = 0.1});
  const Vector<double> weights = Vector<double>::LinSpaced(12, 0.5, 2);
  const auto fit = efa::fit(truth.calls, {.weights = weights});

  double null_loss = 0;
  double fitted_loss = 0;
  Matrix<double> by_sample = Matrix<double>::Zero(70, 3);  // Loss, gain, normal.
  for (Index feature = 0; feature < 12; ++feature) {
    Vector<double> total = Vector<double>::Zero(3);
    for (Index sample = 0; sample < 70; ++sample) {
      const Vector<double> cell = weights(feature) * textbook::cell(truth.calls, feature, sample);
      total += cell;
      by_sample.row(sample) += cell;
      fitted_loss -=
          cell.dot(textbook::log_probabilities(fit.model, feature, fit.scores.row(sample)));
    }
    null_loss -= (total.array() * (total / total.sum()).array().log()).sum();
  }
  CHECK_THAT(fit.loss_reduction, near((null_loss - fit.loss) / 70, 1e-10));
  CHECK_THAT(fit.kl, near((null_loss - fitted_loss) / by_sample.sum(), 1e-10));
  CHECK_THAT(fit.objective, near(fit.loss + textbook::penalty(fit.model), 1e-9));
  const Eigen::ArrayXXd shares = by_sample.array().colwise() / by_sample.array().rowwise().sum();
  CHECK(gap(fit.aberration, 1 - shares.col(2)) < 1e-11);
  CHECK(gap(fit.contrast, shares.col(1) - shares.col(0)) < 1e-11);
  CHECK_THAT(fit.contrast_correlations(1),
             near(stats::spearman(fit.scores.col(1), fit.contrast), 1e-12));
}

TEST_CASE("rotation changes the reading and not the fit", "[efa]") {
  const Index factors = GENERATE(2, 3);
  const auto calls = efa::simulate({.features = 40, .samples = 80, .factors = factors}).calls;
  const auto fit = [&](efa::Rotation rule) {
    return efa::fit(calls, {.factors = factors, .starts = 1, .rotation = rule});
  };
  const auto plain = fit(efa::Rotation::none);
  const auto usual = fit(efa::Rotation::aberration);
  const auto varimax = fit(efa::Rotation::varimax);

  for (const auto* turned : {&usual, &varimax}) {
    const Matrix<double> turn = textbook::procrustes(plain.scores, turned->scores);
    CHECK(gap(all_loadings(plain.model) * turn, all_loadings(turned->model)) < 1e-10);
    CHECK(gap(turn.transpose() * plain.covariance(5) * turn, turned->covariance(5)) < 1e-10);
    const auto rescored = efa::score(turned->model, calls);
    CHECK_THAT(rescored.loss, near(plain.loss, factors == 2 ? 1e-4 : 0.03));
    CHECK(gap(rescored.scores, turned->scores) < (factors == 2 ? 1e-4 : 0.005));
  }
  CHECK(stats::varimax(all_loadings(varimax.model)).isIdentity(1e-8));
  CHECK(stats::varimax(all_loadings(usual.model).rightCols(factors - 1)).isIdentity(1e-8));

  // Only factor 1 predicts the aberrations.
  const Matrix<double> centred = usual.scores.rowwise() - usual.scores.colwise().mean();
  const Matrix<double> gram = centred.transpose() * centred;
  const Vector<double> slopes = gram.llt().solve(centred.transpose() * usual.aberration);
  CHECK(gap(slopes.normalized(), Vector<double>::Unit(factors, 0)) < 1e-3);
  CHECK((centred.transpose() * usual.contrast).tail(factors - 1).minCoeff() > 0);
}

TEST_CASE("a fit has the same bits on any thread count, and float agrees with double", "[efa]") {
  const auto calls = efa::simulate({.noise = 0.3}).calls;
  const auto serial = efa::fit(calls);
  const auto parallel = efa::fit(calls, {.execution = {.threads = GENERATE(2, 7)}});
  CHECK(parallel.model.coefficients == serial.model.coefficients);
  CHECK(parallel.scores == serial.scores);
  CHECK(parallel.start_objectives == serial.start_objectives);
  CHECK(efa::fit(calls, {.seed = 2}).start_objectives != serial.start_objectives);

  const auto narrow = efa::simulate<float>({.noise = 0.3}).calls;
  const efa::Result<float> single = efa::fit(narrow);
  CHECK(gap(single.scores, serial.scores) < 1e-5);
  CHECK(gap(efa::score(single.model, narrow).scores, serial.scores) < 1e-4);
}

TEST_CASE("identical features are merged exactly, and collapsed on request", "[efa]") {
  const Matrix<double> codes =
      efa::simulate({.features = 12, .samples = 60, .missing = 0.05}).codes;
  const Indices rows{0, 0, 0, 1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const auto repeated = efa::hard_calls(pick_rows(codes, rows));
  efa::Options options{.tolerance = 1e-10};

  const auto merged = efa::fit(repeated, options);
  CHECK(merged.distinct_features == 12);
  options.weights = Vector<double>::LinSpaced(15, 1, 1 + 1e-12);  // Unequal, so nothing merges.
  const auto apart = efa::fit(repeated, options);
  CHECK(apart.distinct_features == 15);
  CHECK_THAT(merged.objective, near(apart.objective, 1e-4));
  CHECK_THAT(merged.kl, near(apart.kl, 1e-5));
  CHECK(gap(merged.model.coefficients, apart.model.coefficients) < 1e-3);

  const auto scattered = efa::hard_calls(pick_rows(codes, {3, 0, 0, 1, 0, 0, 3, 3, 2, 1, 0}));
  const auto kinds = efa::detail::merge_identical(scattered, Vector<double>::Ones(11), false, 1);
  CHECK(kinds.kind == Indices{0, 1, 1, 2, 1, 1, 0, 0, 3, 2, 1});

  const auto collapsed = efa::fit(repeated, {.collapse = true});
  const auto once = efa::fit(efa::hard_calls(codes));
  CHECK(collapsed.scores == once.scores);
  CHECK(collapsed.model.loadings(efa::gain) == pick_rows(once.model.loadings(efa::gain), rows));
  CHECK(gap(efa::score(collapsed.model, repeated).scores, once.scores) < 1e-4);
}

TEST_CASE("the number of factors is found by held-out loss and by AIC", "[efa]") {
  const auto choice = GENERATE(efa::Choice::held_out, efa::Choice::aic);
  const Index planted = GENERATE(0, 1, 2);
  const auto calls = efa::simulate({.features = 30,
                                    .samples = 80,
                                    .factors = std::max(planted, Index{1}),
                                    .null_features = planted == 0 ? 30 : 0})
                         .calls;
  const auto fit =
      efa::fit(calls, {.factors = 3, .choice = choice, .starts = 1, .execution = {.threads = 2}});
  REQUIRE(fit.criterion.size() == 4);
  CHECK(std::min_element(fit.criterion.begin(), fit.criterion.end()) - fit.criterion.begin() ==
        planted);
  CHECK(fit.model.factors() == std::max(planted, Index{1}));
  CHECK(fit.diagnostics.warnings.size() == (planted == 0 ? 1 : 0));
  if (choice == efa::Choice::aic && planted == 2)
    CHECK_THAT(fit.criterion[2], near(2 * fit.loss + 2 * (30 * 2 * 3 - 1), 1e-9));
}

TEST_CASE("screening the starts on a part of many samples finds the best minimum", "[efa]") {
  const std::uint64_t seed = GENERATE(1, 2);
  const Index null_features = GENERATE(0, 14);
  const auto calls =
      efa::simulate({.features = 20, .samples = 2000, .null_features = null_features, .seed = seed})
          .calls;
  const auto screened = efa::fit(calls, {.starts = 3});
  const auto thorough = efa::fit(calls, {.starts = 3, .screen = false});
  CHECK(screened.diagnostics.stop == Stop::converged);
  CHECK(screened.objective < thorough.objective + 1e-3);
  CHECK(gap(screened.scores, thorough.scores) < 1e-2);
}
