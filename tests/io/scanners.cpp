#include <factome/core/random.hpp>
#include <factome/io/targets.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

/// A file of three spots, in parts that can be rearranged.
struct ScannerFile {
  std::string head;
  Names rows;
  std::string tail = {};

  [[nodiscard]] std::string with(const Indices& order) const {
    std::string bytes = head;
    for (const Index row : order) bytes += rows[row];
    return bytes + tail;
  }
};

const ScannerFile genepix_file{
    "ATF\t1.0\r\n2\t10\r\n\"Type=GenePix Results 3\"\r\n\"Wavelengths=635\t532\"\r\n"
    "\"Block\"\t\"Column\"\t\"Row\"\t\"Name\"\t\"ID\"\t\"F635 Mean\"\t\"B635 Median\"\t\"F532 "
    "Mean\"\t"
    "\"B532 Median\"\t\"Flags\"\r\n",
    {"1\t1\t1\tone\ta\t10\t1\t11\t2\t0\r\n", "1\t2\t1\t\tb\t20\t1\t21\t2\t-50\r\n",
     "2\t1\t1\tthree\ta\t30\t1\t31\t2\t-100\r\n"}};

const ScannerFile agilent_file{
    "TYPE\tinteger\nSTATS\tTotalNumFeatures\nDATA\t3\n*"
    "\nFEATURES\tFeatureNum\tRow\tCol\tProbeName\t"
    "GeneName\tgMedianSignal\trMedianSignal\tgBGMedianSignal\trBGMedianSignal\tgIsFeatNonUnifOL\n",
    {"DATA\t1\t1\t1\ta\tone\t1.1e+001\t10\t2\t1\t0\n", "DATA\t2\t1\t2\tb\t\t21\t20\t2\t1\t0\n",
     "DATA\t3\t2\t1\ta\tthree\t31\t30\t2\t1\t1\n"}};

const ScannerFile spot_file{
    "indexs\tgrid.r\tgrid.c\tspot.r\tspot.c\tGmean\tRmean\tmorphG\tmorphR\tbadspot\n",
    {"0\t1\t2\t1\t1\t11\t10\t2\t1\t0\n", "1\t1\t2\t1\t2\t21\t20\t2\t1\t0\n",
     "2\t2\t1\t1\t1\t31\t30\t2\t1\t1\n"}};

const ScannerFile imagene_file{
    "Begin Header\n\t\tSegmentation Method\tauto\nEnd Header\nBegin Raw Data\n\tField\tMeta Row\t"
    "Meta Column\tRow\tColumn\tGene ID\tFlag\tSignal Mean\tBackground Mean\tBackground Median\n",
    {"\tA\t1\t1\t 1\t 1\ta\t0\t 10\t1\t5\n", "\tA\t1\t1\t 1\t 2\tb\t2\t 20\t1\t5\n",
     "\tA\t1\t2\t 1\t 1\ta\t3\t 30\t1\t5\n"},
    "End Raw Data\nEnd of File\n"};

std::string edited(std::string bytes, const std::string& old, const std::string& with) {
  for (auto at = bytes.find(old); at != std::string::npos; at = bytes.find(old, at + with.size())) {
    bytes.replace(at, old.size(), with);
  }
  return bytes;
}

io::ScannedArrays read_bytes(const Names& files, const io::ScanOptions& options = {}) {
  const Scratch scratch;
  std::vector<io::ArrayFiles> paths;
  for (const std::string& bytes : files)
    paths.push_back({scratch.write(text("file", paths.size()), bytes)});
  return io::read_arrays(paths, options);
}

}  // namespace

TEST_CASE("spots are aligned by position, in every format", "[io]") {
  const ScannerFile file = GENERATE(genepix_file, agilent_file, spot_file);
  const Names files{file.with({2, 0, 1}), file.with({0, 1, 2}),
                    edited(file.with({1, 2, 0}), "\t", ",")};
  const io::ScannedArrays arrays =
      read_bytes(files, {.keep_flagged = true, .execution = {.threads = 2}});
  const Matrix<double> red = Vector<double>{{10, 20, 30}}.replicate(1, 3);
  CHECK(gap(arrays.red, red) == 0);
  CHECK(gap(arrays.green, red.array() + 1) == 0);
  CHECK(arrays.flagged == Indices{1, 1, 1});
  CHECK(arrays.warnings.empty());

  const io::ScannedArrays cleaned = read_bytes(files, {.subtract_background = true});
  CHECK(gap(cleaned.green.topRows(2), red.topRows(2).array() - 1) == 0);
  CHECK(cleaned.red.row(2).array().isNaN().all());
}

TEST_CASE("a file that is cut short is refused wherever it stands", "[io]") {
  const ScannerFile file = GENERATE(genepix_file, agilent_file, spot_file);
  const std::string whole = file.with({0, 1, 2});
  const std::size_t last_cell = whole.rfind('\t') + 1;
  for (std::size_t length = 0; length <= last_cell; ++length) {
    Names files(3, whole);
    files[length % 3].resize(length);
    INFO(length);
    CHECK_THAT(refusal([&] { return read_bytes(files); }),
               Catch::Matchers::Matches(text("[^ ]*/file", length % 3, ":.*")));
  }
  CHECK_REFUSED(read_bytes({file.with({0, 1}), whole}), "has 2 spots and");
  CHECK_THAT(read_bytes({agilent_file.with({0, 1})}).warnings.at(0), has("announces 3 spots"));
}

