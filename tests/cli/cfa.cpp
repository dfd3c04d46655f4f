#include "cli/program.hpp"

namespace {

const std::string two_colours =
    "cfa --targets data/targets.tsv --red data/red.tsv --green data/green.tsv";
const std::string resistant = " --contrast 'resistant = (CP70 + C30 + C200) / 3 - A2780'";

Names significant(const Workplace& place, const std::string& folder, const char* column = "id") {
  Names ids = place.column(folder + "/tests.tsv", column);
  ids.resize((place.numbers(folder + "/tests.tsv", "q").array() <= 0.05).count());
  return ids;
}

/// Writes each array as GenePix results, every other one with its spots reversed.
void write_scanner_files(const Workplace& place) {
  const auto red = io::read_matrix(place / "data/red.tsv");
  const auto green = io::read_matrix(place / "data/green.tsv");
  const Names cy3 = place.column("data/targets.tsv", "Cy3");
  const Names cy5 = place.column("data/targets.tsv", "Cy5");
  io::TableWriter targets(place / "data/scans.tsv");
  targets.row("Name", "FileName", "Cy3", "Cy5");
  for (Index array = 0; array < red.values.cols(); ++array) {
    targets.row(red.samples[array], text(array, ".gpr"), cy3[array], cy5[array]);
    io::TableWriter file(place / text("data/", array, ".gpr"));
    file.row("Block", "Row", "Column", "ID", "F635 Mean", "F532 Mean", "B635 Median",
             "B532 Median");
    for (Index line = 0; line < red.values.rows(); ++line) {
      const Index spot = array % 2 == 0 ? red.values.rows() - 1 - line : line;
      file.row(1, spot / 20 + 1, spot % 20 + 1, red.features[spot], red.values(spot, array),
               green.values(spot, array), 0, 0);
    }
    file.close();
  }
  targets.close();
}

}  // namespace

TEST_CASE("cfa finds planted genes, in any file order and on any thread count", "[cli]") {
  Workplace place;
  place.run("simulate cfa --genes 8000 --batch 1.5 --graded 0 -o data");
  place.run(two_colours + resistant + " -o one --threads 1");
  CHECK(contents(place / "one/tests.tsv").starts_with("contrast\tid\teffect\tt\tq\nresistant\t"));
  const auto truth = io::read_matrix(place / "data/true_genes.tsv");
  const Names selected = significant(place, "one");
  const genome::NameIndex index(truth.features);
  const auto false_ones = std::count_if(
      selected.begin(), selected.end(),
      [&](const std::string& id) { return truth.values(index.rows(id).at(0), 0) == 0; });
  CHECK(selected.size() > 220);  // Of 400.
  CHECK(false_ones < 25);        // 13 are expected.
  CHECK(std::abs(place.numbers("one/arrays.tsv", "artefact1")
                     .dot(place.numbers("data/true_batch.tsv", "pattern").normalized())) > 0.99);

  place.reverse("data/red.tsv");
  place.shell(
      "(head -1 data/targets.tsv; tail -n +2 data/targets.tsv | tac) > t; mv t data/targets.tsv");
  place.run(two_colours + resistant + " -o two --threads 2");
  CHECK((place.tables("two") == place.tables("one")));

  CHECK(place.shell("example_cfa data/targets.tsv data/red.tsv data/green.tsv "
                    "'(CP70 + C30 + C200) / 3 - A2780' > example.tsv") == 0);
  CHECK(place.column("example.tsv", "id").size() == selected.size());
}

TEST_CASE("cfa reads scanner files as it reads their matrices", "[cli]") {
  Workplace place;
  place.run("simulate cfa --genes 600 --missing 0.02 -o data");
  write_scanner_files(place);
  place.run(two_colours + resistant + " -o matrices");
  place.run("cfa --targets data/scans.tsv -o scans" + resistant);
  CHECK(place.column("scans/tests.tsv", "t") == place.column("matrices/tests.tsv", "t"));
  CHECK(contents(place / "scans/loadings.tsv") == contents(place / "matrices/loadings.tsv"));
  place.shell("sed -i '$d' data/0.gpr");
  CHECK_THAT(place.refused("cfa --targets data/scans.tsv"), has("0.gpr: has 599 spots"));
}

TEST_CASE("cfa applies the paper's rule, to factors or to rotated ones", "[cli]") {
  Workplace place;
  place.run("simulate cfa --genes 4000 --variance-df 0 -o data");
  place.run(two_colours + " --rule paper -o plain");
  CHECK_THAT(place.printed, has("uncalibrated"));
  CHECK(contents(place / "plain/selected.tsv").starts_with("factor\tid\tscore\tfdr\n1\t"));
  CHECK(place.numbers("plain/factors.tsv", "confirmed").sum() == 2);
  CHECK(place.numbers("plain/noise_curve.tsv", "score").size() == 4000);
  CHECK(place.column("plain/overlaps.tsv", "second") == Names{"2"});
  CHECK_FALSE(exists(place / "plain/tests.tsv"));

  place.run(two_colours + resistant + " --contrast 'C200 - CP70' --rule paper --rotate -o turned");
  CHECK(io::read_matrix(place / "turned/rotated_scores.tsv").samples ==
        Names{"resistant", "C200 - CP70"});
  CHECK(place.column("turned/selected.tsv", "factor").back() == "C200 - CP70");
}

