#include <factome/efa.hpp>

#include "support/test.hpp"

TEST_CASE("resampling tells structure from noise, and a special set from a usual one", "[efa]") {
  Matrix<double> codes = efa::simulate({.features = 60, .samples = 60, .factors = 1}).codes;
  Random random(1);
  for (Index feature = 10; feature < 60; ++feature)
    codes.row(feature) = pick(codes, {feature}, random.permutation(60));
  const auto calls = efa::hard_calls(codes);
  const std::vector<efa::FeatureSet> sets{{all_indices(10), 1},
                                          {{20, 21, 22, 23, 24, 25, 26, 27, 28, 29}, 2}};
  const efa::Options options{.factors = 1, .starts = 1};
  const auto fits = efa::fit_sets(calls, sets, options);
  for (const efa::Null null : {efa::Null::shuffled, efa::Null::random_sets}) {
    const auto planted = efa::resampling_test(calls, sets[0], fits[0], null, 39, options);
    CHECK((planted.kl_p == 0.025 && planted.loss_reduction_p == 0.025));
    CHECK(efa::resampling_test(calls, sets[1], fits[1], null, 39, options).kl_p > 0.05);
    CHECK(efa::resampling_test(calls, sets[0], fits[0], null, 39,
                               {.factors = 1, .starts = 1, .execution = {.threads = 3}})
              .null_kls == planted.null_kls);
  }
}

TEST_CASE("the distance of two samples is their mean divergence where both have data", "[efa]") {
  const Matrix<double> distances =
      efa::sample_distances(efa::hard_calls(Matrix<double>{{0, 1, 0}, {-1, -1, missing_value<>}}));
  const double differing = 2 / 1.003 * std::log(1001);
  CHECK(gap(distances,
            Matrix<double>{
                {0, differing / 2, 0}, {differing / 2, 0, differing}, {0, differing, 0}}) < 1e-12);
}
