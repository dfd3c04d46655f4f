#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/gene_index.hpp>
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

/// Finds the rows of each set's members, as `GeneIndex` does.
[[nodiscard]] inline std::vector<MatchedSet> match_sets(const std::vector<GeneSet>& sets,
                                                        const Annotation& genes) {
  const GeneIndex index(genes);
  std::vector<MatchedSet> matches;
  matches.reserve(sets.size());
  for (const GeneSet& set : sets) {
    MatchedSet& match = matches.emplace_back();
    for (const std::string& member : set.members) {
      const Indices& rows = index.rows(member);
      match.rows.insert(match.rows.end(), rows.begin(), rows.end());
      match.matched_members += rows.empty() ? 0 : 1;
    }
    std::sort(match.rows.begin(), match.rows.end());
    match.rows.erase(std::unique(match.rows.begin(), match.rows.end()), match.rows.end());
  }
  return matches;
}

}  // namespace factome::genome
