#include "cli/program.hpp"

namespace {

std::string shave_inputs() {
  return "shave --copy-number data/copy_number.tsv --expression data/expression.tsv";
}

/// How many of the planted genes are not members in the result `folder`.
std::size_t missed_members(const Workplace& place, const std::string& folder) {
  return genome::absent_from(place.column(folder + "/members.tsv", "id"),
                             place.column("data/true_members.tsv", "id"))
      .size();
}

}  // namespace

TEST_CASE("shave finds planted modules, in any file order and on any thread count", "[cli]") {
  Workplace place;
  place.run("simulate shave --modules 2 --effect 1.5 --missing 0.02 -o data");
  const std::string command = shave_inputs() + " --clusters 2 --new-expression data/expression.tsv";
  place.run(command + " -o one --threads 1");
  CHECK(missed_members(place, "one") == 0);
  CHECK(contents(place / "one/members.tsv").starts_with("cluster\tid\tsign\t"));
  CHECK(contents(place / "one/clusters.tsv").starts_with("cluster\tsize\tp\t"));
  CHECK(place.column("one/clusters.tsv", "p") == Names{"0.001", "0.001"});
  CHECK(place.numbers("one/members.tsv", "stability").minCoeff() > 0.6);
  CHECK(place.numbers("one/projections.tsv", "rounds_survived").sum() == 100);
  CHECK(gap(place.numbers("one/new_profiles.tsv", "cluster2"),
            place.numbers("one/profiles.tsv", "expression").tail(40)) < 1e-8);

  place.reverse("data/copy_number.tsv");
  place.run(command + " -o two --threads 2");
  CHECK((place.tables("two") == place.tables("one")));
  CHECK(place.summary("two") == place.summary("one"));
  place.reverse("data/expression.tsv");
  place.run(command + " -o three --threads 3");
  CHECK((place.tables("three") == place.tables("one")));

  CHECK(place.shell("example_shaving data/copy_number.tsv data/expression.tsv > members.tsv") == 0);
  CHECK(missed_members(place, ".") == 0);
}

TEST_CASE("shave runs the loops, the baselines and one matrix", "[cli]") {
  Workplace place;
  place.run(
      "simulate shave --design noise --genes 500 --samples 20 --module-size 30 --effect 3 -o "
      "data");
  const auto rounds_of = [&](const std::string& arguments) {
    INFO(arguments);
    place.run(arguments + " --force -o out");
    CHECK(missed_members(place, "out") == 0);
    return place.numbers("out/rounds.tsv", "genes");
  };
  const std::string sized = shave_inputs() + " --size 30";
  CHECK(rounds_of(sized + " --precision float").size() == 1);
  CHECK(rounds_of(sized + " --algorithm 3 --permutations 19")(0) == 475);
  CHECK(place.column("out/clusters.tsv", "p") == Names{"0.05"});
  CHECK(rounds_of(sized + " --algorithm 1 --keep 0.5 --solver deflation --components 3")(0) == 250);
  CHECK(place.numbers("out/rounds.tsv", "components")(0) == 3);
  CHECK(rounds_of(sized + " --method pca")(0) == 450);
  CHECK(rounds_of(sized + " --method gsvd --angle copy-number")(0) == 475);
  CHECK(rounds_of("shave --expression data/expression.tsv --method pca --size 30")(0) == 450);
  CHECK(contents(place / "out/profiles.tsv").starts_with("cluster\tsample\texpression\n"));
  // Keeping nearly all genes in a round makes every size below 100 a candidate.
  CHECK(rounds_of("shave --copy-number data/copy_number.tsv --size auto --keep 0.99").minCoeff() ==
        5);
  CHECK(place.column("out/clusters.tsv", "size") == Names{"30"});

  place.run("simulate shave --design paper --noise 0.1 --force -o data");
  place.run(shave_inputs() + " --no-centre --size 75 --force -o out");
  CHECK(missed_members(place, "out") == place.column("data/true_members.tsv", "id").size() - 75);
}

TEST_CASE("shave follows an outcome, and names what is wrong with its arguments", "[cli]") {
  Workplace place;
  place.run("simulate shave --genes 1000 --effect 0.7 -o data");
  const std::string supervised =
      shave_inputs() + " --permutations 0 --resamples 0 --samples data/true_patterns.tsv";
  place.run(supervised + " --outcome module1 -o numbers");
  place.run(supervised + " --group module1 -o classes");
  CHECK(missed_members(place, "numbers") <= 5);
  CHECK(place.column("classes/members.tsv", "id") == place.column("numbers/members.tsv", "id"));

  place.write("samples.csv", "id,kind,same\nsample1,A,x\nsample2,B,x\nsample3,a,x\n");
  place.run(shave_inputs() +
            " --permutations 0 --resamples 0 --samples samples.csv --group kind -o few");
  CHECK(place.summary("few")["matched"]["groups"]["a"] == 2);
  CHECK_THAT(place.printed, has(R"(37 samples have no "kind")") && has(R"(only one sample ("B"))"));

  const std::vector<std::pair<std::string, std::string>> refusals{
      {" --samples samples.csv --group sort", R"(no column is called "sort")"},
      {" --samples samples.csv --outcome kind", R"(column "kind" holds "A")"},
      {" --samples samples.csv --group same", "puts 3 samples in 1 groups"},
      {" --new-expression data/true_patterns.tsv", "has none of the genes"},
      {" --size many", R"("many" is not a size)"},
      {" --size 1001", "only 1000 genes"},
      {" --clusters 0", "clusters is 0"},
      {" --keep 2 --algorithm 3", "keep is 2"},
      {" --angle shared", "add --method gsvd"},
      {" --method pca --components 3", "applies to --method ica only"}};
  for (const auto& [arguments, message] : refusals)
    CHECK_THAT(place.refused(shave_inputs() + arguments), has(message));
  CHECK_THAT(place.refused("shave"), has("there is nothing to shave"));
  CHECK_THAT(place.refused("shave --expression data/expression.tsv --method gsvd"),
             has("needs two matrices"));
  CHECK_THAT(place.refused("simulate shave --design paper --modules 2"),
             has("--modules: does not apply"));
}

TEST_CASE("the first cluster of Pollack's 37 tumours holds ERBB2 and GRB7", "[cli][published]") {
  Workplace place;
  std::filesystem::create_directory_symlink(published("data/pollack2002"), place / "data");
  REQUIRE(place.shell("gzip -dc data/copy_number.tsv.gz | cut -f 1,6- > tumours.tsv") == 0);
  const std::string command =
      "shave --copy-number tumours.tsv --expression data/expression.tsv.gz --genes data/genes.tsv";
  for (const char* probes : {"", " --probes data/probes.tsv"}) {
    place.run(command + probes + " --force -o out");
    CHECK(place.summary("out")["shaving"]["samples"] == 37);
    CHECK(
        genome::absent_from(place.column("out/members.tsv", "symbol"), {"ERBB2", "GRB7"}).empty());
  }
}
