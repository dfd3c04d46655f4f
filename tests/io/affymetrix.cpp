#include <factome/io/cdf.hpp>
#include <factome/io/cel.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

const std::string text_cel =
    "[CEL]\r\nVersion=3\r\n\r\n[HEADER]\r\nCols=3\r\nRows=2\r\nDatHeader=[0..9] x \x14 Tiny.1sq "
    "\x14\r\n\r\n"
    "[INTENSITY]\r\nNumberCells=6\r\nCellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\r\n"
    "  0\t  1\t4.1\t1\t 9\r\n  0\t  0\t1.1\t1\t 9\r\n  1\t  0\t2.1\t1\t 9\r\n  2\t  0\t3.1\t1\t "
    "9\r\n  1\t  1\t5.1\t1\t 9\r\n  2\t  1\t6.1\t1\t 9\r\n\r\n"
    "[MASKS]\r\nNumberCells=0\r\nCellHeader=X\tY\r\n\r\n[OUTLIERS]\r\nNumberCells=1\r\nCellHeader="
    "X\tY\r\n2\t1";

std::string replaced(std::string bytes, const std::string& old, const std::string& with) {
  return bytes.replace(bytes.find(old), old.size(), with);
}

}  // namespace

TEST_CASE("text and binary scans are read, and refused wherever they are cut", "[affymetrix]") {
  const Scratch scratch;
  const io::Cel cel = io::read_cel(scratch.write("a.CEL", text_cel));
  CHECK(cel.chip_type == "Tiny");
  CHECK(cel.intensities == Vector<double>{{1.1, 2.1, 3.1, 4.1, 5.1, 6.1}});
  CHECK(cel.outliers == std::vector<genome::Cell>{{2, 1}});
  io::write_cel(scratch / "b.gz", cel);
  const io::Cel binary = io::read_cel(scratch / "b.gz");
  CHECK(binary.intensities == cel.intensities.cast<float>().cast<double>());
  CHECK((binary.width == 3 && binary.chip_type == "Tiny" && binary.outliers == cel.outliers));

  io::write_cel(scratch / "b.CEL", cel);
  for (const std::string& whole :
       {text_cel, contents(scratch / "b.CEL"), contents(scratch / "b.gz")}) {
    for (std::size_t length = 0; length < whole.size(); ++length) {
      CAPTURE(length);
      REQUIRE_THAT(
          refusal([&] { return io::read_cel(scratch.write("cut.CEL", whole.substr(0, length))); }),
          has("cut.CEL"));
    }
  }
}

TEST_CASE("damaged and foreign scans are refused by name and cause", "[affymetrix]") {
  const Scratch scratch;
  const auto read = [&](const std::string& bytes) {
    return io::read_cel(scratch.write("a.CEL", bytes));
  };
  CHECK_REFUSED(read(replaced(text_cel, "Cells=6", "Cells=6000000000")),
                "a.CEL:10: NumberCells=6000000000 exceeds the file");
  CHECK_REFUSED(read(replaced(text_cel, "Cols=3", "Cols=4")), "gives 6 cells for a chip of 4 x 2");
  CHECK_REFUSED(read(replaced(text_cel, "  0\t  1", "  0\t  0")), "cell (0, 0) is listed twice");
  CHECK_REFUSED(read(replaced(text_cel, "2.1", "nan")), "lacks a finite intensity");
  CHECK_REFUSED(read(std::string("A\0\0\0\1\0\0\0", 8)), "is a CHP file");
  CHECK_REFUSED(read(std::string("\x3B\x01\0\0\0\1\0\0\0\0\0\0\0\x03", 14) + "chp"),
                "as a CHP file of results does");
  CHECK_REFUSED(read("CCEL\r\n"), "compact CEL file");
  CHECK_REFUSED(read(std::string("\x40\0\0\0\4\0\0\0\0\x7D\0\0\0\x7D\0\0\0\0\x09\x3D", 20) +
                     std::string(28, '\0')),
                "calls for 1024000000 x 10 bytes of cells");

  genome::Chip chip =
      io::read_chip(scratch.write("map.csv", "Probeset,pm_x,pm_y\nb,2,1\na,0,0\nb,1,0\n"));
  const Path tiny = scratch.write("tiny.CEL", text_cel);
  const Path other = scratch.write("other.CEL", replaced(text_cel, "Tiny", "Tiny2"));
  CHECK((chip.sets == Names{"b", "a"} && chip.sizes == Indices{2, 1}));
  CHECK(io::read_scans({tiny}, chip).intensities == Matrix<double>{{6.1}, {2.1}, {1.1}});
  CHECK_REFUSED(io::read_scans({tiny, other}, chip), R"(other.CEL: is a scan of chip "Tiny2")");
  CHECK(io::read_scans({tiny, other}, chip, false, {}, true).intensities.cols() == 2);
  chip.pm[0].x = 3;
  CHECK_REFUSED(io::read_scans({tiny}, chip), "a probe lies at (3, 1)");
  chip.width = 640;
  CHECK_REFUSED(io::read_scans({tiny}, chip), "give the CDF of this chip");
  CHECK_REFUSED(io::read_chip(tiny), "is a scan, not the layout");
}

