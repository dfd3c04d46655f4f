#include <factome/core/random.hpp>
#include <factome/stats/false_discovery.hpp>

#include "support/test.hpp"

TEST_CASE("Benjamini and Hochberg's q-values agree with R", "[stats]") {
  const Vector<double> q =
      stats::benjamini_hochberg(Vector<double>{{0.005, 0.04, missing_value<>, 0.03, 0.04, 0.9}});
  CHECK(gap(pick_rows(q, {0, 1, 3, 4, 5}), Vector<double>{{0.025, 0.05, 0.05, 0.05, 0.9}}) < 1e-15);
  CHECK(std::isnan(q(2)));
  CHECK(stats::benjamini_hochberg(Vector<double>()).size() == 0);
}

TEST_CASE("a ladder ranks as plain counting does", "[stats]") {
  const Vector<double> normals = Random(1).normals(500, 1);
  Vector<double> wild = normals;
  wild.head(3) << infinity, -infinity, missing_value<>;
  const Vector<double> crowded = (8 * normals).array().exp();
  const Vector<double> tied = normals.array().round();
  for (const Vector<double>& values :
       {normals, wild, crowded, tied, Vector<double>{{1, 1, 1, 1, 1}}, Vector<double>{{2}},
        Vector<double>()}) {
    const stats::Ladder ladder(values);
    Index wrong = 0;
    for (const Vector<double>& probes : {values, wild, crowded, tied}) {
      for (const double probe : probes) {
        wrong += ladder.at_most(probe) == (values.array() <= probe).count() ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  }
}
