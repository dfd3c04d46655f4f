#include <factome/core/random.hpp>
#include <factome/io.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

/// Many batches of rows, among them some that cannot be parsed ahead. The first rows are short, so
/// that the start of the file misleads as to its length.
struct LongTable {
  Matrix<double> values = (100 * Random(1).normals(60'000, 3)).array().round() / 8;
  std::string bytes = "id\ta\tb\tc\n";

  explicit LongTable(bool short_rows_first) {
    for (Index row = 0; row < values.rows(); ++row) {
      const std::string padding((row < 20'000) == short_rows_first ? 0 : 90, 'x');
      const char* const quote = row % 997 == 0 ? "\"" : "";
      bytes += text('g', row, padding, '\t', values(row, 0), '\t', quote, values(row, 1), quote,
                    '\t', values(row, 2), '\n');
      if (row % 5003 == 0) bytes += "\n# a comment\n";
    }
  }
};

}  // namespace

TEST_CASE("a long table reads the same on any number of threads, plain or gzipped", "[io]") {
  const LongTable table(GENERATE(true, false));
  const Execution execution{GENERATE(1, 3)};
  const Scratch scratch;
  for (const char* name : {"plain", "packed.gz"}) {
    io::write_file(scratch / name, table.bytes);
    const auto matrix = io::read_matrix(scratch / name, {}, execution);
    CHECK(gap(matrix.values, table.values) == 0);
    CHECK(matrix.features.back().starts_with("g59999"));
    CHECK(matrix.lines.back() == 60'025);
  }
  io::write_file(scratch / "bad", table.bytes + "last\t1\tone\t1\n");
  CHECK_REFUSED(io::read_matrix(scratch / "bad", {}, execution),
                "bad:60026: column \"b\" holds \"one\"");
}

TEST_CASE("of two faults in a table, any number of threads reports the first", "[io]") {
  const Scratch scratch;
  const auto cut_short = [&](const std::string& bytes) {
    io::write_file(scratch / "cut.gz", bytes);
    std::filesystem::resize_file(scratch / "cut.gz", file_size(scratch / "cut.gz") - 100);
    return scratch / "cut.gz";
  };
  const Execution execution{GENERATE(1, 16)};
  std::string bytes = LongTable(true).bytes;
  CHECK_REFUSED(io::read_matrix(cut_short(bytes), {}, execution), "cut short");
  bytes.insert(bytes.find("g100\t"), "bad\t1\tone\t1\n");
  CHECK_REFUSED(io::read_matrix(cut_short(bytes), {}, execution), "holds \"one\"");
}

TEST_CASE("reading can be cancelled, and a table that cannot fit in memory is refused", "[io]") {
  const Scratch scratch;
  const Path file = scratch.write("table", LongTable(true).bytes);
  CHECK(io::read_matrix(file, {}, {.progress = [](Index done, Index) { return done < 500; }})
            .features.empty());
  CHECK_REFUSED(io::read_matrix(file, {}, {.memory = 1e6}),
                "but there are 0.001 GB; split the file by samples");
}
