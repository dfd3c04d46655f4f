#include <factome/efa.hpp>

#include "support/test.hpp"

TEST_CASE("a set has the same bits alone, among others and on any thread count", "[efa]") {
  const auto truth = efa::simulate({.features = 60, .null_features = 20, .missing = 0.02});
  const std::vector<efa::FeatureSet> sets{
      {{45, 41, 50, 55, 59, 42, 47, 48}, 7}, {all_indices(30), 8}, {{}, 9}, {{3, 38, 9, 20}, 10}};
  efa::Options options{.weights = Vector<double>::LinSpaced(60, 1, 2),
                       .execution = {.threads = GENERATE(1, 3)}};
  const auto fits = efa::fit_sets(truth.calls, sets, options);

  CHECK(efa::fit_sets(truth.calls, {sets[1]}, options).front().scores == fits[1].scores);
  options.weights = pick_rows(options.weights, sets[0].features);
  options.key = 7;
  const auto alone = efa::fit(efa::hard_calls(pick_rows(truth.codes, sets[0].features)), options);
  CHECK(alone.model.coefficients == fits[0].model.coefficients);
  CHECK(alone.start_objectives == fits[0].start_objectives);
  CHECK(fits[2].diagnostics.stop == Stop::skipped);
}

TEST_CASE("driven sets rank above noise, and sets without data come last", "[efa]") {
  auto truth = efa::simulate({.features = 61, .null_features = 31});
  truth.codes.row(60).setConstant(missing_value<>);
  Indices noise = all_indices(30);
  for (Index& row : noise) row += 30;
  const auto calls = efa::hard_calls(truth.codes);
  const auto fits = efa::fit_sets(calls, {{{60}}, {noise}, {all_indices(30)}});
  CHECK(efa::ranking(fits) == Indices{2, 1, 0});
  CHECK_THAT(fits[0].diagnostics.warnings.at(0), has("but there are 0"));
  CHECK_REFUSED(efa::fit_sets(calls, {{{0}}, {{61}}}),
                "a feature of set 2 (counting from 1) is 61");
}
