#include <factome/core/random.hpp>
#include <factome/io/matrix.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("a matrix reads the same however it was saved", "[io]") {
  const std::string saved = GENERATE(
      as<std::string>{}, "id\ta\tb\n002\t1.5\tNA\nNA\t-2\t1e-04\n",
      "id\ta\tb\r\n002\t1.5\t\r\nNA\t-2\t0.0001", "id\ta\tb\r002\t+1.5\tnan\rNA\t-2\t1E-4\r",
      "\xEF\xBB\xBFid,a,b\n002,1.5,#N/A\nNA,-2,.0001\n\n\n", "id;a;b\n002;1,5;null\nNA;-2;0,0001\n",
      "sep=;\nid;a;b;\n002;1,5;N/A;\n;;;\nNA;-2;0,0001;\n",
      "id,a,b\n002,\"1,5\",\nNA,-2,\"0,0001\"\n", "id   a    b\n 002  1.5  NA \nNA   -2   1e-4\n",
      "\"a\"\t\"b\"\n\"002\"\t1.5\tNA\n\"NA\"\t-2\t1e-4\n",
      "\"\",\"a\",\"b\"\n\"002\",1.5,NA\n\"NA\",-2,1e-4\n",
      "id , a , \"b\" \n002 , 1.5\xC2\xA0, [Not Available]\nNA , -2 , 1e-4\n",
      "Calls of batch 7, second run\n\n# made in R\nid\ta\tb\n002\t1.5\tNA\nNA\t-2\t1e-4\n# end\n",
      "My table,,\nid,a,b\n002,1.5,NA\nNA,-2,1e-4\n", "a\tb\tID\n1.5\tNA\t002\n-2\t1e-4\tNA\n",
      "a\tb\n002\t1.5\t\nNA\t-2\t1e-4\n", "#id\ta\tb\n002\t1.5\tNA\nNA\t-2\t1e-4\n",
      "\tid\ta\t\tb\n\t002\t1.5\t\tNA\n\tNA\t-2\t\t1e-4\n");
  CAPTURE(saved);
  const Scratch scratch;
  auto matrix = io::read_matrix(scratch.write("m.txt", saved));
  CHECK(matrix.features == Names{"002", "NA"});
  REQUIRE(matrix.samples == Names{"a", "b"});
  CHECK(std::isnan(std::exchange(matrix.values(0, 1), 0)));
  CHECK(matrix.values == Matrix<double>{{1.5, 0}, {-2, 1e-4}});
}

TEST_CASE("a bad or ambiguous matrix is refused with its place and cause", "[io]") {
  using namespace std::string_literals;
  const auto [saved, message] = GENERATE(table<std::string, std::string>({
      {"", "m.txt: is empty"},
      {"id\ta\n", "m.txt:1: no rows follow the header"},
      {"id\nf\ng\n", "found only one column"},
      {"id\ta\tb\nf\t1\t2\n\ng\t1\tn.a.\n",
       R"(m.txt:4: column "b" holds "n.a.", which is not a number)"},
      {"id\ta\tb\nf\t1\t-Inf\n", R"(m.txt:2: column "b" holds "-Inf", which is not finite)"},
      {"id\ta\tb\nf\t1\t2\ng\t1\n",
       "m.txt:3: the row has 2 cells, but the header (line 1) calls for 3"},
      {"id\ta\tb\nf\t1\t2\ng\t1\t2\t3\n", R"(m.txt:3: cell 4 holds "3")"},
      {"id\ta\tb\nf\t1\t2\t3\ng\t1\t2\t3\n", R"(m.txt:2: cell 4 holds "3")"},
      {"id\ta\ta\nf\t1\t2\n", R"(m.txt:1: sample "a" occurs twice)"},
      {"f\t0.5\t0.25\ng\t0.1\t0.2\n", "m.txt:1: found values where the header should be"},
      {"a\tb\n0.5\t1\n0.25\t2\n", R"(m.txt:1: the first column, "a", holds values)"},
      {"a\tb\nf\t1\t\ng\t2\t\n",
       R"(m.txt:1: the rows end with an empty cell that the header lacks)"},
      {"id\ta\tb\n\t1\t2\n", "m.txt:2: the row has no id"},
      {"id\ta\tb\nf\t1\t2\nTotal\t1\t2\n", "looks like a row of totals"},
      {"id\ta\tb\nf\t1,234\t2\n", "may mark decimals or thousands"},
      {"id;a;b\nf;1,5;2\ng;1.234;2\n", R"(while line 3 has "1.234")"},
      {"id\ta\tb\nf\t1\t2\n\"g\t1\t2\n", "m.txt:3: a quoted cell does not end"},
      {"\xFF\xFEi\0d\0"s, "is UTF-16 or binary"},
      {"PK\x03\x04", "is a workbook"},
  }));
  const Scratch scratch;
  const Path path = scratch.write("m.txt", saved);
  CHECK_THAT(refusal([&] { return io::read_matrix(path); }), has(message));
}

