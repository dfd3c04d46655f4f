#include "efa/textbook.hpp"

namespace {

Vector<double> weights_with_zeros(Index features) {
  Vector<double> weights(features);
  for (Index feature = 0; feature < features; ++feature)
    weights(feature) = static_cast<double>(feature % 3);
  return weights;
}

}  // namespace

TEST_CASE("groups have the loss of their features under shared coefficients", "[efa]") {
  auto truth = efa::simulate({.features = 600, .samples = 12, .factors = 1});
  truth.codes.col(5).setConstant(missing_value<>);
  const auto calls = efa::hard_calls(truth.codes);
  const efa::detail::Data data(calls, weights_with_zeros(600) / 50, Vector<double>::Ones(600));
  const auto groups = group_features(data, {}).value_or(efa::detail::Groups{});
  const Index count = groups.calls.features();
  REQUIRE(count > 50);
  CHECK(groups.copies.sum() == 600);

  const efa::Model<double> shared{calls.states, Random(1).normals(2 * count, 2), groups.weights};
  const efa::Model<double> whole{calls.states,
                                 efa::detail::expand(groups.of_feature, count, shared.coefficients),
                                 data.weights};
  const Rule rule = product_rule(lattice_rule(41, 5), 1);
  CHECK_THAT(textbook::e_step(shared, groups.calls, rule).loss,
             near(textbook::e_step(whole, calls, rule).loss, 1e-10));
}

TEST_CASE("features that differ in one cell are told apart, on any threads", "[efa]") {
  // Kind k is normal but for a loss, a gain or a gap in sample k / 3. Every kind occurs twice.
  constexpr Index kinds = 600;
  Matrix<double> codes = Matrix<double>::Zero(kinds, kinds / 3);
  for (Index kind = 0; kind < kinds; ++kind)
    codes(kind, kind / 3) = std::array{-1.0, 1.0, missing_value<>}[kind % 3];
  const Matrix<double> twice = codes.replicate(2, 1);
  const Execution execution{GENERATE(1, 3)};
  auto calls = efa::hard_calls(twice, efa::states_of(twice, execution), execution);
  CHECK(calls.aberrant.sum() == 800);
  CHECK((!calls.observed.array()).count() == 400);
  calls.aberrant(kinds, 7) = -0.0;

  const auto merged = efa::detail::merge_identical(calls, Vector<double>::Ones(2 * kinds), false,
                                                   execution.threads);
  CHECK(merged.distinct == all_indices(kinds));
  CHECK(Indices(merged.kind.begin() + kinds, merged.kind.end()) == all_indices(kinds));
}

TEST_CASE("features join the group of their own kind", "[efa]") {
  const Matrix<double> kinds = efa::simulate({.features = 3, .samples = 40}).codes;
  const auto calls = efa::hard_calls(Matrix<double>(kinds.replicate(200, 1)));
  const efa::detail::Data data(calls, Vector<double>::Ones(600), Vector<double>::Ones(600));
  const auto groups = group_features(data, {}).value_or(efa::detail::Groups{});
  REQUIRE(groups.calls.features() == 3);
  for (Index feature = 0; feature < 600; ++feature)
    REQUIRE(groups.of_feature[feature] == feature % 3);
  CHECK(gap(groups.calls.aberrant, efa::hard_calls(kinds).aberrant) < 1e-12);
}

TEST_CASE("screening the starts on groups of many features finds the best minimum",
          "[efa][study]") {
  const Index factors = GENERATE(1, 2);
  const auto calls =
      efa::simulate({.features = 700, .samples = 25, .factors = factors, .missing = 0.02}).calls;
  efa::Options options{.factors = factors, .weights = weights_with_zeros(700), .tolerance = 1e-9};
  const auto screened = efa::fit(calls, options);
  options.screen = false;
  const auto plain = efa::fit(calls, options);

  CHECK(screened.diagnostics.stop == Stop::converged);
  CHECK(screened.start_objectives.size() < plain.start_objectives.size());
  CHECK_THAT(screened.objective, near(plain.objective, 1e-4));
  CHECK(gap(screened.scores, plain.scores) < 1e-3);
}

