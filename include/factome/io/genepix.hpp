#pragma once
#include <algorithm>
#include <factome/io/gal.hpp>
#include <factome/io/scan.hpp>
#include <factome/io/spot_table.hpp>
#include <string>
#include <utility>

namespace factome::io {
namespace detail {

/// Columns are named by the wavelength of the laser, which differs between scanners: "F635 Mean".
/// Returns the longer, which is red, and the shorter.
inline std::pair<Index, Index> wavelengths(const SpotTable& table) {
  Indices found;
  for (Index nanometres = 400; nanometres < 800; ++nanometres) {
    if (table.find({text('F', nanometres, " Mean")})) found.push_back(nanometres);
  }
  const auto has = [&](Index length) { return std::count(found.begin(), found.end(), length) > 0; };
  if (has(635) && has(532)) return {635, 532};
  if (found.size() != 2) {
    table.fail("found ", found.size(), R"( columns like "F635 Mean" and "F532 Mean"; export the)",
               " results of two lasers");
  }
  return {found[1], found[0]};
}

}  // namespace detail

/// Reads GenePix results (.gpr): mean foreground and median background. Flags below -50 mark bad
/// and absent spots; -50 is a spot too faint to be found, which still measures that.
[[nodiscard]] inline Scan read_genepix(const Path& path) {
  SpotTable table(path, "GenePix", {"block", "row", "column"});
  const detail::GenePixLayout spots(table);
  const auto [red_laser, green_laser] = detail::wavelengths(table);
  const Index red = table.column({text('F', red_laser, " Mean")});
  const Index green = table.column({text('F', green_laser, " Mean")});
  const Index red_background = table.column({text('B', red_laser, " Median")});
  const Index green_background = table.column({text('B', green_laser, " Median")});
  const auto flags = table.find({"Flags"});

  Scan scan{{table.name()}};
  while (table.next()) {
    spots.add_spot(scan.layout);
    const bool bad = table.flag(flags) < -50;
    scan.red.add(table.number(red), table.number(red_background), bad);
    scan.green.add(table.number(green), table.number(green_background), bad);
  }
  return scan;
}

}  // namespace factome::io
