#include "cli/program.hpp"

namespace {

const char* const study_inputs =
    " --copy-number data/copy_number.seg --expression data/expression.tsv --genes data/genes.tsv "
    "--sets data/sets.gmt --samples data/samples.tsv --survival days,dead";

/// The least q of the tests of one source against one column.
double least_q(const Workplace& place, const std::string& folder, const std::string& source,
               const std::string& column) {
  const std::string file = folder + "/sample_tests.tsv";
  const Names sources = place.column(file, "source");
  const Names columns = place.column(file, "column");
  double least = 1;
  for (Index row = 0; const double q : place.numbers(file, "q")) {
    if (sources[row] == source && columns[row] == column) least = std::fmin(least, q);
    ++row;
  }
  return least;
}

}  // namespace

TEST_CASE("dosage recovers the planted drivers, pathway, subtype and survival", "[cli]") {
  Workplace place;
  place.run("simulate dosage --sets 10 -o data");
  place.run(text("dosage", study_inputs, " -o one --threads 1"));
  const Names ranked = place.column("one/ranking.tsv", "id");
  CHECK(genome::absent_from({ranked.begin(), ranked.begin() + 20},
                            place.column("data/true_drivers.tsv", "id"))
            .empty());
  CHECK(place.column("one/association.tsv", "set").front() == "driven");
  CHECK(place.numbers("one/association.tsv", "p")(0) == 1e-4);
  CHECK(place.column("one/pairs.tsv", "check").size() == 80);
  CHECK(place.column("one/members.tsv", "id").size() == 150);
  CHECK(least_q(place, "one", "efa", "subtype") < 1e-6);
  CHECK(least_q(place, "one", "shave", "days,dead") < 0.01);

  place.reverse("data/expression.tsv");
  place.run(text("dosage", study_inputs, " -o two --threads 2"));
  CHECK((place.tables("two") == place.tables("one")));

  // The single commands give the same, or take its tables further.
  place.run(text("dlmm", study_inputs, " -o genes"));
  CHECK(contents(place / "genes/ranking.tsv") == contents(place / "one/ranking.tsv"));
  CHECK(contents(place / "genes/enrichment.tsv").starts_with("list\tset\tsize\tchosen\t"));
  place.run(text("shave", study_inputs, " -o clusters"));
  CHECK(place.column("clusters/enrichment.tsv", "list").front() == "cluster1");
  const std::string pathways =
      "efa --loss one/loss.tsv --normal one/normal.tsv --gain one/gain.tsv --probes data/genes.tsv "
      "--sets data/sets.gmt --expression data/expression.tsv --samples data/samples.tsv --factors "
      "1";
  place.run(pathways + " --residual --resamples 3 --sample-clusters 2 -o plain");
  place.run(pathways + " --adjust subtype -o adjusted");
  CHECK(place.column("plain/association.tsv", "set").front() == "driven");
  CHECK(place.numbers("adjusted/association.tsv", "F").maxCoeff() <
        place.numbers("plain/association.tsv", "F")(0) / 2);
  CHECK(place.column("plain/sample_clusters.tsv", "cluster").size() == 800);
  CHECK(place.numbers("plain/resampling.tsv", "shuffled_kl_p")(0) == 0.25);
}

TEST_CASE("dosage notices swapped samples, and explains what it cannot join", "[cli]") {
  Workplace place;
  place.run("simulate dosage --sets 1 --samples 30 -o data");
  const Names subtypes = place.column("data/samples.tsv", "subtype");
  const auto first = std::find(subtypes.begin(), subtypes.end(), "unstable");
  const Index second = std::find(first + 1, subtypes.end(), "unstable") - subtypes.begin();
  auto expression = io::read_matrix(place / "data/expression.tsv");
  std::swap(expression.samples[first - subtypes.begin()], expression.samples[second]);
  for (std::string& sample : expression.samples) sample.insert(0, "rna-");
  io::write_matrix(place / "data/expression.tsv", expression.values, expression.features,
                   expression.samples);
  CHECK_THAT(place.refused(text("dosage", study_inputs)), has("shares 0 samples"));

  std::string pairs;
  for (const std::string& sample : expression.samples)
    pairs += text(sample, ',', sample.substr(4), '\n');
  place.write("map.csv", pairs);
  const std::string inputs = text("dosage", study_inputs, " --id-map map.csv");
  place.run(inputs + " -o out");
  CHECK_THAT(place.printed, has("check whether they are swapped"));
  CHECK(place.column("out/pairs.tsv", "check")[second] == "swapped");

  place.write("data/samples.tsv", "id\tdays\tdead\tbatch\ntumour1\t5\t1\tNA\ntumour2\t7\t0\ta\n");
  CHECK_THAT(place.refused(inputs + " --adjust batch"),
             has(R"(samples.tsv:2: sample "tumour1" has no value in column "batch")"));
  place.write("data/samples.tsv", "id\tdays\tdead\ntumour1\t5\t2\n");
  CHECK_THAT(place.refused(inputs), has("write 1 for an event and 0 for censoring"));
  CHECK_THAT(
      place.refused("dosage --copy-number data/copy_number.seg --expression data/expression.tsv"),
      has("give their positions with --genes"));
  io::write_matrix(place / "turned.tsv", expression.values.transpose(), expression.samples,
                   expression.features);
  CHECK_THAT(place.refused("dlmm --copy-number turned.tsv --expression data/expression.tsv "
                           "--copy-number-scale ratio"),
             has("transpose it"));
}

