// What docs/large-jobs.md promises to those who spread work over a cluster.
#include "cli/program.hpp"

namespace {

/// Whether the rows of the pieces, without their headers, are those of the whole in some order.
bool same_rows(Workplace& place, const std::string& table) {
  return place.shell(text("tail -q -n +2 piece-*/", table, " | sort > joined && tail -n +2 whole/",
                          table, " | sort | cmp - joined && test -s joined")) == 0;
}

/// The same for the columns of a matrix, in their order.
bool same_columns(Workplace& place, const std::string& table) {
  return place.shell(text("cut -f 2- piece-2/", table, " | paste piece-1/", table,
                          " - | cmp - whole/", table)) == 0;
}

}  // namespace

TEST_CASE("gene sets give the same rows in separate runs", "[cli]") {
  Workplace place;
  place.run("simulate efa --features 100 --samples 30 --sets 5 -o data");
  place.shell("split -n l/2 --numeric-suffixes=1 -a 1 data/sets.gmt sets-");
  const std::string command = "efa --calls data/calls.tsv --sets ";
  place.run(command + "data/sets.gmt -o whole");
  place.run(command + "sets-1 -o piece-1");
  place.run(command + "sets-2 -o piece-2");
  for (const char* table : {"sets.tsv", "scores.tsv", "parameters.tsv"})
    CHECK(same_rows(place, table));
}

TEST_CASE("samples are segmented alike in separate runs", "[cli]") {
  Workplace place;
  place.run("simulate dlmm --samples 7 --chromosomes 3 --missing 0.02 -o data");
  place.shell(
      "cut -f 1-3 data/copy_number.tsv > ratios-1; cut -f 1,4- data/copy_number.tsv > ratios-2");
  const std::string command = "dlmm --probes data/probes.tsv --copy-number ";
  place.run(command + "data/copy_number.tsv -o whole");
  place.run(command + "ratios-1 -o piece-1");
  place.run(command + "ratios-2 -o piece-2");
  for (const char* table : {"loss.tsv", "normal.tsv", "gain.tsv", "level.tsv", "calls.tsv"})
    CHECK(same_columns(place, table));
  for (const char* table : {"segments.seg", "sample_fits.tsv"}) CHECK(same_rows(place, table));
}

TEST_CASE("a frozen model treats arrays alike in separate runs", "[cli]") {
  Workplace place;
  place.run("simulate farms --sets 400 --arrays 8 -o data");
  const std::string preset = GENERATE("farms", "rma", "mas5");
  place.run(
      "farms --cdf data/probe_map.tsv data/array[1-5].CEL --save-model frozen -o training "
      "--preset " +
      preset);
  place.run("farms --model frozen data -o whole");
  place.run("farms --model frozen data/array[1-3].CEL -o piece-1");
  place.run("farms --model frozen data/array[4-8].CEL -o piece-2");
  CHECK(same_columns(place, "expression.tsv"));
}

TEST_CASE("a job beyond --max-memory is refused before its work, and --timings names the stages",
          "[cli]") {
  Workplace place;
  place.run("simulate dlmm -o data");
  const std::string command = "dlmm --copy-number data/copy_number.tsv --sweeps ";
  CHECK_THAT(place.refused(command + "1000000000 --max-memory 0.001"),
             has("GB of memory, but there are 0.001 GB"));
  place.run(command + "10 --timings -o result");
  CHECK_THAT(place.printed, has(" s\tReading data/copy_number.tsv\n") && has(" s\tSegmenting\n"));
}