TEST_CASE("a fit can be cancelled while its features are grouped", "[efa]") {
  int reports = 0;
  const auto cancelled =
      efa::fit(efa::simulate({.features = 700}).calls,
               {.execution = {.progress = [&](Index, Index) { return ++reports < 3; }}});
  CHECK(cancelled.diagnostics.stop == Stop::cancelled);
  CHECK(reports == 3);
}

TEST_CASE("samples with nodes of their own match a fine grid, on any threads", "[efa]") {
  const auto truth = efa::simulate({.features = 250, .samples = 64, .noise = 0.3});
  const efa::detail::Data data(truth.calls, Vector<double>::Constant(250, 40),
                               Vector<double>::Ones(250));
  Matrix<double> coefficients = truth.model.coefficients;
  coefficients.col(1) *= 2;  // Long posteriors need many patches of a lattice.
  constexpr auto all = efa::detail::Derivatives::curvature;

  efa::detail::Integrator fine(data, 2, lattice_rule(881, 3.5));  // The least sd is 0.0076.
  const efa::detail::Pass& expected = fine.run(coefficients, all);
  efa::detail::Integrator one(data, 2, efa::Integration{}, 1);
  efa::detail::Integrator three(data, 2, efa::Integration{}, 3);
  one.run_accurately(coefficients);
  three.run_accurately(coefficients);
  const efa::detail::Pass& found = one.run(coefficients, all);

  CHECK(found.patches_per_sample() == 16);
  CHECK_THAT(found.loss(), near(expected.loss(), 1e-5));
  CHECK(gap(found.scores(), expected.scores()) < 1e-6);
  CHECK(gap(found.gradient(), expected.gradient()) < 1e-4);
  CHECK(gap(found.curvature(1, 2, 0, 1), expected.curvature(1, 2, 0, 1)) < 1e-4);
  CHECK(three.run(coefficients, all).loss() == found.loss());
  CHECK(gap(three.last_pass().gradient(), found.gradient()) == 0);
}

TEST_CASE("a lattice that threads share, by features or by samples, gives the textbook's pass",
          "[efa]") {
  const auto [features, samples, factors] = GENERATE(
      table<Index, Index, Index>({{1100, 100, 1}, {130, 1000, 1}, {12, 4500, 2}, {30, 4500, 1}}));
  auto truth = efa::simulate({.features = features,
                              .samples = samples,
                              .factors = factors,
                              .noise = 0.3,
                              .missing = 0.05});
  truth.model.weights = weights_with_zeros(features);
  const Matrix<double>& coefficients = truth.model.coefficients;
  const efa::detail::Data data(truth.calls, truth.model.weights, Vector<double>::Ones(features));
  const Rule line = lattice_rule(factors == 1 ? 601 : 71, 6);
  const auto expected = textbook::e_step(truth.model, truth.calls, product_rule(line, factors));
  constexpr auto gradient = efa::detail::Derivatives::gradient;
  efa::detail::Integrator fine(data, factors, line);
  efa::detail::Integrator one(data, factors, efa::Integration{}, 1);
  efa::detail::Integrator three(data, factors, efa::Integration{}, 3);
  for (efa::detail::Integrator* integrator : {&one, &three}) {
    integrator->run_accurately(coefficients);
    integrator->run(1.1 * coefficients, gradient);  // The next pass lays its patches beforehand.
  }
  const efa::detail::Pass& found = one.run(coefficients, gradient);

  CAPTURE(features, samples);
  CHECK_THAT(found.loss(), near(expected.loss, 1e-4));
  CHECK(gap(found.scores(), expected.scores) < 1e-4);
  CHECK(gap(found.gradient(), fine.run(coefficients, gradient).gradient()) < 1e-3);
  CHECK(three.run(coefficients, gradient).loss() == found.loss());
  CHECK(gap(three.last_pass().gradient(), found.gradient()) == 0);
}
