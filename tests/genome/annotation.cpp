#include <factome/genome/annotation.hpp>

#include "support/test.hpp"

TEST_CASE("names sort as people expect, from any order", "[genome]") {
  const Names sorted{"",   "2",   "10",  "a",    "s-",  "s1",  "s1a",  "s1b2", "s1b10",
                     "s2", "s02", "s10", "s10a", "s19", "s21", "s100", "sa"};
  for (std::size_t a = 0; a < sorted.size(); ++a) {
    for (std::size_t b = 0; b < sorted.size(); ++b) {
      CAPTURE(sorted[a], sorted[b]);
      CHECK((genome::compare_names(sorted[a], sorted[b]) == (a <=> b)));
    }
  }
  CHECK(genome::name_order({"s10", "s9", "s10"}) == Indices{1, 0, 2});
}

TEST_CASE("chromosomes have one spelling", "[genome]") {
  CHECK(genome::chromosome_name("Chr07") == "7");
  CHECK(genome::chromosome_name("chrx") == "X");
  CHECK(genome::chromosome_name("chrM") == "MT");
  CHECK(genome::chromosome_name("GL000192.1") == "GL000192.1");
}

TEST_CASE("genome order is by chromosome, start, end and id", "[genome]") {
  const genome::Annotation annotation{{"h", "g", "f", "e", "d", "c2", "c10", "b", "a"},
                                      {{},
                                       {"GL1", 1, 1},
                                       {"MT", 1, 1},
                                       {"X", 1, 1},
                                       {"10", 1, 1},
                                       {"2", 9, 10},
                                       {"2", 9, 10},
                                       {"2", 9, 9},
                                       {"2", 8, 99}},
                                      Names(9)};
  CHECK(pick(annotation.ids, genome::genome_order(annotation)) ==
        Names{"a", "b", "c2", "c10", "d", "e", "f", "g", "h"});
}
