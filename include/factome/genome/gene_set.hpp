#pragma once
#include <algorithm>
#include <array>
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <vector>

namespace factome::genome {

struct GeneSet {
  std::string name;
  std::string description;
  Names members;
};

struct MatchedSet {
  Indices rows;  ///< Ascending, each once.
  Index matched_members = 0;
};

/// Finds the rows of each set. A member is sought among the ids, then the symbols, then both in
/// any letter case; it brings every row of the first kind that matches.
/// @param symbols One for each id, or none.
[[nodiscard]] inline std::vector<MatchedSet> match_sets(const std::vector<GeneSet>& sets,
                                                        const Names& ids,
                                                        const Names& symbols = {}) {
  const auto lowered = [](Names names) {
    for (std::string& name : names) name = lower_case(name);
    return names;
  };
  const std::array indexes{NameIndex(ids), NameIndex(symbols), NameIndex(lowered(ids)),
                           NameIndex(lowered(symbols))};

  std::vector<MatchedSet> matches;
  matches.reserve(sets.size());
  for (const GeneSet& set : sets) {
    MatchedSet& match = matches.emplace_back();
    for (const std::string& member : set.members) {
      for (std::size_t kind = 0; kind < indexes.size(); ++kind) {
        const Indices& rows = indexes[kind].rows(kind < 2 ? member : lower_case(member));
        if (rows.empty()) continue;
        match.rows.insert(match.rows.end(), rows.begin(), rows.end());
        ++match.matched_members;
        break;
      }
    }
    std::sort(match.rows.begin(), match.rows.end());
    match.rows.erase(std::unique(match.rows.begin(), match.rows.end()), match.rows.end());
  }
  return matches;
}

}  // namespace factome::genome
