#pragma once
#include <cstdint>
#include <factome/core/bytes.hpp>
#include <factome/io/affymetrix/scan.hpp>
#include <string>

// CEL version 4.

namespace factome::io::detail {

inline constexpr std::string_view binary_cel_signature{"\x40\0\0\0\x04\0\0\0", 8};

/// The mean, its deviation and the number of pixels.
inline constexpr Index binary_cel_record = 10;

inline Cel parse_binary_cel(std::string_view bytes, const std::string& name) {
  constexpr auto order = std::endian::little;
  ByteReader<> file(bytes, Check{name});
  file.seek(std::ssize(binary_cel_signature));
  Cel cel;
  cel.width = file.next<std::int32_t>();
  cel.height = file.next<std::int32_t>();
  const Index cells = file.next<std::int32_t>();
  check_cell_count(file.check(), cel, cells);
  const std::string_view header = file.counted("header");
  cel.chip_type = chip_type_in(header);
  // The header names the sides, which settles their order on a chip that is not square.
  if (header.starts_with(text("Cols=", cel.height, '\n'))) std::swap(cel.width, cel.height);
  file.counted("algorithm");
  file.counted("parameters");
  file.take(4, "margin");
  const Index outliers = file.next<std::uint32_t>();
  const Index masked = file.next<std::uint32_t>();
  file.take(4, "subgrids");
  cel.intensities =
      decode_intensities<order>(file.take(cells, "cells", binary_cel_record), binary_cel_record);
  cel.masked = decode_cells<order>(file.take(masked, "masked cells", 4));
  cel.outliers = decode_cells<order>(file.take(outliers, "outliers", 4));
  return cel;
}

inline std::string binary_cel_bytes(const Cel& cel) {
  std::string bytes(binary_cel_signature);
  const auto whole = [&](Index number) { store(bytes, static_cast<std::int32_t>(number)); };
  for (const Index number : {cel.width, cel.height, cel.intensities.size()}) whole(number);
  const std::string header =
      text("Cols=", cel.width, "\nRows=", cel.height, "\nDatHeader=[0..65535]  scan: \x14 ",
           cel.chip_type, ".1sq \x14\n");
  for (const std::string& part :
       {header, std::string("Percentile"), std::string("Percentile:75")}) {
    whole(std::ssize(part));
    bytes += part;
  }
  for (const Index number : {Index{2}, std::ssize(cel.outliers), std::ssize(cel.masked), Index{0}})
    whole(number);
  for (const double intensity : cel.intensities) {
    store(bytes, static_cast<float>(intensity));
    store(bytes, 0.0F);
    store(bytes, std::int16_t{1});
  }
  for (const auto* list : {&cel.masked, &cel.outliers}) {
    for (const genome::Cell cell : *list) {
      store(bytes, static_cast<std::int16_t>(cell.x));
      store(bytes, static_cast<std::int16_t>(cell.y));
    }
  }
  return bytes;
}

}  // namespace factome::io::detail
