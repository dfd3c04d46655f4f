#pragma once
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/name_index.hpp>
#include <string>
#include <vector>

namespace factome::genome {

/// A place on a chip, counting from 0.
struct Cell {
  Index x = 0;
  Index y = 0;

  bool operator==(const Cell&) const = default;
};

/// Which cells of an Affymetrix chip measure which gene. Probes are listed set by set. A matrix of
/// intensities has a row for each perfect match (PM), and below those either no rows or one for
/// each mismatch (MM).
struct Chip {
  Indices sizes;  ///< The number of probes in each set.
  Names sets = {};
  std::vector<Cell> pm = {};
  std::vector<Cell> mm = {};  ///< Empty unless every probe has one.
  Index width = 0;            ///< 0 if unknown.
  Index height = 0;
  std::string type = {};

  /// Those of the rows of a matrix of intensities.
  [[nodiscard]] std::vector<Cell> cells(bool with_mismatches) const {
    std::vector<Cell> all = pm;
    if (with_mismatches) all.insert(all.end(), mm.begin(), mm.end());
    return all;
  }
};

/// The sets of probes that bear the names of their sets, in the order of their first probes.
/// @param rows Receives the probes, set by set.
[[nodiscard]] inline Chip group_probes(const Names& names, Indices& rows) {
  const NameIndex index(names);
  Chip chip;
  rows.clear();
  for (Index row = 0; row < std::ssize(names); ++row) {
    const Indices& members = index.rows(names[row]);
    if (members.empty() || members.front() != row) continue;
    chip.sets.push_back(names[row]);
    chip.sizes.push_back(std::ssize(members));
    rows.insert(rows.end(), members.begin(), members.end());
  }
  return chip;
}

}  // namespace factome::genome
