#include "cli/program.hpp"

TEST_CASE("farms gives one result from scans or a matrix, and again from a frozen model", "[cli]") {
  Workplace place;
  place.run("simulate farms --sets 300 --arrays 8 --tables -o data");
  place.run(
      "farms --cdf data/probe_map.tsv data/*.CEL --save-model one/frozen.model -o one --threads 1");
  const std::string expression = contents(place / "one/expression.tsv");
  CHECK(expression.starts_with("id\tarray1\tarray2\t"));
  CHECK(contents(place / "one/calls.tsv").starts_with("id\tvar_z\tcall\tflat\t"));
  const Eigen::ArrayXd var_z = place.numbers("one/calls.tsv", "var_z");
  const Eigen::ArrayXd changed = place.numbers("data/true_sets.tsv", "changed");
  CHECK(((var_z < 0.5) == (changed > 0)).count() > 270);

  place.shell("gzip data/array3.CEL");
  place.run("farms --cdf data/probe_map.tsv data -o two --threads 2");
  CHECK(contents(place / "two/expression.tsv") == expression);
  place.run("farms --model one/frozen.model data -o again");
  CHECK(place.same_tables("again", "two"));
  place.run("farms --model one/frozen.model data/array5.CEL -o alone");
  CHECK(place.column("alone/expression.tsv", "array5") ==
        place.column("one/expression.tsv", "array5"));
  place.run("farms --intensities data/intensities.tsv -o matrix");
  CHECK(gap(io::read_matrix(place / "matrix/expression.tsv").values,
            io::read_matrix(place / "one/expression.tsv").values) < 1e-7);

  place.run(
      "farms --cdf data/probe_map.tsv data --preset mas5 --scale-to 100 --probe-table -o mas");
  CHECK(gap(place.numbers("mas/signal.tsv", "array1").array().log() / std::numbers::ln2,
            place.numbers("mas/expression.tsv", "array1")) < 1e-8);
  CHECK(place.column("mas/detection.tsv", "array1").size() == 300);
  CHECK(place.column("mas/probes.tsv", "loading").size() == 3300);
  CHECK(place.shell("example_farms data/probe_map.tsv data/*.CEL* | wc -l") == 0);
  CHECK(std::stol(place.printed) == (var_z < 0.5).count());
}

TEST_CASE("farms names the file and the probe at fault, and protects other files", "[cli]") {
  Workplace place;
  place.run("simulate farms --sets 50 --arrays 4 -o data");
  const std::string inputs = "farms --cdf data/probe_map.tsv data";
  CHECK_THAT(place.refused("farms --cdf data/probe_map.tsv data/array1.CEL"),
             has("apply a frozen model"));
  CHECK_THAT(place.refused(inputs + " data/array1.CEL"), has("would be called \"array1\""));
  CHECK_THAT(place.refused(inputs + " --pm-correction subtract-mm"), has("--floor is not set"));
  CHECK_THAT(place.refused(inputs + " --preset lfarms --save-model m"), has("cannot be frozen"));
  CHECK_THAT(place.refused(inputs + " --force --save-model data/probe_map.tsv"),
             has("is an input"));
  CHECK_THAT(place.refused(inputs + " --force --save-model data/array2.CEL"), has("is an input"));
  CHECK_THAT(place.refused(inputs + " --save-model data/true_sets.tsv"), has("--force"));

  io::Cel cel = io::read_cel(place / "data/array2.CEL");
  const genome::Cell cell = io::read_chip(place / "data/probe_map.tsv").pm[13];
  cel.intensities(cell.x + cel.width * cell.y) = 0;
  io::write_cel(place / "data/array2.CEL", cel);
  CHECK_THAT(place.refused(inputs + " --save-model m"),
             has(R"(array2.CEL: at probe 3 of set "set2_at")"));
  CHECK_FALSE(exists(place / "m"));
}
