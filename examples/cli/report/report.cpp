#include "report/report.hpp"

#include <algorithm>
#include <cctype>
#include <factome/io/cells.hpp>
#include <fstream>

#include "report/page.hpp"
#include "report/plot/markup.hpp"
#include "report/style_sheet.hpp"

// The parts that all reports share. Nothing here may depend on the time, the threads or the folder.

namespace factome::cli::report {

namespace {

std::string warning_list(const Json& warnings) {
  if (warnings.empty()) return "";
  constexpr std::size_t most = 20;
  std::string items;
  for (std::size_t index = 0; index < std::min(warnings.size(), most); ++index)
    items += text("<li>", prose(shortened(warnings[index].get<std::string>(), 600)), "</li>");
  if (warnings.size() > most)
    items += element("li", text(summary_name, " lists all ", warnings.size(), " warnings"));
  return text("<section id=\"warnings\"><h2>Warnings</h2><ul>", items, "</ul></section>\n");
}

/// Measurements lose digits, but names that look like numbers must not.
std::string cell_text(std::string_view cell, bool is_name) {
  const bool is_long = !is_name && cell.size() > 8 && cell.find('.') != std::string_view::npos;
  const auto number = is_long ? io::parse_number(cell) : std::nullopt;
  return number ? rounded(*number, 3) : shortened(cell, 40);
}

std::string table_row(std::string line, bool is_header) {
  constexpr std::size_t most_columns = 10;
  const std::string_view tag = is_header ? "th" : "td";
  io::Cells cells;
  if (!io::split(line, '\t', cells)) return "";
  std::string row = "<tr>";
  for (std::size_t column = 0; column < std::min(cells.size(), most_columns); ++column)
    row += element(tag, cell_text(cells[column], is_header || column == 0));
  return row + (cells.size() > most_columns ? element(tag, "…") : "") + "</tr>";
}

std::string link_to(const std::string& file) {
  return text("<a href=\"", escaped(file), "\">", escaped(file), "</a>");
}

std::string table_top(const Path& path) {
  constexpr int most_rows = 5;
  std::ifstream file(path);
  std::string rows;
  std::string line;
  for (int row = 0; row <= most_rows && std::getline(file, line); ++row)
    rows += table_row(line, row == 0);
  return text("<div class=\"file\"><h3>", link_to(path.filename().string()),
              "</h3><div class=\"table\"><table>", rows, "</table></div></div>\n");
}

/// The tables that hold the findings come before those that hold the details.
std::string table_tops(const std::vector<Path>& tables) {
  const Names leading{"ranking", "association", "sets",  "clusters",   "members",
                      "tests",   "selected",    "pairs", "enrichment", "sample_tests"};
  const auto place = [&](const Path& path) {
    return std::find(leading.begin(), leading.end(), path.stem().string()) - leading.begin();
  };
  std::string html =
      "<h2>Tables</h2>\n<p class=\"note\">The top of each, rounded. Its name links to the whole "
      "file.</p>\n";
  for (Index turn = 0; turn <= std::ssize(leading); ++turn) {
    for (const Path& table : tables) html += place(table) == turn ? table_top(table) : "";
  }
  return html;
}

std::string spaced(std::string key) {
  // Keys may be the names of files and samples too.
  if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos)
    std::replace(key.begin(), key.end(), '_', ' ');
  return key;
}

// NOLINTNEXTLINE(misc-no-recursion): the summary is a few levels deep.
std::string in_words(const Json& value, bool sorted, bool nested = false) {
  if (value.is_string()) return shortened(value.get<std::string>(), 200);
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return rounded(value.get<double>(), 4);
  if (value.is_number()) return value.dump();
  if (value.empty()) return "none";
  Names parts;
  for (const auto& entry : value.items()) {
    parts.push_back((value.is_object() ? spaced(entry.key()) + ": " : "") +
                    in_words(entry.value(), sorted, true));
  }
  if (sorted && value.is_array()) std::sort(parts.begin(), parts.end());
  constexpr std::size_t most = 8;
  std::string words = parts.front();
  for (std::size_t part = 1; part < std::min(parts.size(), most); ++part)
    words += ", " + parts[part];
  if (parts.size() > most) words += text(" and ", parts.size() - most, " more");
  return nested ? text('(', words, ')') : words;
}

std::string definition(const std::string& term, const std::string& words) {
  return element("dt", term) + element("dd", words);
}

/// @param sorted Whether its lists follow the order of an input, which must not show.
std::string summary_section(const std::string& name, const Json& section, bool sorted) {
  std::string entries;
  if (section.is_object() && section.size() <= 20) {
    for (const auto& entry : section.items())
      entries += definition(spaced(entry.key()), in_words(entry.value(), sorted));
  } else {
    entries = definition("all", in_words(section, sorted));
  }
  std::string heading = spaced(name);
  heading.front() = static_cast<char>(std::toupper(heading.front()));
  return text(element("h3", heading), "<dl>", entries, "</dl>\n");
}

std::string option_list(const Json& options) {
  std::string words;
  for (const auto& option : options.items()) {
    const Json& value = option.value();
    // The one is an output, and the other lists files in an order that has no bearing.
    if (option.key() == "save-model" || option.key() == "scans") continue;
    if (value.empty() || value == false) continue;
    words += text(words.empty() ? "" : ", ", option.key(), ": ", in_words(value, false, true));
  }
  return words;
}

std::string record(const Json& summary) {
  std::string html =
      text("<h2 id=\"record\">What was read, dropped and run</h2>\n<p class=\"note\">",
           link_to(summary_name), " holds this in full.</p>\n");
  for (const auto& section : summary.items()) {
    const std::string& name = section.key();
    if (section.value().is_structured() && name != "options" && name != "warnings")
      html += summary_section(name, section.value(), name == "dropped");
  }
  return text(html, "<h3>Run</h3><dl>", definition("version", in_words(summary["version"], false)),
              definition("command", "factome " + in_words(summary["command"], false)),
              definition("options", option_list(summary["options"])), "</dl>\n");
}

}  // namespace

std::string render(const Story& story, const Json& summary, const std::vector<Path>& tables) {
  Page page;
  story(page);
  return text(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
)",
              element("title", page.title()), "\n<style>", style_sheet, "</style></head><body>\n",
              element("h1", page.title()), "\n<p id=\"finding\">", page.finding_html(), "</p>\n",
              warning_list(summary["warnings"]), page.body_html(), table_tops(tables),
              record(summary), "</body></html>\n");
}

}  // namespace factome::cli::report