TEST_CASE("cfa takes ratios, expression, batches, replicates and weights", "[cli]") {
  Workplace place;
  place.write("values.tsv",
              "id\ta\tb\tc\td\te\tf\tunused\ng1\t1\t2\t4\t7\t5\t9\t0\ng2\t3\t1\t2\t2\t-1\t1\t0\n"
              "g3\t2\t5\t3\t3\t4\t1\t0\ng4\t1\t1\t1\t1\t1\t1\t0\n");
  place.write("weights.tsv",
              "id\ta\tb\tc\td\te\tf\tunused\ng1\t1\t1\t0\t1\t1\t1\t1\ng2\t1\t1\t1\t1\t1\t1\t1\n"
              "g3\t1\t1\t1\t1\t1\t1\t1\ng4\t1\t1\t1\t1\t1\t1\t1\n");
  place.write(
      "targets.csv",
      "id,Cy3,Cy5,day,rna\na,r,x,1,one\nb,r,x,1,one\nc,r,x,2,\nd,r,y,1,\ne,r,y,2,\nf,r,y,2,\n");
  place.write("spots.tsv", "id\tName\ng1\tfirst\n");
  const auto effect = [&](const std::string& arguments) {
    place.run("cfa --targets targets.csv --no-artefacts --force -o out " + arguments);
    const Names ids = place.column("out/tests.tsv", "id");
    CHECK(ids.back() == "g4");
    return place.numbers("out/tests.tsv",
                         "effect")(std::find(ids.begin(), ids.end(), "g1") - ids.begin());
  };
  const std::string expression = "--expression values.tsv --group Cy5 ";
  CHECK_THAT(effect(expression + "--spots spots.tsv"), near(7 - 7.0 / 3, 1e-8));
  CHECK_THAT(place.printed, has("\"unused\") are not in the targets"));
  CHECK_THAT(contents(place / "out/tests.tsv"), has("\tfirst\n"));
  CHECK_THAT(effect(expression + "--adjust day"), near((5.5 + 3) / 2, 1e-8));
  CHECK_THAT(effect(expression + "--covariate day"), near((5.5 + 3) / 2, 1e-8));
  CHECK_THAT(effect(expression + "--replicates rna"), near(7 - (1.5 + 4) / 2, 1e-8));
  CHECK_THAT(effect(expression + "--weights weights.tsv"), near(7 - 1.5, 1e-8));
  CHECK_THAT(effect("--ratios values.tsv --normalised --contrast y"), near(7, 1e-8));

  const std::string start = "cfa --targets targets.csv ";
  CHECK_THAT(place.refused(start + "--ratios values.tsv --contrast y"), has("no dye is swapped"));
  CHECK_THAT(place.refused(start + expression + "--reference z"),
             has("--reference is \"z\", which no array holds"));
  CHECK_THAT(place.refused(start + expression + "--adjust Cy5"), has("told from the batches"));
  CHECK_THAT(place.refused(start + expression + "--replicates day"),
             has("targets.csv:5: array \"d\" holds other samples"));
  CHECK_THAT(place.refused(start + expression + "--expression-scale counts"),
             has("for \"g2\" in \"e\" the count is -1"));
  place.write("slips.csv", "id,group,age\na,x,31\nb,x,45\nc,X,52\nd,y,38\ne,y,61\nf,y,45\n");
  const std::string slips = "cfa --samples slips.csv --expression values.tsv --group group ";
  CHECK_THAT(place.refused(slips), has(R"(slips.csv:4: "X" and "x" differ only in letter case)"));
  CHECK_THAT(place.refused(slips + "--adjust age"), has("give it to --covariate"));
  CHECK_THAT(place.refused(slips + "--min-reads 5"), has("--min-reads has no effect without"));
  CHECK_THAT(place.refused(start + expression + "--weights values.tsv"), has("has weight 3"));
  CHECK_THAT(place.refused(start + "--red values.tsv --green values.tsv"), has("holds logarithms"));
  CHECK_THAT(place.refused(start + "--ratios weights.tsv"), has("holds no log2 ratios"));
  CHECK_THAT(place.refused(start), has("which is no file"));
}

TEST_CASE("cfa finds the known genes of swirl and pasilla", "[cli][published]") {
  Workplace place;
  const std::string swirl = published("data/twocolor-swirl");
  place.run(
      text("cfa --targets ", swirl, "/SwirlSample.txt --layout ", swirl, "/fish.gal -o swirl"));
  const Names names = significant(place, "swirl", "name");
  REQUIRE(names.size() > 10);
  for (const char* gene : {"BMP2", "Dlx3"})
    CHECK(std::count(names.begin(), names.begin() + 10, gene) == 2);

  const std::string pasilla = published("data/counts-pasilla");
  place.run(text(
      "cfa --targets ", pasilla, "/targets.tsv --expression ", pasilla,
      "/counts.tsv.gz --expression-scale counts --group condition --adjust library -o pasilla"));
  const Names ids = significant(place, "pasilla");
  CHECK(std::count(ids.begin(), ids.end(), "FBgn0261552") == 1);  // The gene that was knocked down.
}