TEST_CASE("the vendor's files give affyio's sums, and are refused when cut",
          "[affymetrix][published]") {
  struct Expected {
    const char* file;
    Index side;
    std::size_t masked;
    std::size_t outliers;
    double sum;
  };
  const Path folder = published("data/affy-formats");
  const Scratch scratch;
  const auto cut = [&](const std::string& file, double share) {
    const std::string bytes = contents(folder / file);
    return scratch.write(
        "cut",
        bytes.substr(0, static_cast<std::size_t>(share * static_cast<double>(bytes.size()))));
  };
  for (const Expected& scan :
       std::initializer_list<Expected>{{"Test3-1.text.CEL", 126, 0, 5, 11028279.7},
                                       {"Test3-1.calvin.CEL", 126, 0, 5, 11028279.6765},
                                       {"Test3-2.text.CEL", 126, 0, 45, 11457860.3},
                                       {"Test3-2.calvin.CEL", 126, 0, 45, 11457860.2831},
                                       {"HG-Focus-1.calvin.CEL", 448, 0, 508, 59201681.5729},
                                       {"TestA1.CEL", 126, 0, 0, 45161405.0997},
                                       {"TestA2.CEL", 126, 0, 0, 45163428.2960},
                                       {"TestB1.CEL", 126, 0, 0, 26731383.2807},
                                       {"TestB2.CEL", 126, 0, 0, 25536992.5916},
                                       {"test.v3.CEL", 126, 1, 3917, 17630760.6},
                                       {"test.v4.CEL", 126, 1, 3917, 17630760.6855},
                                       {"T1_r1.CEL", 536, 0, 131, 369462138.5024}}) {
    CAPTURE(scan.file);
    const io::Cel cel = io::read_cel(folder / scan.file);
    CHECK((cel.width == scan.side && cel.masked.size() == scan.masked &&
           cel.outliers.size() == scan.outliers));
    CHECK_THAT(cel.intensities.sum(), near(scan.sum, 1e-4));
    for (const double share : {0.001, 0.3, 0.999})
      CHECK_REFUSED(io::read_cel(cut(scan.file, share)), "cut");
  }
  const io::Cel calvin = io::read_cel(folder / "T1_r1.CEL");
  CHECK((calvin.chip_type == "Hu6800" && calvin.intensities(1) == 28743.5));
  CHECK(io::read_cel(folder / "test.v4.CEL").masked == io::read_cel(folder / "test.v3.CEL").masked);

  const genome::Chip text = io::read_chip(folder / "Test3.text.CDF");
  const genome::Chip binary = io::read_chip(folder / "Test3.xda.CDF");
  CHECK((text.sets.size() == 345 && text.pm.size() == 6354 && text.sets[0] == "Pae_16SrRNA_s_at"));
  CHECK((text.pm[0] == genome::Cell{10065 % 126, 10065 / 126} &&
         text.mm[0] == genome::Cell{10191 % 126, 10191 / 126}));
  CHECK((text.sets == binary.sets && text.cells(true) == binary.cells(true)));
  const genome::Chip old = io::read_chip(folder / "Hu6800.CDF.gz");
  CHECK((old.sets.size() == 7129 && old.mm.size() == 140'983 &&
         old.pm[0] == genome::Cell{5897 % 536, 5897 / 536}));
  CHECK(io::read_chip(published("data/affy-spikein-u95/HG_U95A.rebuilt.CDF.gz")).cells(true) ==
        io::read_chip(published("data/affy-spikein-u95/probe_map.tsv.gz")).cells(true));
  for (const char* file : {"Test3.text.CDF", "Test3.xda.CDF", "Hu6800.CDF.gz"}) {
    for (const double share : {0.001, 0.5, 0.9999})
      CHECK_REFUSED(io::read_chip(cut(file, share)), "cut");
  }
}

TEST_CASE("one tiny chip reads the same in every format, and not at all when cut", "[affymetrix]") {
  const Path seeds = fixture("../fuzz/seeds");
  for (const char* format : {"text", "binary", "calvin"}) {
    const io::Cel cel = io::read_cel(seeds / "cel" / format);
    CHECK((cel.chip_type == "Tiny" && cel.width == 2 &&
           cel.intensities == Vector<double>{{1.5, 2.5}}));
    CHECK(cel.outliers == std::vector<genome::Cell>{{1, 0}});
  }
  for (const char* format : {"text", "binary", "map"}) {
    const genome::Chip chip = io::read_chip(seeds / "chip" / format);
    CHECK((chip.sets == Names{"a_at"} &&
           chip.cells(true) == std::vector<genome::Cell>{{1, 0}, {0, 0}}));
  }
  const Scratch scratch;
  const auto cut = [&](const char* file, std::size_t lost) {
    const std::string bytes = contents(seeds / file);
    return scratch.write("cut", bytes.substr(0, bytes.size() - std::min(lost, bytes.size())));
  };
  for (std::size_t lost = 3; lost < 500; ++lost) {
    CHECK_REFUSED(io::read_cel(cut("cel/calvin", lost)), "cut");
    CHECK_REFUSED(io::read_chip(cut("chip/text", lost)), "cut");
    CHECK_REFUSED(io::read_chip(cut("chip/binary", lost)), "cut");
  }
}
