#include <factome/core/random.hpp>
#include <factome/io.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("every layout of a matrix gives the same values", "[io]") {
  const std::string saved = GENERATE(
      as<std::string>{}, "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t1.5\t\nMYC\t4609\t-2\t3\n",
      "Gene Symbol\tLocus ID\tCytoband\ta\tb\nTP53\t7157\t17p\t1.5\tNA\nMYC\t4609\t8q\t-2\t3\n",
      "clone,CHROMOSOME,START_POS,END_POS,a,b\nTP53,17,1,2,1.5,NA\nMYC,8,1,2,-2,3\n",
      "id\ta\tb\tsymbol\nTP53\t1.5\tNA\tx\nMYC\t-2\t3\ty\n",
      "Hybridization REF\ta\tb\nComposite Element REF\tlog2\tlog2\nTP53\t1.5\tnull\nMYC\t-2\t3\n",
      "Hugo_Symbol\tSample_Id\tValue\nTP53\ta\t1.5\nMYC\ta\t-2\nMYC\tb\t3\n",
      "#1.2\t\t\t\n2\t2\t\t\nName\tDescription\ta\tb\nTP53\tna\t1.5\t\nMYC\t5\t-2\t3\n",
      "#1.3\n2\t2\t2\t1\nid\tx\ty\ta\tb\ndose\tna\tna\t5\t7\nTP53\t1\tp\t1.5\tNaN\nMYC\t2\tq\t-"
      "2\t3\n",
      "#1.3\n2\t2\t0\t0\nid\ta\tb\nTP53\t1.5\tNaN\nMYC\t-2\t3\n",
      "!Series_title\t\"one\ntwo\"\n\n!Sample_title\t\"x\ny\"\t\"z\"\n!series_matrix_table_"
      "begin\n\"ID_REF\"\t\"a\"\t\"b\"\n\"TP53\"\t1.5\tnull\n\"MYC\"\t-2\t3\n!series_matrix_table_"
      "end\n");
  CAPTURE(saved);
  const Scratch scratch;
  auto matrix = io::read_matrix(scratch.write("m.txt", saved));
  CHECK(matrix.features == Names{"TP53", "MYC"});
  REQUIRE(matrix.samples == Names{"a", "b"});
  CHECK(std::isnan(std::exchange(matrix.values(0, 1), 0)));
  CHECK(matrix.values == Matrix<double>{{1.5, 0}, {-2, 3}});
}

