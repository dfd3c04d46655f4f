#include <factome/core/random.hpp>
#include <factome/stats/enrichment.hpp>
#include <factome/stats/score_tests.hpp>
#include <factome/stats/ward.hpp>

#include "support/test.hpp"

TEST_CASE("tests of a score give R's numbers", "[stats]") {
  using enum stats::Attribute::Kind;
  constexpr double na = missing_value<>;
  const Vector<double> x{{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, na}};
  const Vector<double> three{{0, 0, 1, 0, 1, 2, 0, 2, 1, 2, 0}};
  const auto kruskal = stats::test_score(x, {groups, three});
  CHECK(kruskal.samples == 10);
  CHECK_THAT(kruskal.statistic, near(6.23842592593, 1e-10));
  CHECK_THAT(kruskal.p, near(0.0441919354264, 1e-10));
  CHECK_THAT(stats::test_score(x, {groups, three.cwiseMin(1)}).p,
             near(0.0133457925837, 1e-10));  // wilcox.test
  const auto spearman =
      stats::test_score(x, {numbers, Vector<double>{{2, 7, 1, 8, 2, 8, 1, 8, 3, 4, 0}}});
  CHECK_THAT(spearman.effect, near(0.155770042803, 1e-10));
  CHECK_THAT(spearman.p, near(0.667401345361, 1e-10));
  CHECK_THAT(stats::test_score(x, {survival, Vector<double>{{5, 8, 8, 2, 9, 4, 4, 7, 1, 6, 1}},
                                   Vector<double>{{1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1}}})
                 .statistic,
             near(0.586420979855, 1e-10));
  CHECK(std::isnan(stats::test_score(Vector<double>::Ones(11), {groups, three}).p));
  CHECK_THAT(stats::spearman_test(x.head(3), x.head(3)).p, near(1.0 / 3, 1e-12));
}

TEST_CASE("Ward's clustering gives R's tree", "[stats]") {
  const Vector<double> x{{0, 1, 3, 7, 12, 12.5}};
  const stats::Dendrogram tree =
      stats::ward((x.replicate(1, 6) - x.transpose().replicate(6, 1)).cwiseAbs2());
  for (Index step = 0; const double height : {0.25, 1.0, 8.33333333333, 36.75, 252.083333333})
    CHECK_THAT(tree.merges[step++].height, near(height, 1e-9));
  CHECK(tree.leaves() == Indices{2, 0, 1, 3, 4, 5});
  CHECK(tree.cut(3) == Indices{0, 0, 0, 1, 2, 2});
}

TEST_CASE("rotation tells a scattered set from a family of neighbours", "[stats]") {
  CHECK_THAT(stats::enrichment(20, {0, 1, 2, 10, 11, 12}, {all_indices(5), all_indices(20)})[0]
                 .hypergeometric_p,
             near(0.131320949432, 1e-11));

  // Runs of 25 genes are chosen, and a hundred families of 20 neighbours cover the genome.
  Random random(1);
  std::vector<Indices> sets(101);
  for (Index gene = 0; gene < 2000; ++gene) sets[gene / 20].push_back(gene);
  Indices chosen;
  for (const Index start : {103, 377, 800, 1234, 1501, 1890}) {
    for (Index gene = start; gene < start + 25; ++gene) chosen.push_back(gene);
  }
  for (const Index place : random.permutation(150)) {
    if (sets.back().size() < 40) sets.back().push_back(chosen[place]);
  }
  const auto found = stats::enrichment(2000, chosen, sets, {.execution = {.threads = 2}});
  CHECK(found[40].hypergeometric_p < 1e-20);
  CHECK(found[40].adjusted_p > 0.5);
  CHECK(found.back().adjusted_p < 0.005);
}