TEST_CASE("unreadable files are refused", "[io]") {
  const Scratch scratch;
  CHECK_REFUSED(io::read_matrix(scratch / "absent"), "absent: cannot be opened (No such file");
  CHECK_REFUSED(io::read_matrix(scratch / "."), "cannot be read (Is a directory)");
  io::write_matrix(scratch / "m.gz", Random(1).normals(100, 2), Names(100, "f"), {"a", "b"});
  const std::string whole = contents(scratch / "m.gz");
  CHECK_REFUSED(io::read_matrix(scratch.write("cut", whole.substr(0, whole.size() - 3))),
                "cut short");
  CHECK_REFUSED(io::read_matrix(scratch.write("long", std::string(std::size_t{140} << 20, 'x'))),
                "long:1: the line is longer than 64 MB");
  CHECK_THROWS_AS(io::write_matrix("/dev/full", Matrix<double>::Zero(1, 1), {"f"}, {"s"}),
                  std::system_error);
}

TEST_CASE("random tables read back as they were written", "[io]") {
  Random random(GENERATE(range(0, 40)));
  const Names pieces{"=",    "+",   "-",    "@", "'", "\"", "é",
                     "日本", "x y", "x\ty", "1", ",", ";",  "NA"};
  const auto names = [&](Index count) {
    Names drawn;
    for (Index index = 0; index < count; ++index) {
      drawn.push_back(text(pieces[random.below(std::ssize(pieces))],
                           pieces[random.below(std::ssize(pieces))], '_', index));
    }
    return drawn;
  };
  Matrix<double> values = random.normals(1 + random.below(3000), 1 + random.below(30));
  for (double& value : values.reshaped()) value *= std::pow(10, random.below(40) - 20);
  const Names features = names(values.rows());
  const Names samples = names(values.cols());

  const Scratch scratch;
  const Path path = scratch / (random.below(8) == 0 ? "m.tsv.gz" : "m.tsv");
  io::write_matrix(path, values, features, samples);
  const auto read = io::read_matrix(path);
  CHECK(read.features == features);
  REQUIRE(read.samples == samples);
  CHECK((read.values.array() / values.array() - 1).abs().maxCoeff() < 6e-10);  // Ten digits.
}

TEST_CASE("text that a spreadsheet would run is written as text", "[io]") {
  const Scratch scratch;
  io::TableWriter table(scratch / "t.tsv");
  table.row("=1+1", "@cmd", "-3", "-x", "say \"hi\"", 7, -0.0, missing_value<>, 1.0F / 4);
  table.close();
  CHECK(contents(scratch / "t.tsv") ==
        "'=1+1\t'@cmd\t-3\t'-x\t\"say \"\"hi\"\"\"\t7\t0\tNA\t0.25\n");
}

TEST_CASE("the Pollack matrices have their known sums", "[io][published]") {
  const auto copy_number = io::read_matrix(published("data/pollack2002/copy_number.tsv.gz"));
  const auto values = copy_number.values.array();
  CHECK(values.rows() == 6095);
  CHECK(values.cols() == 41);
  CHECK(values.isNaN().count() == 6680);
  CHECK_THAT(values.isNaN().select(0, values).sum(), near(1995.81, 1e-6));
  const auto loss = io::read_matrix<float>(published("data/calls-pollack2002/loss.tsv.gz"));
  CHECK_THAT(loss.values.cast<double>().sum(), near(20098.2722, 1e-3));  // Float rounding.
}
