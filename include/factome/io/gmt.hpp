#pragma once
#include <factome/genome/gene_set.hpp>
#include <factome/io/rows.hpp>
#include <factome/io/table_writer.hpp>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace factome::io {

/// Reads gene sets, one a line: name, description, members. Empty cells, repeated members and
/// comment lines are passed over; sets of one name stay apart.
[[nodiscard]] inline std::vector<genome::GeneSet> read_gmt(const Path& path) {
  RowReader rows(path, Shape::ragged);
  std::vector<genome::GeneSet> sets;
  std::unordered_set<std::string_view> seen;
  for (Cells cells; rows.next(cells);) {
    if (cells.front().starts_with('#')) continue;
    if (cells.front().empty()) rows.fail("the set has no name; put it in the first cell");
    genome::GeneSet set{cell_text(cells[0]), cells.size() > 1 ? cell_text(cells[1]) : "", {}};
    seen.clear();
    for (std::size_t cell = 2; cell < cells.size(); ++cell) {
      if (!cells[cell].empty() && seen.insert(cells[cell]).second) {
        set.members.push_back(cell_text(cells[cell]));
      }
    }
    const bool is_title = sets.empty() && set.members.empty();
    if (!is_title) sets.push_back(std::move(set));
  }
  if (sets.empty()) {
    Check{rows.name()}.fail("holds no set with members; write one set a line:",
                            " name, description and members, separated by tabs");
  }
  return sets;
}

inline void write_gmt(const Path& path, const std::vector<genome::GeneSet>& sets) {
  TableWriter table(path);
  for (const genome::GeneSet& set : sets) table.row(set.name, set.description, set.members);
  table.close();
}

}  // namespace factome::io
