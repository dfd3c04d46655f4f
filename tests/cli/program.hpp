#pragma once
#include <sys/wait.h>

#include <factome/io.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

/// Runs our programs in a scratch folder.
struct Workplace : Scratch {
  std::string printed;

  int shell(const std::string& command) {
    const std::string line = text("cd '", (*this / "").string(), "' && PATH='", FACTOME_BIN,
                                  "':$PATH && (", command, ") >printed 2>&1");
    const int status = std::system(line.c_str());
    printed = contents(*this / "printed");
    return WEXITSTATUS(status);
  }

  void run(const std::string& arguments) {
    const int status = shell("factome " + arguments);
    INFO(printed);
    REQUIRE(status == 0);
  }

  /// The message of a run that must end as bad input and leave no result.
  std::string refused(const std::string& arguments) {
    CHECK(shell("factome " + arguments + " -o refused") == 2);
    CHECK_FALSE(exists(*this / "refused"));
    CHECK_FALSE(exists(*this / ".factome-partial-0"));
    return printed;
  }

  [[nodiscard]] nlohmann::json summary(const std::string& folder) const {
    return nlohmann::json::parse(contents(*this / folder / "summary.json"));
  }

  /// The bytes of every file in a folder but the summary.
  [[nodiscard]] std::map<std::string, std::string> tables(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(*this / folder)) {
      if (entry.path().filename() != "summary.json")
        files[entry.path().filename()] = contents(entry.path());
    }
    return files;
  }

  /// Whether two results have the same tables. Their reports may name different inputs.
  [[nodiscard]] bool same_tables(const std::string& folder, const std::string& other) const {
    auto first = tables(folder);
    auto second = tables(other);
    first.erase("report.html");
    second.erase("report.html");
    return !first.empty() && first == second;
  }

  [[nodiscard]] Names column(const std::string& file, const std::string& name) const {
    io::TableReader table(*this / file);
    const auto place =
        std::find(table.header().begin(), table.header().end(), name) - table.header().begin();
    Names values;
    for (io::Cells cells; table.next(cells);) values.emplace_back(cells.at(place));
    return values;
  }

  [[nodiscard]] Vector<double> numbers(const std::string& file, const std::string& name) const {
    const Names cells = column(file, name);
    Vector<double> values(std::ssize(cells));
    for (Index row = 0; row < values.size(); ++row)
      values(row) = io::parse_number(cells[row]).value_or(missing_value<>);
    return values;
  }

  /// Rewrites a matrix with its rows and columns reversed.
  void reverse(const std::string& file) const {
    const auto matrix = io::read_matrix(*this / file);
    io::write_matrix(*this / file, matrix.values.reverse(),
                     Names(matrix.features.rbegin(), matrix.features.rend()),
                     Names(matrix.samples.rbegin(), matrix.samples.rend()));
  }
};
