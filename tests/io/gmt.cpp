#include <factome/io/gmt.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("gene sets read the same however they were saved", "[io]") {
  const std::string saved =
      GENERATE(as<std::string>{}, "one\tcell cycle, G1\tA\tB\tC\ntwo\t\tD\n",
               "# sets\r\none\tcell cycle, G1\tA\t\tB\tA\tC\t\r\n\r\ntwo\t\t\"D\"\t\t",
               "My sets,,,,\none,\"cell cycle, G1\",A,B,C\ntwo,,D,,\n");
  const Scratch scratch;
  const auto sets = io::read_gmt(scratch.write("s.gmt", saved));
  REQUIRE(sets.size() == 2);
  CHECK(sets[0].description == "cell cycle, G1");
  CHECK(sets[0].members == Names{"A", "B", "C"});
  CHECK(sets[1].name == "two");
  CHECK(sets[1].members == Names{"D"});
  CHECK_REFUSED(io::read_gmt(scratch.write("list", "A\nB\n")), "holds no set with members");
}

TEST_CASE("the Gene Ontology file has its known counts", "[io][published]") {
  const auto sets = io::read_gmt(published("data/gene-sets/go-bp.gmt.gz"));
  std::size_t memberships = 0;
  for (const auto& set : sets) memberships += set.members.size();
  CHECK(sets.size() == 6482);
  CHECK(memberships == 453'204);
}