TEST_CASE("files of another layout, and bad cells, are refused", "[io]") {
  const std::string whole = genepix_file.with({0, 1, 2});
  const auto with = [&](const std::string& old, const std::string& other) {
    return read_bytes({whole, edited(whole, old, other)});
  };
  CHECK_REFUSED(with("\tb\t", "\tc\t"), "has \"c\" at block 1, row 1, column 2 where");
  CHECK_REFUSED(with("2\t1\t1\tthree", "3\t1\t1\tthree"),
                "has a spot at block 3, row 1, column 1 where");
  CHECK_REFUSED(with("2\t1\t1\tthree", "1\t1\t1\tthree"), "lists block 1, row 1, column 1 twice");
  CHECK_REFUSED(with("\t20\t", "\t20,5\t"), "file1:7: column \"F635 Mean\" holds \"20,5\"");
  CHECK_REFUSED(with("\t-50", "\t-50\tmore"), "more cells than the header");
  CHECK_REFUSED(with("B532 Median", "B532"), "no column \"B532 Median\"");
  CHECK_REFUSED(with("F532", "G532"), "results of two lasers");
  CHECK_REFUSED(read_bytes({"id\ta\nx\t1\n"}), "is not a whole file from GenePix");
  CHECK_REFUSED(read_bytes({imagene_file.with({0, 1, 2})}), "a file for each dye");
  CHECK(with("635", "647").red(1, 1) == 20);
  CHECK(std::isnan(with("\t20\t", "\tError\t").red(1, 1)));
}

TEST_CASE("the two files of ImaGene make one array", "[io]") {
  const Scratch scratch;
  const Path red = scratch.write("red", imagene_file.with({0, 1, 2}));
  const io::Scan scan = io::read_imagene(
      red, scratch.write("green", edited(imagene_file.with({2, 0, 1}), "auto", "fixed")));
  CHECK(scan.green.foreground == std::vector<double>{10, 20, 30});
  CHECK(scan.red.background[0] == 1);
  CHECK(scan.green.background[0] == 5);
  CHECK(scan.red.flagged == std::vector<bool>{false, false, true});
  CHECK(scan.layout.positions[2] == io::Position{2, 1, 1});
  CHECK_REFUSED(
      io::read_imagene(red, scratch.write("cut", imagene_file.head + imagene_file.rows[0])),
      "ends before \"End Raw Data\"");
}

TEST_CASE("an array list names the spots by position", "[io]") {
  const Scratch scratch;
  std::string list = "ATF\t1.0\n";
  for (int block = 1; block <= 80; ++block) list += text("Block", block, "= 500, 500, 100, 24\n");
  list += "Block\tRow\tColumn\tID\tName\n2\t1\t1\tz\tlast\n1\t1\t1\tx\tfirst\n";
  const Names files{spot_file.with({0, 1, 2})};
  const io::Layout layout =
      read_bytes(files, {scratch.write("whole.gal", list + "1\t1\t2\ty\t\n")}).layout;
  CHECK(layout.ids == Names{"x", "y", "z"});
  CHECK(layout.names == Names{"first", "", "last"});
  CHECK_REFUSED(read_bytes(files, {scratch.write("cut.gal", list)}), "cut.gal: has 2 spots");
}

TEST_CASE("damaged scanner files are read or refused, and nothing else", "[io]") {
  const ScannerFile file = GENERATE(genepix_file, agilent_file, spot_file, imagene_file);
  const Scratch scratch;
  Random random(1);
  Index refused = 0;
  for (int attempt = 0; attempt < 200; ++attempt) {
    std::string bytes = file.with({0, 1, 2});
    for (int change = 0; change < 2; ++change)
      bytes[random.below(std::ssize(bytes))] = "\t\n\",9-e \xff"[random.below(9)];
    const Path path = scratch.write("damaged", bytes);
    const io::ArrayFiles files{path, file.tail.empty() ? Path() : path};
    refused += refusal([&] { return io::read_arrays({files}); }).starts_with(path.string()) ? 1 : 0;
  }
  CHECK(refused > 100);
}

TEST_CASE("real scanner files read as they do in limma", "[io][published]") {
  const auto [file, green_file, reference, flagged] =
      GENERATE(table<std::string, std::string, std::string, Index>({
          {"formats/gpr123.gpr", "", "gpr123.gpr", 442},
          {"formats/10Mbslide28.gpr", "", "10Mbslide28.gpr", 64},
          {"formats/H3K4Me3_Tc1Liver_sol1_mmChr17_part.txt", "", "agilent", 0},
          {"formats/imagene234.cy5.gz", "formats/imagene234.cy3.gz", "imagene234", 0},
          {"swirl/swirl.1.spot", "", "swirl.1.spot", 0},
      }));
  INFO(file);
  const io::ArrayFiles files{
      published("data/twocolor-" + file),
      green_file.empty() ? Path() : published("data/twocolor-" + green_file)};
  const io::Scan scan = io::read_scan(files);
  const io::SampleTable limma =
      io::read_sample_table(published("reference/cfa/readers/" + reference + ".tsv.gz"));
  const auto equals = [&](const std::vector<double>& values, const char* column) {
    return gap(Vector<double>::Map(values.data(), std::ssize(values)), limma.numbers(column)) == 0;
  };
  CHECK(equals(scan.red.foreground, "R"));
  CHECK(equals(scan.green.foreground, "G"));
  CHECK(equals(scan.red.background, "Rb"));
  CHECK(equals(scan.green.background, "Gb"));

  const Path list = file.starts_with("swirl") ? published("data/twocolor-swirl/fish.gal") : Path();
  const io::ScannedArrays arrays = io::read_arrays({files}, {list});
  CHECK((arrays.layout.ids == limma.column("id")));
  CHECK(arrays.flagged[0] == flagged);
}
