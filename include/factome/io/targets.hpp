#pragma once
#include <algorithm>
#include <factome/core/text.hpp>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/samples.hpp>
#include <factome/io/scanned_arrays.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// A targets table is a sample table with a row for each array, as limma and marray have it.

namespace factome::io {
namespace detail {

/// "File Name (Cy3)" becomes "filenamecy3".
inline std::string letters_of(std::string_view heading) {
  std::string letters = lower_case(heading);
  std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return letters;
}

/// The columns whose heading holds `word`, among those of files or among the others.
inline Indices columns_about(const SampleTable& table, std::string_view word, bool of_files) {
  Indices columns = all_indices(std::ssize(table.header));
  std::erase_if(columns, [&](Index column) {
    const std::string heading = letters_of(table.header[column]);
    return heading.find(word) == std::string::npos ||
           (heading.find("file") != std::string::npos) != of_files;
  });
  return columns;
}

/// The name of a file without its folder, ".gz" and its extension.
inline std::string bare_name(const std::string& file) {
  const Path name = Path(file).filename();
  return (name.extension() == ".gz" ? name.stem() : name).stem().string();
}

inline Path beside(const SampleTable& table, std::string file) {
  std::replace(file.begin(), file.end(), '\\', '/');
  const Path path = Path(table.origin).parent_path() / file;
  std::error_code ignored;
  const Path packed = path.string() + ".gz";
  return !exists(path, ignored) && exists(packed, ignored) ? packed : path;
}

}  // namespace detail

/// The sample that each array holds in a dye, "Cy3" or "Cy5": the column of that name, or else the
/// only one that mentions it, such as "experiment Cy3".
[[nodiscard]] inline const Names& dye_samples(const SampleTable& targets, std::string_view dye) {
  const Indices columns = detail::columns_about(targets, lower_case(dye), false);
  if (targets.find(dye)) return targets.labels(dye);
  if (columns.size() != 1) {
    Check{text(targets.origin, ':', targets.header_line)}.fail(
        "no column is called \"", dye, "\"; name the sample in each dye, in columns Cy3 and Cy5");
  }
  return targets.labels(targets.header[columns.front()]);
}

/// The scanner files in the column FileName, or FileNameCy3 and FileNameCy5, or else in the first.
/// Paths start from the folder of the table.
[[nodiscard]] inline std::vector<ArrayFiles> array_files(const SampleTable& targets) {
  const Indices red = detail::columns_about(targets, "cy5", true);
  const Indices green = detail::columns_about(targets, "cy3", true);
  const Indices any = detail::columns_about(targets, "file", true);
  const bool by_dye = !red.empty() && !green.empty();
  const auto path = [&](Index column, Index row) {
    const Path file = detail::beside(targets, targets.columns[column][row]);
    std::error_code ignored;
    if (!is_regular_file(file, ignored)) {
      targets.fail_at(row, "column \"", targets.header[column], "\" names \"", file.string(),
                      "\", which is no file; list the scanner's files in a column FileName, or give"
                      " the values as matrices");
    }
    return file;
  };
  std::vector<ArrayFiles> files;
  files.reserve(targets.size());
  for (Index row = 0; row < targets.size(); ++row) {
    files.push_back(by_dye ? ArrayFiles{path(red.front(), row), path(green.front(), row)}
                           : ArrayFiles{path(any.empty() ? 0 : any.front(), row)});
  }
  return files;
}

/// A name for each array: from the column Name or Label, or else the first that tells them apart.
[[nodiscard]] inline Names array_names(const SampleTable& targets) {
  Indices candidates = all_indices(std::ssize(targets.header));
  for (const char* heading : {"label", "name"}) {
    if (const auto column = targets.find(heading)) candidates.insert(candidates.begin(), *column);
  }
  for (const Index column : candidates) {
    const Names& names = targets.columns[column];
    const genome::NameIndex index(names);
    const auto is_unique = [&](const std::string& name) { return index.rows(name).size() == 1; };
    if (std::all_of(names.begin(), names.end(), is_unique)) return names;
  }
  Check{targets.origin}.fail("no column tells all arrays apart; list each once, under a name of",
                             " its own");
}

/// For each row of `table`, the place among `names` of the one that it describes. They are sought
/// in every column, also as the names of files without their extension.
/// @throws InvalidInput unless one column matches every row to a name of its own.
[[nodiscard]] inline Indices match_rows(const SampleTable& table, const genome::Source& names) {
  const genome::NameIndex index(names.names);
  Index best_found = -1;
  Index first_failure = 0;
  Index best_column = 0;
  for (Index column = 0; column < std::ssize(table.header); ++column) {
    Indices places;
    std::optional<Index> failure;
    std::vector<bool> taken(names.names.size());
    for (Index row = 0; row < table.size(); ++row) {
      const std::string& cell = table.columns[column][row];
      const Indices& found = index.rows(index.rows(cell).empty() ? detail::bare_name(cell) : cell);
      if (found.size() == 1 && !taken[found.front()]) {
        taken[found.front()] = true;
        places.push_back(found.front());
      } else if (!failure) {
        failure = row;
      }
    }
    if (!failure) return places;
    if (std::ssize(places) > best_found) {
      best_found = std::ssize(places);
      best_column = column;
      first_failure = *failure;
    }
  }
  const std::string& cell = table.columns[best_column][first_failure];
  table.fail_at(first_failure, '"', cell, "\" ",
                index.rows(cell).empty() ? "is not among" : "occurs twice, here or in",
                " the names of ", names.origin, " (", genome::examples(names.names),
                "); use the same names in both, each once");
}

/// @throws InvalidInput if it has no rows.
[[nodiscard]] inline SampleTable read_targets(const Path& path) {
  SampleTable targets = read_sample_table(path);
  if (targets.size() == 0) {
    Check{targets.origin}.fail("no rows follow the header; give one for each array");
  }
  return targets;
}

}  // namespace factome::io
