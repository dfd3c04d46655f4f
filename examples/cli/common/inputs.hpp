#pragma once
#include <algorithm>
#include <factome/genome/annotation.hpp>
#include <factome/genome/gene_set.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io.hpp>
#include <map>
#include <string>
#include <vector>

#include "common/run.hpp"

// Reading that all commands share. Each function notes in the summary what it found.

namespace factome::cli {

inline genome::Numbering numbering(const Run& run) {
  return run.arguments().numbered_autosomes ? genome::Numbering::literal : genome::Numbering::human;
}

/// Applies --id-map.
inline void rename_samples(Run& run, const std::string& role, const std::string& path,
                           Names& samples) {
  const std::string& map = run.arguments().id_map;
  if (map.empty()) return;
  const Names before = samples;
  run.summary("matched")["renamed_samples"][role] = genome::rename(samples, io::read_name_map(map));
  const genome::NameIndex index(samples);
  for (const std::string& name : samples) {
    if (index.rows(name).size() == 1) continue;
    Check{map}.fail("calls ", genome::examples(pick(before, index.rows(name))), " of ", path,
                    " all \"", name, "\"; map only one of them");
  }
}

/// CGHcall's results may stand in one table, with the kind of each column before its sample.
inline void keep_columns_of(const std::string& role, io::MatrixFile<>& matrix) {
  const std::map<std::string, std::string> prefixes{
      {"copy_number", "segmented."}, {"calls", "calls."},     {"double_loss", "probdloss."},
      {"loss", "probloss."},         {"normal", "probnorm."}, {"gain", "probgain."},
      {"amplification", "probamp."}};
  const auto prefix = prefixes.find(role);
  if (prefix == prefixes.end()) return;
  Indices columns = all_indices(matrix.values.cols());
  std::erase_if(columns,
                [&](Index column) { return !matrix.samples[column].starts_with(prefix->second); });
  if (columns.empty()) return;
  matrix.values = pick_columns(matrix.values, columns);
  matrix.samples = pick(matrix.samples, columns);
  for (std::string& sample : matrix.samples) sample.erase(0, prefix->second.size());
}

inline io::MatrixFile<> read_matrix(Run& run, const std::string& role, io::RowReader rows) {
  const std::string path = rows.name();
  io::MatrixFile<> matrix =
      io::read_matrix(std::move(rows), numbering(run), run.execution("Reading " + path));
  stop_if_interrupted();
  run.stage("Checking " + path);
  keep_columns_of(role, matrix);
  rename_samples(run, role, path, matrix.samples);
  run.summary("read")[role] = {{"file", path},
                               {"layout", matrix.layout},
                               {"features", matrix.features.size()},
                               {"samples", matrix.samples.size()},
                               {"missing", matrix.values.array().isNaN().count()},
                               {"title_lines", matrix.title_lines}};
  Names dates;
  std::copy_if(matrix.features.begin(), matrix.features.end(), std::back_inserter(dates),
               genome::is_spreadsheet_date);
  if (!dates.empty()) {
    run.warn(text(path, " has ", dates.size(), " symbols that a spreadsheet turned into dates (",
                  genome::examples(dates), "); they match only by a second id"));
  }
  return matrix;
}

inline io::MatrixFile<> read_matrix(Run& run, const std::string& role, const std::string& path) {
  return read_matrix(run, role, io::RowReader(path, io::Shape::rectangular));
}

/// Applies --aliases.
inline genome::Annotation with_current_symbols(Run& run, const std::string& role,
                                               genome::Annotation genes) {
  if (const std::string& path = run.arguments().aliases; !path.empty()) {
    run.summary("matched")["updated_symbols"][role] =
        genome::update_symbols(genes, io::read_name_map(path));
  }
  return genes;
}

/// What the matrix says of its features, and what the file at `path` adds, if there is one.
inline genome::Annotation read_annotation(Run& run, const std::string& role,
                                          const std::string& path, const io::MatrixFile<>& matrix,
                                          const std::string& origin) {
  genome::Annotation features = with_current_symbols(run, role, matrix.described());
  if (path.empty()) return features;
  const genome::Annotation all = io::read_annotation(path, numbering(run));
  Names absent;
  if (all.ids != features.ids) {
    const genome::GeneIndex index(all);
    for (Index row = 0; row < std::ssize(features.ids); ++row) {
      if (index.rows(features, row).empty()) absent.push_back(features.ids[row]);
    }
  }
  const std::size_t count = features.ids.size();
  features = genome::annotate(std::move(features), origin, all, path);
  if (!absent.empty())
    run.warn(text(path, " lacks ", absent.size(), " of the ", count, " features (",
                  genome::examples(absent), ")"));
  run.summary("read")[role] = {{"file", path}, {"rows", all.ids.size()}};
  run.summary("matched")[role] = {{"features", count}, {"annotated", count - absent.size()}};
  return with_current_symbols(run, role + "_file", std::move(features));
}

/// One number for each name, from a table of two columns.
inline io::MatrixFile<> read_column(Run& run, const std::string& role, const std::string& path) {
  io::MatrixFile<> table = read_matrix(run, role, path);
  if (table.samples.size() != 1) {
    Check{path}.fail("has ", table.samples.size() + 1, " columns; give two: ids and ", role);
  }
  return table;
}

struct SizeLimits {
  Index least = 3;
  Index most = 0;  ///< 0 for no limit.
};

inline void add_set_arguments(CLI::App& command, std::string& path, SizeLimits& sizes) {
  auto* sets =
      add_input(command, "--sets", path, "Gene sets (GMT); without it, all features are one set");
  command.add_option("--min-size", sizes.least, "Leave out sets with fewer features")->needs(sets);
  command.add_option("--max-size", sizes.most, "Leave out sets with more; 0 for no limit")
      ->needs(sets);
}

/// A gene set as rows of the data.
struct PlacedSet {
  std::string name;
  std::string description;
  Indices rows;
  Names members = {};
};

/// Numbers the second and later sets of one name.
inline void keep_names_apart(Run& run, std::vector<genome::GeneSet>& sets) {
  std::map<std::string, Index> uses;
  for (const genome::GeneSet& set : sets) uses[set.name] = 0;
  for (genome::GeneSet& set : sets) {
    if (++uses[set.name] == 1) continue;
    std::string name = text(set.name, " (", uses[set.name], ")");
    while (uses.contains(name)) name += '+';
    run.warn(text("two sets are named \"", set.name, "\"; the later is called \"", name, '"'));
    set.name = name;
  }
}

/// The sets of a usable size, in the order of their names.
inline std::vector<PlacedSet> read_sets(Run& run, const std::string& path,
                                        const genome::Annotation& features, SizeLimits limits) {
  std::vector<genome::GeneSet> sets = io::read_gmt(path);
  keep_names_apart(run, sets);
  const auto matches = genome::match_sets(sets, features);

  std::vector<PlacedSet> placed;
  Index members = 0;
  Index matched = 0;
  Json dropped = Json::array();
  for (std::size_t set = 0; set < sets.size(); ++set) {
    members += std::ssize(sets[set].members);
    matched += matches[set].matched_members;
    const Index size = std::ssize(matches[set].rows);
    if (size >= limits.least && (limits.most == 0 || size <= limits.most)) {
      placed.push_back(
          {sets[set].name, sets[set].description, matches[set].rows, sets[set].members});
    } else {
      dropped.push_back({{"set", sets[set].name}, {"size", size}});
    }
  }
  if (matched == 0) {
    Check{path}.fail("no member (", genome::examples(sets.front().members),
                     ") is an id or symbol of the data (", genome::examples(features.ids),
                     "); use the same ids, or give annotation with a symbol column");
  }
  if (placed.empty()) {
    Check{path}.fail(
        "every set matches too few or too many features; change --min-size or --max-size");
  }
  if (!dropped.empty()) {
    run.warn(
        text(dropped.size(), " of ", sets.size(),
             " sets match too few or too many features (--min-size, --max-size) and are left out"));
  }
  run.summary("read")["sets"] = {{"file", path}, {"sets", sets.size()}};
  run.summary("matched")["sets"] = {{"members", members}, {"matched", matched}};
  run.summary("dropped")["sets"] = dropped;
  std::sort(placed.begin(), placed.end(), [](const PlacedSet& a, const PlacedSet& b) {
    return std::is_lt(genome::compare_names(a.name, b.name));
  });
  return placed;
}

}  // namespace factome::cli
