#pragma once
#include <algorithm>
#include <factome/genome/gene_set.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io/gmt.hpp>
#include <map>
#include <string>
#include <vector>

#include "common/run.hpp"

// The gene sets of --sets, as rows of the data.

namespace factome::cli {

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
