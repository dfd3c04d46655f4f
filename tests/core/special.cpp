#include <factome/core/special.hpp>

#include "support/test.hpp"

TEST_CASE("tails of distributions agree with R", "[core]") {
  const auto agrees = [](double found, double in_r) { return std::abs(found / in_r - 1) < 1e-10; };
  CHECK(agrees(f_tail(2.5 * 2.5, 1, 3.7), 2 * 3.59110114559134e-02));  // Both tails of t.
  CHECK(agrees(f_tail(40 * 40, 1, 12), 2 * 1.92561479038602e-14));
  CHECK(agrees(f_tail(1e-6, 1, 1000), 2 * 4.99601157509226e-01));
  CHECK(agrees(f_tail(3, 2, 10), 9.53674316406250e-02));
  CHECK(agrees(f_tail(0.2, 7, 30.5), 9.83060075100552e-01));
  CHECK(agrees(f_tail(500, 3, 200), 1.21700744277287e-92));
  CHECK(agrees(chi_squared_tail(0.5, 1), 4.79500122186953e-01));
  CHECK(agrees(chi_squared_tail(300, 20), 8.08284962977591e-52));
  CHECK(agrees(chi_squared_tail(1010, 1000), 4.06033150947736e-01));
  CHECK(agrees(beta_tail(0.99, 1.5, 7), 3.12831251433537e-14));
  CHECK(agrees(digamma(0.5), -1.96351002602142));
  CHECK(agrees(digamma(7.3), 1.91782033563799));
  CHECK(agrees(trigamma(0.5), 4.93480220054468));
  CHECK(agrees(trigamma(7.3), 1.46795768131427e-01));
  for (const double x : {0.01, 0.5, 3.0, 5000.0}) CHECK(agrees(inverse_trigamma(trigamma(x)), x));
}

TEST_CASE("tails are right at the ends of their range", "[core]") {
  CHECK(f_tail(0, 1, 5) == 1);
  CHECK(f_tail(infinity, 1, 5) == 0);
  CHECK(f_tail(-1, 2, 3) == 1);
  CHECK(chi_squared_tail(0, 2) == 1);
  CHECK(chi_squared_tail(infinity, 2) == 0);
  CHECK(beta_tail(1 + 1e-15, 2, 3) == 0);
  CHECK(std::isnan(f_tail(missing_value<>, 1, 5)));
  CHECK(std::isnan(chi_squared_tail(missing_value<>, 5)));
}
