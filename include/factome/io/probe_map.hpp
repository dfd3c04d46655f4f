#pragma once
#include <cmath>
#include <factome/core/pick.hpp>
#include <factome/genome/chip.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/affymetrix/sections.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/table_reader.hpp>
#include <factome/io/table_writer.hpp>

namespace factome::io {

/// Reads a table with the columns probeset, pm_x and pm_y, and perhaps mm_x and mm_y, counting
/// from 0. Sets keep the order in which they first appear.
[[nodiscard]] inline genome::Chip read_probe_map(InputFile file) {
  TableReader table(RowReader(std::move(file), Shape::rectangular));
  const Index set =
      table.find({"probeset", "probe_set", "probeset_id", "probe set name"}).value_or(0);
  const auto pm_x = table.find({"pm_x", "x", "probe x"});
  const auto pm_y = table.find({"pm_y", "y", "probe y"});
  const auto mm_x = table.find({"mm_x"});
  const auto mm_y = table.find({"mm_y"});
  if (!pm_x || !pm_y || set == pm_x || set == pm_y) {
    table.rows().fail(
        "this is no CDF file, and its columns are ", genome::examples(table.header()),
        "; name those of a probe map probeset, pm_x, pm_y and, if you have them, mm_x and mm_y");
  }
  NumberReader numbers(table);
  Cells cells;
  const auto coordinate = [&](Index column) {
    const double value = numbers.read(cells[column], column);
    if (std::isnan(value) || value < 0 || value > detail::max_chip_side ||
        value != std::rint(value)) {
      table.rows().fail("column \"", table.header()[column], "\" holds \"", cells[column],
                        "\", which is no coordinate; give whole numbers, counting from 0");
    }
    return static_cast<Index>(value);
  };
  Names names;
  genome::Chip listed;
  while (table.next(cells)) {
    if (cells[set].empty()) table.rows().fail("the probe has no set; name it, or remove the row");
    names.push_back(cell_text(cells[set]));
    listed.pm.push_back({coordinate(*pm_x), coordinate(*pm_y)});
    if (mm_x && mm_y && !is_missing(cells[*mm_x]))
      listed.mm.push_back({coordinate(*mm_x), coordinate(*mm_y)});
  }
  Indices rows;
  genome::Chip chip = genome::group_probes(names, rows);
  chip.pm = pick(listed.pm, rows);
  if (listed.mm.size() == rows.size()) chip.mm = pick(listed.mm, rows);
  return chip;
}

inline void write_probe_map(const Path& path, const genome::Chip& chip) {
  TableWriter table(path);
  table.row("probeset", "pm_x", "pm_y", chip.mm.empty() ? Names{} : Names{"mm_x", "mm_y"});
  for (std::size_t set = 0, row = 0; set < chip.sets.size(); ++set) {
    for (const std::size_t end = row + chip.sizes[set]; row < end; ++row) {
      table.row(chip.sets[set], chip.pm[row].x, chip.pm[row].y,
                chip.mm.empty() ? Names{} : Names{text(chip.mm[row].x), text(chip.mm[row].y)});
    }
  }
  table.close();
}

}  // namespace factome::io
