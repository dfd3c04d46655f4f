#pragma once
#include <factome/genome/names.hpp>
#include <factome/io/table_reader.hpp>
#include <map>
#include <string>

namespace factome::io {

/// One column of a table of sample attributes, by sample id; missing values are left out.
/// @param name Of the column, in any letter case.
[[nodiscard]] inline std::map<std::string, std::string> read_sample_column(
    const Path& path, const std::string& name) {
  TableReader table(path);
  const auto column = table.find({genome::lower_case(name)});
  if (!column) {
    table.rows().fail("no column is called \"", name, "\"; name one of ",
                      genome::examples({table.header().begin() + 1, table.header().end()}));
  }
  std::map<std::string, std::string> values;
  for (Cells cells; table.next(cells);) {
    if (is_missing(cells[*column])) continue;
    const std::string value = cell_text(cells[*column]);
    if (values.try_emplace(cell_text(cells.front()), value).first->second != value) {
      table.rows().fail("sample \"", cells.front(),
                        "\" occurs twice with different values; keep one row");
    }
  }
  return values;
}

}  // namespace factome::io
