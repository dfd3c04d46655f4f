#pragma once
#include <cstdint>
#include <factome/core/bytes.hpp>
#include <factome/genome/chip.hpp>
#include <factome/io/affymetrix/sections.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace factome::io {

/// One scanned chip.
struct Cel {
  std::string chip_type;  ///< Empty if the file does not say.
  Index width = 0;
  Index height = 0;
  Vector<double> intensities = {};        ///< That of cell (x, y) is at x + width * y.
  std::vector<genome::Cell> masked = {};  ///< These keep their intensities, as do the outliers.
  std::vector<genome::Cell> outliers = {};
};

namespace detail {

/// The word of the scanner's header that ends in ".1sq".
inline std::string chip_type_in(std::string_view header) {
  const std::size_t end = header.find(".1sq");
  if (end == std::string_view::npos) return {};
  const std::size_t begin = header.find_last_of(" \x14=", end) + 1;
  return std::string(header.substr(begin, end - begin));
}

inline void check_cell_count(const Check& check, const Cel& cel, Index cells) {
  if (std::min(cel.width, cel.height) < 1 || std::max(cel.width, cel.height) > max_chip_side ||
      cel.width * cel.height != cells) {
    check.fail("its header gives ", cells, " cells for a chip of ", cel.width, " x ", cel.height,
               "; the file is damaged, so download or copy it again");
  }
}

/// Records that each start with a 32-bit float.
template <std::endian Order>
Vector<double> decode_intensities(std::string_view records, Index size) {
  Vector<double> values(std::ssize(records) / size);
  for (Index cell = 0; cell < values.size(); ++cell)
    values(cell) = load<float, Order>(&records[cell * size]);
  return values;
}

/// Pairs of 16-bit coordinates.
template <std::endian Order>
std::vector<genome::Cell> decode_cells(std::string_view records) {
  std::vector<genome::Cell> cells;
  for (std::size_t at = 0; at + 4 <= records.size(); at += 4) {
    cells.push_back(
        {load<std::int16_t, Order>(&records[at]), load<std::int16_t, Order>(&records[at + 2])});
  }
  return cells;
}

}  // namespace detail
}  // namespace factome::io
