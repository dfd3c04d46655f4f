#include <factome/farms.hpp>

#include "support/layouts.hpp"

TEST_CASE("farms takes intensities in any layout, from several threads at once", "[farms]") {
  const farms::Simulation data = farms::simulate({.sets = 30, .arrays = 6});
  check_any_layout(data.intensities, [&](const auto& values) {
    return farms::process(values, data.chip).expression;
  });
  check_any_layout(Random(1).normals(12, 6),
                   [](const auto& logs) { return farms::fit(logs, {5, 7}).expression; });
  CHECK_REFUSED(farms::process(data.intensities, data.chip, {.execution = {.memory = 1e4}}),
                "train a frozen model");
}

TEST_CASE("FARMS reads a block of columns where it lies", "[farms]") {
  Matrix<double> logs = Random(1).normals(12, 6);
  const Execution erase{.progress = [&](Index, Index) {
    logs.setZero();  // A copy would not show this.
    return true;
  }};
  CHECK(farms::fit_set(logs.block(1, 1, 10, 5), {.execution = erase}).expression.isZero(0));
}
