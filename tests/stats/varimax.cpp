#include <factome/stats/varimax.hpp>

#include "support/test.hpp"

TEST_CASE("varimax matches R's varimax(normalize = FALSE)", "[varimax]") {
  const Matrix<double> loadings{{0.7, 0.3, 0.1},  {0.8, 0.4, -0.2}, {0.5, -0.6, 0.3},
                                {0.6, -0.5, 0.1}, {0.3, 0.1, 0.9},  {0.2, 0.2, 0.7}};
  const Matrix<double> expected{{0.82526666, -0.54606532, 0.14404026},
                                {0.50866499, 0.82954032, 0.23048378},
                                {-0.24534640, -0.11694235, 0.96235629}};
  CHECK(gap(stats::varimax(loadings), expected) < 1e-6);  // R stops about 1e-7 short.
}
