
#include "cli/program.hpp"

namespace {

std::string report_of(const Workplace& place, const std::string& folder) {
  return contents(place / folder / "report.html");
}

/// The markup of one figure; empty if there is none.
std::string figure_of(const std::string& report, const std::string& id) {
  const std::size_t begin = report.find(text("<figure id=\"", id, '"'));
  if (begin == std::string::npos) return "";
  return report.substr(begin, report.find("</figure>", begin) - begin);
}

}  // namespace

TEST_CASE("a report belongs to the result, and --no-report leaves out nothing else", "[cli]") {
  Workplace place;
  place.run("simulate farms --sets 200 -o data");
  CHECK_FALSE(exists(place / "data/report.html"));
  const std::string command = "farms --cdf data/probe_map.tsv data -o result";
  place.run(command);
  auto tables = place.tables("result");
  CHECK(tables.erase("report.html") == 1);
  const std::string report = report_of(place, "result");
  CHECK_THAT(report,
             has(text(place.summary("result")["calls"]["informative"].get<int>(), " of the sets")));
  for (const auto& table : tables) CHECK_THAT(report, has(text("<a href=\"", table.first, "\">")));

  place.run(command + " --no-report --force");
  CHECK((place.tables("result") == tables));

  place.shell("mkdir mine && echo mine > mine/report.html");
  CHECK(place.shell("factome farms --cdf data/probe_map.tsv data -o mine") == 2);
  place.run("simulate farms --sets 20 -o mine");
  CHECK(report_of(place, "mine") == "mine\n");
}

TEST_CASE("a report does not show the threads, the folder or the order of the scans", "[cli]") {
  Workplace place;
  place.run("simulate farms --sets 200 -o data");
  place.run("farms --cdf data/probe_map.tsv data --threads 1 --save-model one.model -o one");
  place.run("farms --cdf data/probe_map.tsv $(ls -r data/*.CEL) --threads 2 -o two");
  const std::string report = report_of(place, "one");
  CHECK((report_of(place, "two") == report));

  // A frozen model sees one array at a time, yet must give the figures of its training.
  place.run("farms --model one.model data -o frozen");
  for (const char* id : {"intensities", "quality", "probes"}) {
    CHECK_FALSE(figure_of(report, id).empty());
    CHECK((figure_of(report_of(place, "frozen"), id) == figure_of(report, id)));
  }
}

TEST_CASE("names stay text in a report, and --colour-by chooses a column", "[cli]") {
  Workplace place;
  place.run("simulate efa --features 30 --samples 20 --sets 1 -o data");
  place.shell(R"(sed -i '1s/sample1\t/<script>\t/; 1s/sample2\t/A\&B "x"\t/' data/calls.tsv)");
  std::string samples = "id\tward\tage\n";
  for (int sample = 3; sample <= 20; ++sample)
    samples += text("sample", sample, sample % 2 == 0 ? "\t<i>\t" : "\twest\t", sample, '\n');
  io::write_file(place / "samples.tsv", samples);
  const std::string command = "efa --calls data/calls.tsv --samples samples.tsv --colour-by ";
  place.run(command + "ward -o ward");
  const std::string report = report_of(place, "ward");
  CHECK_THAT(report, !has("<script") && !has("<i>"));
  CHECK_THAT(figure_of(report, "factor-space"),
             has("<title>&lt;script&gt;</title>") && has(">&lt;i&gt;</text>"));
  CHECK_THAT(report, has("<td>A&amp;B &quot;x&quot;</td>"));

  place.run(command + "age -o age");
  CHECK_THAT(figure_of(report_of(place, "age"), "factor-space"), has(">up to 11.5</text>"));
  CHECK(place.summary("age") == place.summary("ward"));
  CHECK_THAT(place.refused(command + "height"), has("height"));
}

TEST_CASE("a report thins crowded points, and keeps the one that stands out", "[cli]") {
  Workplace place;
  place.run("simulate cfa --genes 60000 -o data");
  place.run("cfa --targets data/targets.tsv --red data/red.tsv --green data/green.tsv -o result");
  const std::string report = report_of(place, "result");
  CHECK(report.size() < 1'000'000);  // A marker for each gene would take 4 MB in each panel.
  CHECK_THAT(figure_of(report, "volcano"),
             has(text('>', place.column("result/tests.tsv", "id").front(), "</text>")));
}

TEST_CASE("every --help ends with an example", "[cli]") {
  Workplace place;
  Names commands{"", "simulate"};
  for (const char* name : {"cfa", "dlmm", "dosage", "efa", "farms", "shave"})
    commands.insert(commands.end(), {name, text("simulate ", name)});
  for (const std::string& command : commands) {
    place.run(command + " --help");
    const std::string& help = place.printed;
    const std::string ending = help.substr(help.rfind("\n\n", help.find_last_not_of('\n')));
    CHECK_THAT(ending, has("Example") && has("factome " + command));
  }
}
