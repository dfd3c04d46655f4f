#include <factome/stats/ranks.hpp>

#include "support/test.hpp"

TEST_CASE("tied values share their mean rank", "[ranks]") {
  CHECK(stats::ranks(Vector<double>{{3, 1, 4, 1, 5, 3, 3}}) ==
        Vector<double>{{4, 1.5, 6, 1.5, 7, 4, 4}});
}

TEST_CASE("correlations match R", "[ranks]") {
  const Vector<double> x{{3, 1, 4, 1, 5, 9, 2, 6}};
  const Vector<double> y{{2, 7, 1, 8, 2, 8, 1, 8}};
  CHECK_THAT(stats::pearson(x, y), near(0.2096553190730, 1e-12));
  CHECK_THAT(stats::spearman(x, y), near(0.1988536812099, 1e-12));
  CHECK_REFUSED(stats::spearman(x, Vector<double>::Constant(8, missing_value<>)), "a value is NaN");
  CHECK(std::isnan(stats::spearman(x, Vector<double>::Ones(8))));
  CHECK_REFUSED(stats::pearson(x, y.head(3)), "x has 8 values and y has 3");
}
