#pragma once
#include <algorithm>
#include <factome/core/pick.hpp>
#include <factome/io/scan.hpp>
#include <factome/io/spot_table.hpp>
#include <string>
#include <utility>

namespace factome::io {
namespace detail {

inline bool segments_automatically(const SpotTable& table) {
  const std::vector<Names> rows = table.preamble();
  return std::any_of(rows.begin(), rows.end(), [](const Names& row) {
    return row.size() > 1 && row[0] == "Segmentation Method" && row[1] == "auto";
  });
}

/// The fields in the order of the header's table of dimensions, which sorting the spots keeps.
inline Names imagene_fields(const SpotTable& table) {
  Names fields;
  bool within = false;
  for (const Names& row : table.preamble()) {
    if (row[0] == "End Field Dimensions") break;
    if (within) fields.push_back(row[0]);
    within = within || row[0] == "Begin Field Dimensions";
  }
  return fields;
}

inline std::pair<Layout, Signal> read_imagene_dye(const Path& path) {
  SpotTable table(path, "ImaGene", {"meta row", "meta column", "signal mean"});
  const Index field = table.column({"Field"});
  const Index block_row = table.column({"Meta Row"});
  const Index block_column = table.column({"Meta Column"});
  const Index row = table.column({"Row"});
  const Index column = table.column({"Column"});
  const auto id = table.find({"Gene ID"});
  const auto flags = table.find({"Flag"});
  const Index foreground = table.column({"Signal Mean"});
  // Automatic segmentation has already left the outlying pixels out of the background.
  const Index background =
      table.column({segments_automatically(table) ? "Background Mean" : "Background Median"});

  Names fields = imagene_fields(table);
  Layout layout{table.name()};
  Signal signal;
  while (table.next("End Raw Data")) {
    const Index number =
        std::find(fields.begin(), fields.end(), table.cell(field)) - fields.begin();
    if (number > 10'000) table.fail("column \"Field\" holds too many names; export the file again");
    if (number == std::ssize(fields)) fields.emplace_back(table.cell(field));
    layout.add({table.block_key(block_row, block_column, number), table.whole_number(row),
                table.whole_number(column)},
               table.cell(id), "");

    const Index flag = table.flag(flags);
    const bool sound = flag == 0 || flag == 2 || flag == 4;
    signal.add(table.number(foreground), table.number(background), !sound);
  }
  if (!table.reached_last()) {
    table.fail("the file ends before \"End Raw Data\", so it is cut short; copy it again");
  }
  number_blocks(layout.positions);
  return {std::move(layout), std::move(signal)};
}

}  // namespace detail

/// Reads the two ImaGene files of one array: mean foreground, and mean or median background.
/// Any flag but those of empty (2) and negative (4) spots marks a bad one.
[[nodiscard]] inline Scan read_imagene(const Path& cy5, const Path& cy3) {
  auto [layout, red] = detail::read_imagene_dye(cy5);
  const auto [green_layout, green] = detail::read_imagene_dye(cy3);
  const Indices places = align_spots(green_layout, layout);
  return {std::move(layout),
          std::move(red),
          {pick(green.foreground, places), pick(green.background, places),
           pick(green.flagged, places)}};
}

}  // namespace factome::io