TEST_CASE("columns of annotation come with the matrix", "[io]") {
  const Scratch scratch;
  const auto genes =
      io::read_matrix(
          scratch.write("a",
                        "Hugo_Symbol\tEntrez_Gene_Id\ts\n1-Mar\t64757\t1\n\t7157\t2\nX\t0\t3\n"))
          .annotation;
  CHECK(genes.ids == Names{"1-Mar", "7157", "X"});
  CHECK(genes.second_ids == Names{"64757", "7157", ""});
  const auto bins =
      io::read_matrix(scratch.write("b", "chr\tstart\tend\ts\nchr23\t1\t1e+05\t0.5\n"));
  CHECK(bins.annotation.loci == std::vector<genome::Locus>{{"X", 1, 100'000}});
  CHECK(io::read_matrix(scratch / "b", genome::Numbering::literal).annotation.loci[0].chromosome ==
        "23");
}

TEST_CASE("a layout that contradicts itself is refused", "[io]") {
  const auto [saved, message] = GENERATE(table<std::string, std::string>({
      {"#1.2\n3\t1\nName\tDescription\ta\nf\t\t1\n",
       "m:2: this announces 3 rows, but the table has 1"},
      {"#1.2\n1\t2\nName\tDescription\ta\nf\t\t1\n", "m:2: this announces 2 samples"},
      {"#1.3\n1\t1\nid\ta\nf\t1\n", "m:2: a GCT file gives its numbers"},
      {"!Series_title\tx\n", "ends before !series_matrix_table_begin"},
      {"!Series_title\tx\n!series_matrix_table_begin\nID_REF\ta\nf\t1\n",
       "ends before !series_matrix_table_end"},
      {"!Series_title\tx\n!series_matrix_table_begin\nID_REF\ta\n!series_matrix_table_end\n",
       "supplementary files"},
      {"gene\tSample_Id\tValue\nf\ta\t1\nf\ta\t2\n", R"(m:3: "f" has a second, different value)"},
      {"ID\tchrom\tloc.start\tloc.end\tseg.mean\na\t1\t1\t2\t0.1\n", "holds segments"},
      {"id\ta\tb\nf\t1\tInf\ng\t-Inf\t2\n",
       R"(m:2: column "b" holds "Inf", which is not finite (infinite cells in all: 2))"},
      {"id\ta\tb\nf\t558\t1.190\ng\t12\t2.004\n", "may stand for thousands"},
      {"id\ta\tTotal\nf\t1\t1\n", "looks like a column of totals"},
  }));
  const Scratch scratch;
  const Path path = scratch.write("m", saved);
  CHECK_THAT(refusal([&] { return io::read_matrix(path); }), has(message));
}

TEST_CASE("input past the limits is refused", "[io]") {
  const Scratch scratch;
  CHECK_REFUSED(io::read_matrix(scratch.write("wide", "id" + std::string(3'000'000, '\t'))),
                "over 2 million cells");
  CHECK_REFUSED(io::read_matrix(scratch.write("tall", std::string(std::size_t{50} << 20, '\n'))),
                "over 50 million lines");
  io::write_file(scratch / "part.gz", std::string(std::size_t{1} << 20, ' ') + '\n');
  std::string bomb;
  for (int copy = 0; copy < 2000; ++copy) bomb += contents(scratch / "part.gz");
  CHECK_REFUSED(io::read_matrix(scratch.write("bomb", bomb)), "inflates over 500-fold");
}

TEST_CASE("every dialect of segments gives the same", "[io]") {
  const std::string saved =
      GENERATE(as<std::string>{},
               "ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\ns\t1\t1\t1e+05\t5\t0."
               "5\ns\t23\t100\t200\t7\t-1\n",
               "s\t1\t1\t100000\t5\t0.5\r\ns\t23\t100\t200\t7\t-1\r\n",
               "s,chr1,1,100000,0.5\ns,chrX,100,200,-1\n",
               "\"Sample\" \"Chromosome\" \"Start\" \"End\" \"Num_Probes\" \"Segment_Mean\"\n\"1\" "
               "\"s\" 1 1 100000 NA 0.5\n\"2\" \"s\" 23 100 200 NA -1\n",
               "WARNING: "
               "something\nname\tchromosome\tstart\tend\tn\tratio\ns\t1\t1\t100000\t5\t0."
               "5\ns\tX\t100\t200\t7\t-1\n",
               "GDC_Aliquot\tChromosome\tStart\tEnd\tCopy_Number\tMajor_Copy_Number\tMinor_Copy_"
               "Number\ns\tchr1\t1\t100000\t0.5\t1\t1\ns\tchrX\t100\t200\t-1\t1\t0\n",
               "chromosome\tstart\tend\tgene\tlog2\tprobes\nchr1\t0\t100000\t-\t0."
               "5\t5\nchrX\t99\t200\tA,B\t-1\t7\n");
  CAPTURE(saved);
  const Scratch scratch;
  const Path path = scratch.write("s.cns", saved);
  CHECK(io::holds_segments(io::RowReader(path, io::Shape::rectangular)));
  const auto segments = io::read_segments(path);
  CHECK(segments.samples == Names{"s"});
  REQUIRE(segments.rows.size() == 2);
  CHECK(
      (segments.rows[0].locus == genome::Locus{"1", 1, 100'000} && segments.rows[0].value == 0.5));
  CHECK((segments.rows[1].locus == genome::Locus{"X", 100, 200} && segments.rows[1].value == -1));
}

TEST_CASE("segments may touch but not overlap", "[io]") {
  const Scratch scratch;
  const auto read = [&](const std::string& rows) {
    return io::read_segments(scratch.write("s", "ID\tchrom\tstart\tend\tseg.mean\n" + rows));
  };
  CHECK(read("s\t1\t0\t50\t0\ns\t1\t50\t50\t0\ns\t1\t50\t60\t1\nt\t1\t1\t60\t1\n").rows.size() ==
        4);
  CHECK_REFUSED(read("s\t1\t49\t60\t1\ns\t2\t1\t9\t0\ns\t1\t1\t50\t0\n"),
                R"(s:2: this segment of "s" overlaps that on line 4)");
  CHECK_REFUSED(read("s\t1\t60\t50\t1\n"), "s:2: the end lies before the start");
}

TEST_CASE("BED counts from 0, and a gene spans its intervals", "[io]") {
  const Scratch scratch;
  const Path path = scratch.write("b",
                                  "browser position chr1:1-9\ntrack name=\"a b\"\n# "
                                  "note\nchr1\t0\t10\tA\nchr1\t30\t40\tA\nchr2\t5\t9\t.\n");
  CHECK(io::read_bed(path).ids == Names{"A", "A", "2:6-9"});
  CHECK((io::read_annotation(path).loci == std::vector<genome::Locus>{{"1", 1, 40}, {"2", 6, 9}}));
}

TEST_CASE("numbers are written as printf writes them", "[io]") {
  Random random(1);
  std::vector<double> values{
      1,    -10,    0.1,    1e-4,     9.99999999999e-5, 1e-5, 9'999'999'999.4, 9'999'999'999.6,
      1e22, 1e-300, 5e-324, infinity, 120'000};
  while (values.size() < 100'000) {
    const double value =
        random.normal() *
        std::pow(10, values.size() % 2 == 0 ? random.below(20) - 7 : random.below(600) - 300);
    values.push_back(values.size() % 3 == 0 ? std::rint(1000 * value) / 1000 : value);
  }
  Index different = 0;
  for (const double value : values) {
    std::array<char, io::number_room> ours{};
    std::string theirs;
    append_number(theirs, value + 0, 10);
    const std::string written(ours.data(), io::Decimals().format(value, ours.data()));
    if (written == theirs) continue;
    ++different;  // A tie in the eleventh digit may go either way.
    CAPTURE(written, theirs);
    REQUIRE(std::abs(io::parse_number(written).value_or(0) / value - 1) < 5.001e-10);
  }
  CHECK(different < 500);

  io::TableText singly;
  io::TableText together;
  for (const double value : values) singly.row(value);
  together.row(Vector<double>::Map(values.data(), std::ssize(values)));
  std::string lines(together.bytes());
  std::replace(lines.begin(), lines.end(), '\t', '\n');
  CHECK((lines == singly.bytes()));
}

TEST_CASE("numbers of every length are read to the bit", "[io]") {
  Random random(2);
  std::string table = "id\ta\tb\tc\n";
  std::vector<double> expected;
  for (int row = 0; row < 20'000; ++row) {
    table += 'f';
    for (int column = 0; column < 3; ++column) {
      std::string cell = random.below(3) == 0 ? "-" : "";
      for (Index digits = 1 + random.below(9); digits > 0; --digits) cell += text(random.below(10));
      if (random.below(4) > 0) cell.insert(cell.size() - random.below(std::ssize(cell)), ".");
      if (random.below(10) == 0) cell += "e-2";
      table += '\t' + cell;
      expected.push_back(std::stod(cell));
    }
    table += '\n';
  }
  const Scratch scratch;
  CHECK(gap(io::read_matrix(scratch.write("m", table)).values.transpose(),
            Matrix<double>::Map(expected.data(), 3, 20'000)) == 0);
}

TEST_CASE("the locale of the process changes neither reading nor writing", "[io]") {
  struct German : std::numpunct<char> {
   protected:
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new German));
  const Scratch scratch;
  io::write_matrix(scratch / "größe 日本.tsv", Matrix<double>{{1234.5}}, {"é"}, {"s"});
  const double value = io::read_matrix(scratch / "größe 日本.tsv").values(0);
  std::locale::global(before);
  CHECK(contents(scratch / "größe 日本.tsv") == "id\ts\né\t1234.5\n");
  CHECK(value == 1234.5);
}
