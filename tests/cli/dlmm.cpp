#include "cli/program.hpp"

namespace {

const std::string cohort_inputs =
    "dlmm --copy-number data/copy_number.tsv --probes data/probes.tsv --expression "
    "data/expression.tsv --genes data/genes.tsv";

}  // namespace

TEST_CASE("dlmm finds planted truth, in any file order and on any thread count", "[cli]") {
  Workplace place;
  place.run("simulate dlmm --chromosomes 4 --effect 6 --confounding 0 -o data");
  place.run(cohort_inputs + " -o one --threads 1");
  const auto states = io::read_matrix(place / "data/true_states.tsv");
  const auto calls = io::read_matrix(place / "one/calls.tsv");
  CHECK(calls.features == states.features);
  CHECK((calls.values.array() != states.values.array()).count() < 15);  // Of 30,000.
  CHECK(contents(place / "one/ranking.tsv")
            .starts_with("id\tscore\tq\tcorrelation\tcorrelation_q\t"));
  CHECK(place.numbers("one/ranking.tsv", "q").head(40).maxCoeff() <
        0.05);  // 40 genes lie in windows.
  CHECK(place.numbers("one/segments.seg", "num.mark").sum() == 30'000);

  place.reverse("data/copy_number.tsv");
  place.run(cohort_inputs + " -o two --threads 2");
  CHECK((place.tables("two") == place.tables("one")));
  CHECK(place.summary("two") == place.summary("one"));

  place.run(
      "efa --loss one/loss.tsv --normal one/normal.tsv --gain one/gain.tsv --factors 1 -o factors");
  CHECK(place.shell("example_dlmm data/copy_number.tsv data/probes.tsv data/expression.tsv "
                    "data/genes.tsv > example.tsv") == 0);
  const Names ranked = place.column("one/ranking.tsv", "id");
  CHECK(
      genome::absent_from(place.column("example.tsv", "id"), {ranked.begin(), ranked.begin() + 40})
          .empty());
}

TEST_CASE("dlmm takes normal samples, two groups and fixed baselines", "[cli]") {
  Workplace place;
  place.run("simulate dlmm --design harder --probes 200 --samples 6 -o data");
  place.write("samples.csv",
              "id,Type\nsample1,Normal\nsample2,A\nsample3,A\nsample4,B\nsample5,B\nsample6,NA\n");
  place.write("baselines.tsv", "id\tbaseline\nsample2\t-1\n");
  place.run(
      cohort_inputs +
      " --samples samples.csv --group type --normal-group normal --baselines baselines.tsv -o out");
  CHECK(place.numbers("out/normal.tsv", "sample1").isOnes(0));
  CHECK(place.numbers("out/gain.tsv", "sample2").minCoeff() > 0.99);
  const auto scores = io::read_matrix(place / "out/scores.tsv").values;
  CHECK(gap(place.numbers("out/gene_groups.tsv", "B - A"),
            (scores.col(3) + scores.col(4) - scores.col(1) - scores.col(2)) / 2) < 1e-9);

  CHECK_THAT(place.refused(cohort_inputs + " --samples samples.csv --group kind"),
             has(R"(samples.csv:1: no column is called "kind")"));
  CHECK_THAT(place.refused(cohort_inputs + " --samples samples.csv --group type --normal-group N"),
             has(R"(no sample is in group "N")"));
  CHECK_THAT(place.refused(cohort_inputs + " --max-normal-sd 0"), has("--max-normal-sd is 0"));
  CHECK_THAT(
      place.refused("dlmm --copy-number data/copy_number.tsv --expression data/expression.tsv"),
      has("give their positions with --genes"));
  CHECK_THAT(place.refused("dlmm --copy-number data/true_states.tsv"), has("which are calls"));
  CHECK_THAT(place.refused(cohort_inputs + " --segmented-sd 1e-200"),
             has("--segmented-sd is 1e-200"));
  CHECK_THAT(place.refused(cohort_inputs + " --baseline 30"), has("baseline"));
  CHECK_THAT(
      place.refused("dlmm --copy-number data/copy_number.tsv --expression data/true_genes.tsv"),
      has("shares 0 samples"));
}

TEST_CASE("on the Pollack files as they come, ERBB2 and GRB7 are among the top ten",
          "[cli][published]") {
  Workplace place;
  std::filesystem::create_directory_symlink(published("data/pollack2002"), place / "data");
  place.run(
      "dlmm --copy-number data/copy_number.tsv.gz --probes data/probes.tsv --expression "
      "data/expression.tsv.gz --genes data/genes.tsv -o out");
  const Names symbols = place.column("out/ranking.tsv", "symbol");
  CHECK(genome::absent_from({symbols.begin(), symbols.begin() + 10}, {"ERBB2", "GRB7"}).empty());
  CHECK_THAT(place.printed, has("probes on X, Y or MT are left out"));
}
