#include <factome/core/random.hpp>
#include <factome/stats/centre_columns.hpp>
#include <factome/stats/convergence.hpp>
#include <factome/stats/false_discovery.hpp>
#include <factome/stats/groups.hpp>

#include "support/test.hpp"

TEST_CASE("medians and group means pass over NaN", "[stats]") {
  constexpr double na = missing_value<>;
  CHECK(median({5, na, 1, 3}) == 3);
  CHECK(median({4, 1, na, 9, 2}) == 3);
  CHECK(std::isnan(median({na})));
  CHECK(stats::group_means(Matrix<double>{{1, 2, 4, 8, na}}, {1, 0, 1, -1, 0}) ==
        Matrix<double>{{2, 2.5}});

  Matrix<double> values{{0, 1, 0}, {10, 11, 10}, {20, 21, 20}, {30, 38, 30}};
  stats::centre_columns(values);
  CHECK(values.col(1) == Vector<double>{{0, 10, 20, 37}});
}

TEST_CASE("an autoregressive chain has its known effective size", "[stats]") {
  const double correlation = GENERATE(0.0, 0.8);
  Matrix<double> draws = Random(1).normals(20'000, 4);
  for (Index row = 1; row < draws.rows(); ++row) draws.row(row) += correlation * draws.row(row - 1);
  const auto mixed = stats::convergence(draws);
  CHECK_THAT(mixed.r_hat, near(1, 0.002));
  CHECK_THAT(mixed.effective_draws / 80'000 * (1 + correlation) / (1 - correlation), near(1, 0.1));
}

TEST_CASE("split R-hat follows its formula, and sees a drift within one chain", "[stats]") {
  // Halves (1, 3) and (5, 7): within 2, between 8, pooled 2 / 2 + 8.
  CHECK_THAT(stats::convergence(Vector<double>{{1, 3, 5, 7}}).r_hat,
             near(std::sqrt(9.0 / 2), 1e-14));
  CHECK(std::isnan(stats::convergence(Matrix<double>::Ones(10, 2)).r_hat));
}

TEST_CASE("permutation q-values count the null beyond each statistic", "[stats]") {
  const Vector<double> observed{{1, 9, missing_value<>, 5, 8}};
  const Matrix<double> null{{0, 6}, {1, 2}, {missing_value<>, 0}, {3, 0}, {0, 0}};
  const Vector<double> q = stats::permutation_q_values(observed, null);
  // Null values at or above 9, 8, 5, 1: 0, 0, 1, 4. One is added to each.
  CHECK(gap(pick_rows(q, {1, 4, 3, 0}), Vector<double>{{1.0 / 4, 1.0 / 4, 2.0 / 6, 5.0 / 8}}) <
        1e-15);
  CHECK(std::isnan(q(2)));
}
