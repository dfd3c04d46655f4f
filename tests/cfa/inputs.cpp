#include <factome/cfa.hpp>

#include "support/layouts.hpp"

TEST_CASE("cfa takes matrices in any layout, from several threads at once", "[cfa]") {
  const cfa::Simulation data = cfa::simulate({.genes = 300});
  check_any_layout(data.log_ratios, [&](const auto& values) {
    return cfa::fit(cfa::ratios(values), data.design).tests.q;
  });
  const cfa::Intensities scan = cfa::simulate_intensities(data.log_ratios);
  check_any_layout(scan.green,
                   [&](const auto& green) { return cfa::two_colour(scan.red, green).data.values; });
  CHECK_REFUSED(cfa::fit(cfa::ratios(data.log_ratios), data.design, {.execution = {.memory = 1e4}}),
                "GB of memory");
}

TEST_CASE("a matrix that is moved into cfa is not copied", "[cfa]") {
  Matrix<double> values = cfa::simulate({.genes = 50}).log_ratios;
  const double* const storage = values.data();
  const cfa::Data data = cfa::ratios(std::move(values));
  CHECK(data.values.data() == storage);
}
