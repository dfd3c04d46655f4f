#include <factome/stats/ranks.hpp>

#include "cli/program.hpp"

namespace {

std::string soft_inputs(const Path& folder, const std::string& ending = ".tsv") {
  std::string arguments;
  for (const std::string state : {"loss", "normal", "gain"})
    arguments += text(" --", state, " '", (folder / state).string(), ending, "'");
  return arguments;
}

}  // namespace

TEST_CASE("efa ranks planted sets first, in any file order and on any thread count", "[cli]") {
  Workplace place;
  place.run("simulate efa --missing 0.02 -o data");
  const std::string command =
      "efa" + soft_inputs("data") + " --sets data/sets.gmt --probes data/probes.tsv";
  place.run(command + " -o one --threads 1");

  const Names ranked = place.column("one/sets.tsv", "set");
  REQUIRE(ranked.size() == 10);
  for (std::size_t rank = 0; rank < 10; ++rank)
    CHECK(ranked[rank].starts_with(rank < 5 ? "driven" : "noise"));
  CHECK(stats::pearson(place.numbers("one/scores.tsv", "factor1").head(60),
                       place.numbers("data/true_scores.tsv", "factor1")) > 0.85);
  CHECK(
      contents(place / "one/parameters.tsv")
          .starts_with(
              "set\tid\tloss_alpha\tloss_beta1\tloss_beta2\tgain_alpha\tgain_beta1\tgain_beta2\n"));
  CHECK(place.summary("one")["convergence"]["sets"]["converged"] == 10);
  CHECK(place.summary("one")["options"]["starts"] == 5);

  place.reverse("data/loss.tsv");
  place.reverse("data/gain.tsv");
  place.run(command + " -o two --threads 2");
  CHECK(place.tables("two") == place.tables("one"));
  CHECK(place.summary("two") == place.summary("one"));

  CHECK(
      place.shell(
          "example_efa data/loss.tsv data/normal.tsv data/gain.tsv data/sets.gmt > example.tsv") ==
      0);
  CHECK(gap(place.numbers("example.tsv", "kl").head(5),
            place.numbers("one/sets.tsv", "kl").head(5)) < 1e-4);
}

TEST_CASE("efa's tables hold mirt's minimum", "[cli]") {
  Workplace place;
  const Path mirt = fixture("efa/sim-1f");
  place.run(text("efa --calls '", mirt.string(),
                 "/calls.tsv' --factors 1 --loading-sd inf --intercept-sd inf --tolerance 1e-10 -o "
                 "out --method ",
                 GENERATE("auto", "Gauss-Hermite")));
  CHECK(place.column("out/sets.tsv", "set") == Names{"all"});
  CHECK_THAT(place.numbers("out/sets.tsv", "loss")(0),
             near(std::stod(contents(mirt / "loss.txt")), 1e-4));
  CHECK(gap(place.numbers("out/parameters.tsv", "gain_alpha"),
            place.numbers(mirt / "parameters.tsv", "gain_alpha")) < 1e-3);
  CHECK(gap(place.numbers("out/scores.tsv", "factor1").cwiseAbs(),
            place.numbers(mirt / "scores.tsv", "z1").cwiseAbs()) < 1e-3);
}

TEST_CASE("efa takes six states, weights, symbols and a choice of factors", "[cli]") {
  Workplace place;
  place.run("simulate efa --states 6 --noise 0 --features 20 --factors 1 --sets 1 -o data");
  place.run("efa" + soft_inputs("data") +
            " --double-loss data/double_loss.tsv --double-gain data/double_gain.tsv "
            "--amplification data/amplification.tsv --choose aic -o soft");
  place.run("efa --calls data/calls.tsv --choose aic -o hard");
  CHECK(place.same_tables("soft", "hard"));
  CHECK(place.column("hard/sets.tsv", "factors") == Names{"1"});
  CHECK(place.column("hard/scores.tsv", "factor2") == Names(60, "NA"));

  std::string weights = "id,weight\n";
  for (int probe = 20; probe > 0; --probe)
    weights += text("probe", probe, ',', probe <= 5 ? 1 : 0, '\n');
  place.write("weights.csv", weights);
  place.write("sets.gmt",
              "=a\t\tGENE1\tgene2\tprobe3\tGENE4\tGENE5\n="
              "a\t\tGENE6\tGENE7\tGENE8\ntiny\t\tGENE1\tabsent\n");
  place.run("efa --calls data/calls.tsv --weights weights.csv -o weighted");
  place.run(
      "efa --calls data/calls.tsv --weights weights.csv --probes data/probes.tsv --sets sets.gmt "
      "-o sets");
  CHECK(place.column("sets/sets.tsv", "set") == Names{"'=a"});
  CHECK(gap(place.numbers("sets/sets.tsv", "objective"),
            place.numbers("weighted/sets.tsv", "objective")) < 1e-4);
  CHECK(place.summary("sets")["dropped"]["sets"][0]["set"] == "tiny");
  CHECK(place.summary("sets")["dropped"]["sets"][1]["set"] == "=a (2)");
}

