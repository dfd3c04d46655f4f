#pragma once
#include <algorithm>
#include <array>
#include <factome/io/affymetrix/probe_pairs.hpp>
#include <factome/io/affymetrix/sections.hpp>
#include <limits>

namespace factome::io::detail {

/// Fields may be blank, so only tabs separate them.
inline void split_at_tabs(std::string_view row, Cells& cells) {
  cells.clear();
  for (std::size_t at = 0; at <= row.size(); at += cells.back().size() + 1) {
    cells.push_back(row.substr(at, row.find('\t', at) - at));
  }
}

inline void read_text_block(SectionReader& lines, const Check& check, genome::Chip& chip) {
  lines.find("[Unit");
  std::string name(lines.find("Name="));
  const Index count = lines.find_count("NumCells=");
  Cells fields;
  split_at_tabs(lines.find("CellHeader="), fields);
  const std::size_t width = fields.size();
  const auto column = [&](std::string_view title) {
    const auto found = std::find(fields.begin(), fields.end(), title);
    if (found == fields.end())
      lines.fail("CellHeader lacks ", title, "; download or copy the file again");
    return found - fields.begin();
  };
  const auto [x, y, atom, probe_base, target_base] =
      std::array{column("X"), column("Y"), column("ATOM"), column("PBASE"), column("TBASE")};
  const auto needed = std::min(
      width, static_cast<std::size_t>(std::max({x, y, atom, probe_base, target_base})) + 2);

  std::vector<ListedCell> cells;
  while (std::ssize(cells) < count) {
    const std::string_view row = lines.expect("its last cell");
    split_at_tabs(row.substr(row.find('=') + 1), fields);
    if (!row.starts_with("Cell") || fields.size() < needed || fields[probe_base].empty() ||
        fields[target_base].empty()) {
      lines.fail(
          "this is no whole line of a cell; the file is cut short or damaged, so download or copy "
          "it again");
    }
    cells.push_back(
        {lines.count(fields[atom], "ATOM", std::numeric_limits<int>::max()),
         is_mismatch(fields[probe_base].front(), fields[target_base].front()),
         {lines.count(fields[x], "X", max_chip_side), lines.count(fields[y], "Y", max_chip_side)}});
  }
  add_probe_set(check, std::move(name), cells, chip);
}

inline genome::Chip parse_text_cdf(std::string_view bytes, const std::string& name) {
  constexpr Index expression_unit = 3;
  const Check check{name};
  SectionReader lines(bytes, name);
  lines.find("[Chip]");
  genome::Chip chip;
  chip.type = lines.find("Name=");
  chip.height = SectionReader(lines).count_of("Rows=", max_chip_side);
  chip.width = SectionReader(lines).count_of("Cols=", max_chip_side);
  for (Index units = lines.find_count("NumberOfUnits="); units > 0; --units) {
    lines.find("[Unit");
    const Index type = lines.count_of("UnitType=", 1000);
    if (type != expression_unit) refuse_unit_type(check, type);
    for (Index blocks = lines.find_count("NumberBlocks="); blocks > 0; --blocks)
      read_text_block(lines, check, chip);
  }
  return chip;
}

}  // namespace factome::io::detail
