#include "efa/textbook.hpp"

namespace {

Vector<double> uneven_weights(Index features) {
  Vector<double> weights(features);
  for (Index feature = 0; feature < features; ++feature)
    weights(feature) = 0.5 * static_cast<double>(feature % 4);
  return weights;
}

}  // namespace

TEST_CASE("a fixed grid gives the textbook's loss and scores, however steep the model", "[efa]") {
  const auto states = GENERATE(efa::States{0, 1}, efa::States{}, efa::States{-2, 3});
  const Index factors = GENERATE(1, 2, 3);
  const double steepness = GENERATE(1, 15, 300);
  auto truth = efa::simulate({.features = 13,
                              .samples = 9,
                              .factors = factors,
                              .states = states,
                              .noise = 0.4,
                              .missing = 0.2});
  truth.model.weights = uneven_weights(13);
  truth.model.coefficients *= steepness;
  const Index points = factors == 2 ? 17 : 6;

  const auto expected =
      textbook::e_step(truth.model, truth.calls, product_rule(gauss_hermite_rule(points), factors));
  const auto scored =
      efa::score(truth.model, truth.calls, gauss_hermite(points, efa::Nodes::fixed));
  CAPTURE(states.aberrant(), factors, steepness);
  CHECK_THAT(scored.loss / expected.loss, near(1, 1e-12));
  CHECK(gap(scored.scores, expected.scores) < 1e-10);
}

TEST_CASE("the lattice is within 1e-4 of a very fine grid", "[efa]") {
  const Index factors = GENERATE(1, 2);
  const auto [features, weight, missing] =
      GENERATE(table<Index, double, double>({{3, 1, 0}, {60, 1, 0}, {60, 1, 0.3}, {20, 25, 0.1}}));
  auto truth = efa::simulate(
      {.features = features, .samples = 50, .factors = factors, .noise = 0.3, .missing = missing});
  truth.model.weights *= weight;
  const Rule fine = product_rule(lattice_rule(factors == 1 ? 2001 : 351, 7), factors);
  const auto expected = textbook::e_step(truth.model, truth.calls, fine);

  const auto scored = efa::score(truth.model, truth.calls);
  CAPTURE(factors, features, weight, missing);
  CHECK_THAT(scored.loss, near(expected.loss, 1e-4));
  CHECK(gap(scored.scores, expected.scores) < 1e-4);
  const Matrix<double> centred = fine.nodes.rowwise() - expected.scores.row(7);
  CHECK(gap(scored.covariance(7),
            centred.transpose() * expected.responsibilities.row(7).asDiagonal() * centred) < 1e-4);
}

TEST_CASE("adaptive nodes approach a fine grid as they grow in number", "[efa]") {
  const auto truth =
      efa::simulate({.features = 20, .samples = 30, .factors = 3, .noise = 0.3, .missing = 0.1});
  const auto expected =
      textbook::e_step(truth.model, truth.calls, product_rule(lattice_rule(49, 6), 3));
  const auto [points, loss_error, score_error] =
      GENERATE(table<Index, double, double>({{5, 0.03, 0.005}, {15, 1e-4, 1e-4}}));
  const auto scored = efa::score(truth.model, truth.calls, gauss_hermite(points));
  CHECK_THAT(scored.loss, near(expected.loss, loss_error));
  CHECK(gap(scored.scores, expected.scores) < score_error);
}

TEST_CASE("the gradient matches finite differences of the textbook's objective", "[efa]") {
  const auto [factors, integration] = GENERATE(table<Index, efa::Integration>(
      {{1, {}}, {2, {}}, {2, gauss_hermite(21)}, {3, gauss_hermite(4, efa::Nodes::fixed)}}));
  const auto states = GENERATE(efa::States{}, efa::States{-1, 2});
  auto truth = efa::simulate({.features = 6,
                              .samples = 12,
                              .factors = factors,
                              .states = states,
                              .noise = 0.4,
                              .missing = 0.15});
  truth.model.weights = uneven_weights(6);
  const bool fixed = integration.nodes == efa::Nodes::fixed;
  // Steep features take a route of their own, and only a fixed grid is exact on them.
  if (fixed) truth.model.coefficients.row(1) *= 200;
  const Rule rule = product_rule(fixed ? gauss_hermite_rule(4) : lattice_rule(57, 7), factors);

  const efa::detail::Data data(truth.calls, truth.model.weights, Vector<double>::Ones(6));
  efa::detail::Objective objective(data, {.factors = factors, .integration = integration});
  const Point point = objective.evaluate(truth.model.coefficients.reshaped());
  const auto shifted = [&](Index entry, double step) {
    auto model = truth.model;
    model.coefficients(entry) += step;
    return textbook::e_step(model, truth.calls, rule).loss + textbook::penalty(model);
  };
  CAPTURE(factors, states.aberrant());
  CHECK_THAT(point.value, near(shifted(0, 0), 1e-4));
  for (Index entry = 0; entry < point.x.size(); ++entry) {
    // The lattice's cut-off leaves about 1e-5.
    CHECK_THAT(point.gradient(entry),
               near((shifted(entry, 1e-4) - shifted(entry, -1e-4)) / 2e-4, fixed ? 1e-6 : 3e-5));
  }
}

TEST_CASE("fitted probabilities follow equation 1", "[efa]") {
  const auto truth = efa::simulate({.features = 5, .samples = 4, .states = {-2, 2}});
  const Vector<double> expected =
      textbook::log_probabilities(truth.model, 3, truth.scores.row(2)).array().exp();
  for (int call = -2; call <= 2; ++call) {
    const Index place = call == efa::normal ? 4 : truth.model.states.slot(call);
    CHECK_THAT(efa::probabilities(truth.model, truth.scores, call)(3, 2),
               near(expected(place), 1e-14));
  }
  CHECK(truth.model.intercepts(efa::gain) == truth.model.coefficients.col(0).segment(10, 5));
  CHECK(truth.model.loadings(efa::loss) == truth.model.coefficients.block(5, 1, 5, 2));
  CHECK_REFUSED(truth.model.loadings(efa::normal), "normal is the reference state");
  CHECK_REFUSED(efa::probabilities(truth.model, truth.scores, 3),
                "call is 3, but must be between -2 and 2");
  CHECK_REFUSED(efa::probabilities(truth.model, truth.scores.transpose(), 1),
                "scores has 4 columns and the model 2 factors");
}

TEST_CASE("new samples are scored with the model's features and states", "[efa]") {
  const auto truth = efa::simulate({.features = 8});
  const Matrix<double> gains_only = truth.codes.col(0).cwiseMax(0);
  CHECK(efa::score(truth.model, efa::hard_calls(gains_only)).scores ==
        efa::score(truth.model, efa::hard_calls(gains_only, {})).scores);
  CHECK_REFUSED(efa::score(truth.model, efa::hard_calls(truth.codes.topRows(7))),
                "the calls have 7 features and the model 8");
  CHECK_REFUSED(efa::score(truth.model, efa::hard_calls(2 * truth.codes)),
                "include double_loss, which the model lacks");
  CHECK_REFUSED(efa::score(efa::Model<double>{}, truth.calls), "use the model of a finished fit");
}
