#include <factome/genome/gene_set.hpp>
#include <factome/genome/matching.hpp>

#include "support/test.hpp"

TEST_CASE("matrices are paired by name, never by position", "[matching]") {
  const LabelledMatrix<> layout{Matrix<double>::Zero(2, 2), {"f1", "f2"}, {"s1", "s2"}};
  const auto pair = [&](const Names& features, const Names& samples) {
    const Index cells = std::ssize(features) * std::ssize(samples);
    const Matrix<double> values = Vector<double>::LinSpaced(cells, 1, static_cast<double>(cells))
                                      .reshaped(std::ssize(features), std::ssize(samples));
    return genome::aligned(LabelledMatrix<>{values, features, samples}, "b.tsv", layout, "a.tsv");
  };
  CHECK(pair({"f2", "f1"}, {"s2", "s1"}).values == Matrix<double>{{4, 2}, {3, 1}});
  CHECK_REFUSED(pair({"f1", "f2"}, {"s1", "s3"}),
                R"(b.tsv: lacks 1 of the 2 samples of a.tsv ("s2"))");
  CHECK_REFUSED(pair({"f1", "f2", "f3"}, {"s1", "s2"}),
                R"(a.tsv: lacks 1 of the 3 features of b.tsv ("f3"))");
  CHECK_REFUSED(pair({"f1", "f2", "f1"}, {"s1", "s2"}), R"(b.tsv: feature "f1" occurs 2 times)");
  CHECK_REFUSED(pair({"s1", "s2"}, {"f1", "f2"}), "transpose it");
}

TEST_CASE("annotation follows the ids", "[matching]") {
  genome::Annotation table{
      {"b", "z", "a"}, {{"2", 5, 6}, {"9", 1, 1}, {"1", 3, 4}}, {"B", "Z", "A"}};
  const Names ids{"a", "b", "c"};
  const auto matched = genome::annotate({ids, "data"}, table, "probes");
  CHECK(matched.symbols == Names{"A", "B", ""});
  CHECK(matched.loci[1].start == 5);
  CHECK_FALSE(matched.loci[2].placed());
  CHECK_REFUSED(genome::annotate({{"q"}, "data"}, table, "probes"),
                R"(none of its ids ("b", "z", "a"))");
  table.ids[1] = "a";
  CHECK_REFUSED(genome::annotate({ids, "data"}, table, "probes"), R"("a" occurs twice)");
}

TEST_CASE("set members match ids, then symbols, then either in any case", "[matching]") {
  const auto matches = genome::match_sets(
      {{"one", "", {"p4", "TP53", "p1", "absent"}}, {"two", "", {"C1ORF9", "p2"}}},
      {{"p1", "p2", "p3", "p4", "p5"}, {}, {"TP53", "", "TP53", "p2", "C1orf9"}});
  CHECK(matches[0].rows == Indices{0, 2, 3});
  CHECK(matches[0].matched_members == 3);
  CHECK(matches[1].rows == Indices{1, 4});
}
