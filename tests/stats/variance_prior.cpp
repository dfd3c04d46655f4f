#include <factome/core/random.hpp>
#include <factome/stats/variance_prior.hpp>

#include "support/test.hpp"

TEST_CASE("a trend follows a line between the outer bins and is flat beyond", "[stats]") {
  const Vector<double> x = Vector<double>::LinSpaced(600, 599, 0);
  // Three bins, with centres at 99.5, 299.5 and 499.5.
  CHECK(gap(stats::Trend(x)(2 * x), 2 * x.cwiseMax(99.5).cwiseMin(499.5)) < 1e-10);
  CHECK(gap(stats::Trend(Vector<double>::Ones(600))(x), Vector<double>::Constant(600, 299.5)) == 0);
  CHECK(gap(stats::Trend()(Vector<double>{{1, missing_value<>, 5}}), Vector<double>{{3, 3, 3}}) ==
        0);
}

TEST_CASE("a planted prior of variances is recovered, with its trend", "[stats]") {
  constexpr Index features = 40'000;
  Random random(2);
  Vector<double> level(features);
  Vector<double> df(features);
  Vector<double> squares(features);
  for (Index feature = 0; feature < features; ++feature) {
    level(feature) = random.uniform();
    df(feature) = static_cast<double>(2 + feature % 9);
    squares(feature) =
        std::exp(2 * level(feature)) * 3 / random.gamma(3) * 2 * random.gamma(df(feature) / 2);
  }
  squares(0) = df(0) = missing_value<>;
  squares(1) = 0;
  const stats::VariancePrior prior = stats::variance_prior(squares, df, stats::Trend(level));
  CHECK_THAT(prior.df, near(6, 0.4));  // Its standard error is 0.13.
  CHECK(gap(prior.variances.array().log(), 2 * level) <
        0.13);  // 0.025 a bin, and 0.05 at the ends.
  CHECK(stats::variance_prior(df.tail(50), df.tail(50), stats::Trend()).df == 1000);
}
