#pragma once
#include <factome/core/text.hpp>
#include <factome/genome/aliases.hpp>
#include <factome/io/rows.hpp>

namespace factome::io {

/// Reads two columns: a name, and the name that it stands for. A header does no harm, as nothing
/// bears its name; one that starts with "symbol" turns the columns round.
[[nodiscard]] inline genome::NameMap read_name_map(const Path& path) {
  RowReader rows(path, Shape::rectangular);
  genome::NameMap map;
  for (Cells cells; rows.next(cells);) {
    std::erase(cells, "");
    if (cells.size() > 2 && !cells.front().starts_with('#'))
      rows.fail("the row has ", cells.size(),
                " cells; give two columns: the name in the files, and the name to use");
    if (cells.size() != 2) continue;
    map.from.push_back(cell_text(cells[0]));
    map.to.push_back(cell_text(cells[1]));
  }
  if (map.from.empty())
    Check{rows.name()}.fail(
        "has no row of two cells; give the name in the files, and the name to use");
  if (is_one_of(map.from.front(), {"symbol"})) map.from.swap(map.to);
  return map;
}

}  // namespace factome::io
