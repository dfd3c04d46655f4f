#include <factome/efa.hpp>

#include "support/layouts.hpp"

TEST_CASE("efa takes calls in any layout, from several threads at once", "[efa]") {
  check_any_layout(efa::simulate({.features = 12, .samples = 20}).codes, [](const auto& codes) {
    return efa::fit(efa::hard_calls(codes), {.factors = 1, .starts = 1}).scores;
  });
  const auto soft = efa::simulate({.noise = 0.4}).probabilities;
  check_any_layout(soft[1], [&](const auto& normal) {
    return efa::soft_calls(soft[0], normal, soft[2]).aberrant;
  });
}

TEST_CASE("sets whose results cannot fit in memory are refused with an estimate", "[efa]") {
  const std::vector<efa::FeatureSet> sets(100'000, {{0, 1, 2}});
  CHECK_REFUSED(
      efa::fit_sets(efa::simulate().calls, sets, {.execution = {.memory = 1e8}}),
      "needs about 0.262 GB of memory, but there are 0.1 GB; fit the sets in smaller groups");
}
