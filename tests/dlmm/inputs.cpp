#include <factome/dlmm.hpp>

#include "support/layouts.hpp"

TEST_CASE("dlmm takes matrices in any layout, from several threads at once", "[dlmm]") {
  const auto data = dlmm::simulate({.probes = 100, .samples = 6, .frequency = 0.5});
  const dlmm::Options brief{.sweeps = 20, .draws = 5, .permutations = 0};
  check_any_layout(data.copy_number, [&](const auto& ratios) {
    return dlmm::fit(ratios, {}, data.expression, data.probes, brief).expression.scores;
  });
  check_any_layout(data.expression, [&](const auto& values) {
    return dlmm::fit(data.copy_number, {}, values, data.probes, brief).expression.scores;
  });
}

TEST_CASE("dlmm reads a block of columns where it lies", "[dlmm]") {
  Matrix<double> ratios = dlmm::simulate({.probes = 100, .samples = 3}).copy_number;
  const Execution erase{.progress = [&](Index, Index) {
    ratios.setZero();  // A copy would not show this.
    return true;
  }};
  CHECK(dlmm::segment(ratios.block(5, 1, 90, 2), {}, {.execution = erase}).samples[0].skipped ==
        "all values are equal");
}

TEST_CASE("a cohort that cannot fit in memory is refused with an estimate", "[dlmm]") {
  CHECK_REFUSED(dlmm::check_size(2'000'000, 0, 10'000, {.execution = {.memory = 64e9}}),
                "needs about 1120.5 GB of memory, but there are 64 GB");
  CHECK_REFUSED(dlmm::segment(dlmm::simulate().copy_number, {}, {.execution = {.memory = 1e6}}),
                "segment the samples in smaller groups");
}
