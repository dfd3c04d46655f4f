#include "cli/program.hpp"

TEST_CASE("a folder of CNVkit files gives what one SEG file gives", "[cli]") {
  Workplace place;
  place.run("simulate dosage --genes 440 --samples 6 --sets 1 -o data");
  const genome::Segments segments = io::read_segments(place / "data/copy_number.seg");
  create_directory(place / "cnvkit");
  for (Index sample = 0; const Indices& rows : segments.by_sample()) {
    io::TableWriter table(place / "cnvkit" / (segments.samples[sample++] + ".cns"));
    table.row("chromosome", "start", "end", "gene", "log2", "probes");
    for (const genome::Segment& segment : pick(segments.rows, rows)) {
      table.row("chr" + segment.locus.chromosome, segment.locus.start - 1, segment.locus.end, "-",
                segment.value, segment.markers);
    }
    table.close();
  }
  place.run("dlmm --copy-number data/copy_number.seg --genes data/genes.tsv --no-report -o seg");
  place.run("dlmm --copy-number cnvkit --genes data/genes.tsv --no-report -o folder");
  CHECK((place.tables("folder") == place.tables("seg")));
}

TEST_CASE("efa takes CGHcall's table, old symbols, and says what it could not match", "[cli]") {
  Workplace place;
  place.write("called.tsv",
              "Name\tChromosome\tStart\tEnd\tsegmented.a\tcalls.a\tcalls.b\tcalls.c\tcalls.d\n"
              "OLD\t1\t1\t2\t0.4\t1\t0\t0\t1\nB\t1\t5\t6\t0.4\t1\t0\t-1\t1\nC\t2\t1\t2\t0\t0\t0\t-"
              "1\t1\n1-Mar\t3\t1\t2\t0\t0\t1\t0\t0\n");
  place.write("sets.gmt", "one\t\tNEW\tB\tC\t1-Mar\n");
  place.write("aliases.csv", "alias,symbol\nOLD,NEW\n");
  place.run("efa --calls called.tsv --sets sets.gmt --aliases aliases.csv --factors 1 -o out");
  CHECK(place.column("out/scores.tsv", "sample") == Names{"a", "b", "c", "d"});
  CHECK(place.column("out/parameters.tsv", "id") == Names{"OLD", "B", "C"});
  CHECK_THAT(place.printed, has("a spreadsheet turned into dates"));
  place.write("mouse.gmt", "one\t\t12189\t13006\n");
  CHECK_THAT(
      place.refused("efa --calls called.tsv --sets mouse.gmt"),
      has(R"(no member ("12189", "13006") is an id or symbol of the data ("OLD", "B", "C", ...))"));
}
