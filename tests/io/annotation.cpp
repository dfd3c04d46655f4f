#include <factome/io/annotation.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("annotation columns are known by name", "[io]") {
  const Scratch scratch;
  const auto annotation = io::read_annotation(scratch.write(
      "a.csv",
      "Probe,Note,End,START,Chrom,Gene Symbol\np1,\"a, b\",200000,1e+05,chrX,TP53\np2,,,,NA,NA\n"));
  CHECK(annotation.ids == Names{"p1", "p2"});
  CHECK(annotation.symbols == Names{"TP53", ""});
  CHECK((annotation.loci == std::vector<genome::Locus>{{"X", 100'000, 200'000}, {}}));

  io::write_annotation(scratch / "b.tsv", annotation);
  CHECK(contents(scratch / "b.tsv") ==
        "id\tchromosome\tstart\tend\tsymbol\np1\tX\t100000\t200000\tTP53\np2\tNA\tNA\tNA\tNA\n");
  CHECK(io::read_annotation(scratch.write("d", "id,chr,pos\np1,7.0,5.0\n")).loci[0].chromosome ==
        "7");
  CHECK(io::read_annotation(scratch.write("c", "id\tsymbol\np1\tMYC\n")).symbols == Names{"MYC"});
}

TEST_CASE("bad annotation is refused with its line", "[io]") {
  const Scratch scratch;
  const auto read = [&](const std::string& bytes) {
    return io::read_annotation(scratch.write("a", bytes));
  };
  CHECK_REFUSED(read("id\tx\ty\np\t1\t2\n"), R"(a:1: the columns are "id", "x", "y")");
  CHECK_REFUSED(read("id\tchr\tstart\tend\np\t1\t20\t10\n"), "a:2: the end lies before the start");
  CHECK_REFUSED(read("id\tchr\tstart\tend\np\t1\t2.5\t10\n"), "which is not a position");
}
