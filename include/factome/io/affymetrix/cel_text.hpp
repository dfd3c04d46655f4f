#pragma once
#include <fast_float/fast_float.h>

#include <cmath>
#include <factome/io/affymetrix/scan.hpp>
#include <factome/io/affymetrix/sections.hpp>
#include <factome/io/short_decimal.hpp>

// CEL version 3.

namespace factome::io::detail {

inline genome::Cell take_cell(const SectionReader& lines, std::string_view& row, const Cel& cel) {
  const Index x = lines.take_count(row, "X", cel.width - 1);
  return {x, lines.take_count(row, "Y", cel.height - 1)};
}

inline std::vector<genome::Cell> read_cell_list(SectionReader& lines, std::string_view section,
                                                const Cel& cel) {
  lines.find(section);
  const Index count = lines.find_count("NumberCells=");
  lines.find("CellHeader=");
  std::vector<genome::Cell> cells;
  while (std::ssize(cells) < count) {
    std::string_view row = lines.expect("its last listed cell");
    cells.push_back(take_cell(lines, row, cel));
  }
  return cells;
}

[[gnu::flatten]] inline Cel parse_text_cel(std::string_view bytes, const std::string& name) {
  SectionReader lines(bytes, name);
  lines.find("[HEADER]");
  Cel cel;
  for (std::string_view line; (line = lines.expect("[INTENSITY]")) != "[INTENSITY]";) {
    if (line.starts_with("Cols="))
      cel.width = lines.count(line.substr(5), "the width", max_chip_side);
    if (line.starts_with("Rows="))
      cel.height = lines.count(line.substr(5), "the height", max_chip_side);
    if (line.starts_with("DatHeader=")) cel.chip_type = chip_type_in(line);
  }
  const Index cells = lines.find_count("NumberCells=");
  check_cell_count(Check{name}, cel, cells);
  lines.find("CellHeader=");
  cel.intensities.setConstant(cells, missing_value<>);
  for (Index count = 0; count < cells; ++count) {
    std::string_view row = lines.expect("its last cell");
    const auto [x, y] = take_cell(lines, row, cel);
    double& intensity = cel.intensities(x + cel.width * y);
    if (!std::isnan(intensity))
      lines.fail("cell (", x, ", ", y,
                 ") is listed twice; the file is damaged, so download or copy it again");
    SectionReader::skip_blanks(row);
    const char* const first = row.data();
    const char* end = row.size() > 9 ? parse_short_decimal(first, '\t', intensity) : nullptr;
    if (end == nullptr) end = fast_float::from_chars(first, first + row.size(), intensity).ptr;
    if (!std::isfinite(intensity) || end == first + row.size() || (*end != '\t' && *end != ' ')) {
      lines.fail("\"", lines.line().substr(0, 60),
                 "\" lacks a finite intensity and the columns after it; the file is cut short or "
                 "damaged, so download or copy it again");
    }
  }
  cel.masked = read_cell_list(lines, "[MASKS]", cel);
  cel.outliers = read_cell_list(lines, "[OUTLIERS]", cel);
  return cel;
}

}  // namespace factome::io::detail
