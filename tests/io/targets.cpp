#include <factome/io/targets.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("a sample table keeps every column as text", "[io]") {
  const Scratch scratch;
  const Path path =
      scratch.write("samples.csv", "# A comment\nid,Age,type\ns1,41.5,null\ns2,007,\n");
  const io::SampleTable samples = io::read_sample_table(path);
  CHECK(samples.ids() == Names{"s1", "s2"});
  CHECK(samples.column("age") == Names{"41.5", "007"});
  CHECK(gap(samples.numbers("AGE"), Vector<double>{{41.5, 7}}) == 0);
  CHECK(keep_rows(samples, {0}).labels("type") == Names{"null"});
  CHECK_REFUSED(samples.labels("type"), "samples.csv:4: column \"type\" has no value");
  CHECK_REFUSED(samples.numbers("id"), "samples.csv:3: column \"id\" holds \"s1\"");
  CHECK_REFUSED(samples.column("sex"),
                R"(samples.csv:2: no column is called "sex"; name one of "Age", "type")");

  const auto series = io::read_sample_table(fixture("../fuzz/seeds/samples/series"));
  CHECK((series.ids() == Names{"a", "b"} && series.header == Names{"id", "title", "age", "sex"}));
  CHECK(series.column("sex") == Names{"", "f"});
  CHECK(io::read_sample_table(fixture("../fuzz/seeds/samples/clinical")).ids() == Names{"p-01"});
}

TEST_CASE("targets give dyes, files and names under their usual headings", "[io]") {
  const Scratch scratch;
  for (const char* name : {"a.gpr", "b.gpr.gz", "a3", "b3"}) scratch.write(name, "x");
  const auto read = [&](const std::string& bytes) {
    return io::read_targets(scratch.write("targets", bytes));
  };

  const io::SampleTable limma =
      read("Slide\tFileName\tCy3\tCy5\tRIN.Cy3\n1\ta.gpr\tx\ty\t9\n1\tb.gpr\ty\tx\t9\n");
  CHECK(io::dye_samples(limma, "Cy3") == Names{"x", "y"});
  CHECK(io::array_names(limma) == Names{"a.gpr", "b.gpr"});
  CHECK(io::array_files(limma)[1].file == scratch / "b.gpr.gz");
  CHECK(io::match_rows(limma, {{"c", "b", "a"}, "matrix"}) == Indices{2, 1});
  CHECK_REFUSED(io::match_rows(limma, {{"a", "c"}, "matrix"}),
                "targets:3: \"b.gpr\" is not among the names of matrix");

  const io::SampleTable imagene =
      read("FileNameCy3\tFileNameCy5\texperiment Cy5\tName\na3\tb3\twild type\tfirst\n");
  CHECK(io::dye_samples(imagene, "Cy5") == Names{"wild type"});
  CHECK(io::array_names(imagene) == Names{"first"});
  CHECK(io::array_files(imagene)[0].cy3 == scratch / "a3");
  CHECK_REFUSED(io::dye_samples(imagene, "Cy3"), "no column is called \"Cy3\"");

  CHECK_REFUSED(io::array_files(read("Names\tCy3\nc.gpr\tx\n")), "c.gpr\", which is no file");
  CHECK_REFUSED(io::array_names(read("Name\tCy3\na\tx\na\tx\n")),
                "no column tells all arrays apart");
  CHECK_REFUSED(io::match_rows(read("Name\tCy3\na\tx\na\ty\n"), {{"a"}, "matrix"}), "occurs twice");
  CHECK_REFUSED(read("Name\tCy3\n"), "no rows follow");
}