TEST_CASE("copy number by gene is placed by --genes, and what is untested is not counted",
          "[cli]") {
  Workplace place;
  place.run("simulate dosage --sets 1 --samples 16 -o data");
  place.run("dlmm --copy-number data/copy_number.seg --genes data/genes.tsv -o segmented");
  place.reverse("segmented/level.tsv");
  const std::string inputs = "--copy-number segmented/level.tsv --genes data/genes.tsv ";
  place.run("dlmm " + inputs + "-o by_genes");
  place.run("dlmm " + inputs + "--probes data/genes.tsv -o by_probes");
  CHECK(place.same_tables("by_genes", "by_probes"));
  place.run("efa --calls segmented/calls.tsv --genes data/genes.tsv --sets data/sets.gmt -o sets");

  const std::string study =
      "dosage " + inputs + "--expression data/expression.tsv --sets data/sets.gmt ";
  place.write("baselines.tsv", "id\tbaseline\nTumour3\t0\n");
  place.run(study + "--permutations 0 --set-permutations 0 --baselines baselines.tsv -o untested");
  CHECK_THAT(place.printed, has("Paired 16 tumours; see"));
  CHECK_THAT(contents(place / "untested/report.html"),
             has("ranked but not tested") && has("no set was tested"));
  CHECK_THAT(place.refused(study + "--set-permutations -1"), has("--set-permutations: is -1"));
  CHECK_THAT(place.refused(study + "--size 99999"), has("--size is 99999"));
  CHECK_THAT(place.refused(study + "--expression-scale counts"), has("holds no counts"));
  CHECK_THAT(place.refused("dosge"), has(R"("dosge" is not a command; give one of simulate, cfa)"));
}

TEST_CASE("files that several steps consult may come through pipes", "[cli]") {
  Workplace place;
  place.run("simulate dosage --sets 1 --samples 16 -o data");
  place.run("dlmm --copy-number data/copy_number.seg --genes data/genes.tsv -o segmented");
  place.write("ids.tsv", "Tumour3\tThird\n");
  place.write("aliases.tsv", "OLD\tNEW\n");
  const std::string command =
      text("dlmm --expression data/expression.tsv --group subtype --permutations 0 --copy-number ",
           GENERATE("data/copy_number.seg", "segmented/level.tsv"));
  place.run(command +
            " --genes data/genes.tsv --samples data/samples.tsv --id-map ids.tsv"
            " --aliases aliases.tsv -o files");
  CHECK(place.shell(text("bash -c 'factome ", command,
                         " --genes <(cat data/genes.tsv) --samples <(cat data/samples.tsv)"
                         " --id-map <(cat ids.tsv) --aliases <(cat aliases.tsv) -o pipes'")) == 0);
  CHECK(place.same_tables("files", "pipes"));
}

TEST_CASE("batches that are numbered are adjusted for as those that are named", "[cli]") {
  Workplace place;
  place.run("simulate dosage --sets 1 --samples 18 -o data");
  place.run("dlmm --copy-number data/copy_number.seg --genes data/genes.tsv -o calls");
  std::string table = "id\tnumbered\tnamed\n";
  for (int sample = 1; sample <= 18; ++sample)
    table += text("tumour", sample, '\t', sample % 3, "\tbatch", sample % 3, '\n');
  place.write("batches.tsv", table);
  for (const char* column : {"numbered", "named"}) {
    place.run(
        text("efa --calls calls/calls.tsv --genes data/genes.tsv --sets data/sets.gmt --expression "
             "data/expression.tsv --samples batches.tsv --adjust ",
             column, " -o ", column));
  }
  CHECK(contents(place / "numbered/association.tsv") == contents(place / "named/association.tsv"));
}

TEST_CASE("dosage takes the colorectal study as it is downloaded", "[cli][published]") {
  Workplace place;
  std::filesystem::create_directory_symlink(published("data"), place / "data");
  place.shell("gzip -dc data/gene-sets/go-bp.gmt.gz | head -20 > sets.gmt");
  place.run(
      "dosage --copy-number data/tcga-crc/data_cna_hg19.seg.gz --expression "
      "data/tcga-crc/expression.tsv.gz --expression-scale counts "
      "--genes data/tcga-crc/genes.tsv --sets sets.gmt --samples "
      "data/tcga-crc/data_clinical_sample.txt --permutations 1 -o out");
  CHECK(place.column("out/pairs.tsv", "sample").size() == 83);
  Indices best = descending_order(place.numbers("out/ranking.tsv", "correlation"));
  best.resize(100);
  const Names chromosomes = pick(place.column("out/ranking.tsv", "chromosome"), best);
  CHECK(std::count(chromosomes.begin(), chromosomes.end(), "20") +
            std::count(chromosomes.begin(), chromosomes.end(), "8") >
        60);
  CHECK(least_q(place, "out", "efa", "ANEUPLOIDY_SCORE") < 1e-6);
}
