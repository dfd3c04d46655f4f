#pragma once
#include <algorithm>
#include <factome/io/scan.hpp>
#include <factome/io/spot_table.hpp>
#include <vector>

namespace factome::io {
namespace detail {

/// From the table of statistics above the features; 0 if it is not there.
inline Index agilent_feature_count(const std::vector<Names>& rows) {
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const Names& header = rows[row - 1];
    const auto column =
        std::find(header.begin(), header.end(), "TotalNumFeatures") - header.begin();
    if (column >= std::min(std::ssize(header), std::ssize(rows[row]))) continue;
    const double count = parse_number(rows[row][column]).value_or(0);
    return count > 0 && count < 1e9 ? static_cast<Index>(count) : 0;
  }
  return 0;
}

}  // namespace detail

/// Reads the text output of Agilent Feature Extraction: median foreground and background.
/// Features that are outliers in uniformity are flagged.
[[nodiscard]] inline Scan read_agilent(const Path& path) {
  SpotTable table(path, "Agilent Feature Extraction", {"features", "row", "col"});
  const Index row = table.column({"Row"});
  const Index column = table.column({"Col"});
  const auto id = table.find({"ProbeName"});
  const auto name = table.find({"GeneName", "SystematicName"});
  const Index red = table.column({"rMedianSignal"});
  const Index green = table.column({"gMedianSignal"});
  const Index red_background = table.column({"rBGMedianSignal"});
  const Index green_background = table.column({"gBGMedianSignal"});
  const auto red_flag = table.find({"rIsFeatNonUnifOL"});
  const auto green_flag = table.find({"gIsFeatNonUnifOL"});

  Scan scan{.layout = {table.name()},
            .announced_spots = detail::agilent_feature_count(table.preamble())};
  while (table.next("*")) {
    scan.layout.add({1, table.whole_number(row), table.whole_number(column)}, table.cell(id),
                    table.cell(name));
    scan.red.add(table.number(red), table.number(red_background), table.flag(red_flag) != 0);
    scan.green.add(table.number(green), table.number(green_background),
                   table.flag(green_flag) != 0);
  }
  return scan;
}

}  // namespace factome::io
