#include <unistd.h>

#include "cli/program.hpp"

TEST_CASE("an earlier result is replaced only with --force, and other files never", "[cli]") {
  Workplace place;
  place.run("simulate efa --states 5 -o out/deep/");
  place.write("out/deep/notes.txt", "mine");
  const auto before = place.tables("out/deep");
  CHECK(place.shell("factome simulate efa -o out/deep") == 2);
  CHECK_THAT(place.printed, has("--force"));
  CHECK(place.tables("out/deep") == before);

  place.run("simulate efa -o out/deep --force --quiet --no-report");
  CHECK(place.printed.empty());
  CHECK_FALSE(exists(place / "out/deep/amplification.tsv"));
  CHECK(contents(place / "out/deep/notes.txt") == "mine");
}

TEST_CASE("an input is never replaced", "[cli]") {
  Workplace place;
  place.run("simulate efa --features 20 -o data");
  const auto before = place.tables("data");
  CHECK(place.shell("factome efa --calls data/calls.tsv -o data --force") == 2);
  CHECK_THAT(place.printed, has("calls.tsv: is an input"));
  CHECK(place.tables("data") == before);
  CHECK(place.shell(
            "cp data/calls.tsv scores.tsv && factome efa --calls scores.tsv -o . --force") == 2);
  CHECK(contents(place / "scores.tsv") == before.at("calls.tsv"));
}

TEST_CASE("a run that fails or is interrupted leaves the earlier result whole", "[cli]") {
  Workplace place;
  place.run("simulate efa --features 2000 -o data");
  place.run("efa --calls data/calls.tsv --factors 1 -o out");
  const auto before = place.tables("out");

  CHECK(place.shell("trap '' XFSZ; ulimit -f 8; factome efa --calls data/calls.tsv --factors 1 -o "
                    "out --force") == 1);
  CHECK_THAT(place.printed, has("cannot be written"));
  for (const char* signal : {"INT", "TERM"}) {
    CHECK(place.shell(text("factome efa --calls data/calls.tsv --starts 9999 -o out --force & "
                           "until [ -d out/.factome-partial-0 ]; do sleep 0.01; done; kill -",
                           signal, " $!; wait $!")) == 1);
    CHECK_THAT(place.printed, has("interrupted"));
  }

  // Root writes anywhere unless it gives up that right.
  const char* const as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  CHECK(place.shell(text("chmod a-w out; ", as_user,
                         "factome efa --calls data/calls.tsv -o out --force")) == 1);
  CHECK_THAT(place.printed, has("out: cannot be written"));
  place.shell("chmod u+w out");
  CHECK(place.tables("out") == before);
}