TEST_CASE("efa refuses bad input with its place", "[cli]") {
  Workplace place;
  place.write("loss.tsv", "id\ta\tb\tc\nz\t0\t0\t0\ny\t0\t0.3\t0\n");
  place.write("normal.tsv", "id\ta\tb\tc\nz\t1\t1\t1\ny\t1\t0.5\t1\n");
  place.write("gain.tsv", "id\ta\tb\tc\nz\t0\t0\t0\ny\t0\t0\t0\n");
  place.write("other.tsv", "id\ta\tb\td\nz\t0\t0\t0\ny\t0\t0\t0\n");
  CHECK_THAT(place.refused("efa" + soft_inputs("")),
             has(R"(loss.tsv:3: at feature "y", sample "b" the probabilities sum to 0.8)"));
  CHECK_THAT(place.refused("efa --loss loss.tsv --normal normal.tsv --gain other.tsv"),
             has(R"(other.tsv: lacks 1 of the 3 samples of loss.tsv ("c"))"));
  CHECK_THAT(place.refused("efa --calls loss.tsv"),
             has(R"(loss.tsv:3: at feature "y", sample "b" the call is 0.3)"));
  CHECK_THAT(place.refused("efa --calls absent.tsv"), has("absent.tsv: cannot be opened"));
  CHECK_THAT(place.refused("efa"), has("give --loss, --normal and --gain, or --calls"));
  CHECK_THAT(place.refused("efa --calls gain.tsv --normal normal.tsv"), has("excludes"));
  CHECK_THAT(place.refused("efa --calls gain.tsv --factors 3"),
             has("factome: --factors is 3, which needs at least 4 samples"));
  CHECK_THAT(place.refused("efa --calls gain.tsv --method magic"), has("--method"));
  place.write("sets.gmt", "s\tNA\tTP53\tMYC\n");
  CHECK_THAT(place.refused("efa --calls gain.tsv --sets sets.gmt"),
             has(R"(no member ("TP53", "MYC") is an id or symbol of the data ("y", "z"))"));
}

TEST_CASE("on 250 Pollack pathways factor 1 is the proportion of aberrations", "[cli][published]") {
  Workplace place;
  const Path data = published("data/calls-pollack2002");
  const std::string command =
      text("efa", soft_inputs(data, ".tsv.gz"), " --sets '", data.string(), "/go250.gmt'");
  place.run(command + " -o one --threads 1");
  place.run(command + " -o two --threads 2");
  CHECK((place.tables("one") == place.tables("two")));
  CHECK(contents(place / "one/summary.json") == contents(place / "two/summary.json"));
  CHECK(place.summary("one")["convergence"]["sets"]["converged"] == 250);

  Vector<double> correlations = place.numbers("one/sets.tsv", "factor1_aberration").cwiseAbs();
  std::sort(correlations.begin(), correlations.end());
  CHECK(correlations(124) >= 0.93);  // The paper's median.
  const Vector<double> kl = place.numbers("one/sets.tsv", "kl");
  CHECK(std::is_sorted(kl.begin(), kl.end(), std::greater()));
}

TEST_CASE("states that are part of loss and gain are subtracted from them", "[cli]") {
  Workplace place;
  place.run("simulate efa --states 4 --features 20 --sets 1 -o data");
  const std::string command =
      "efa" + soft_inputs("data") + " --amplification data/amplification.tsv";
  place.run(command + " -o apart");
  const auto gain = io::read_matrix(place / "data/gain.tsv");
  io::write_matrix(place / "data/gain.tsv",
                   gain.values + io::read_matrix(place / "data/amplification.tsv").values,
                   gain.features, gain.samples);
  place.run(command + " -o nested");
  CHECK_THAT(place.printed, has("subtracted"));
  CHECK(gap(place.numbers("nested/scores.tsv", "factor1"),
            place.numbers("apart/scores.tsv", "factor1")) < 1e-6);
}
