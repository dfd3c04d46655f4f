#pragma once
#include <factome/io/scan.hpp>
#include <factome/io/spot_table.hpp>

namespace factome::io {

/// Reads the output of Spot: mean foreground and morphological background. It has no names for its
/// spots; `read_gal` gives them.
[[nodiscard]] inline Scan read_spot(const Path& path) {
  SpotTable table(path, "Spot", {"grid.r", "grid.c", "spot.r"});
  const Index block_row = table.column({"grid.r"});
  const Index block_column = table.column({"grid.c"});
  const Index row = table.column({"spot.r"});
  const Index column = table.column({"spot.c"});
  const Index red = table.column({"Rmean"});
  const Index green = table.column({"Gmean"});
  const Index red_background = table.column({"morphR"});
  const Index green_background = table.column({"morphG"});
  const auto flags = table.find({"badspot"});

  Scan scan{{table.name()}};
  while (table.next()) {
    scan.layout.add({table.block_key(block_row, block_column), table.whole_number(row),
                     table.whole_number(column)},
                    "", "");
    const bool bad = table.flag(flags) != 0;
    scan.red.add(table.number(red), table.number(red_background), bad);
    scan.green.add(table.number(green), table.number(green_background), bad);
  }
  detail::number_blocks(scan.layout.positions);
  return scan;
}

}  // namespace factome::io
