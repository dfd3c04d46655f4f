#pragma once
#include <cstdint>
#include <factome/core/bytes.hpp>
#include <factome/io/affymetrix/probe_pairs.hpp>
#include <factome/io/affymetrix/sections.hpp>

// The XDA form of a CDF file.

namespace factome::io::detail {

inline constexpr std::string_view binary_cdf_signature{"\x43\0\0\0", 4};

inline void read_binary_block(ByteReader<>& file, std::vector<ListedCell>& cells,
                              genome::Chip& chip) {
  constexpr Index record = 14;  // Atom, x, y, position, and the bases of probe and target.
  file.take(4, "a block");
  const Index count = file.next<std::int32_t>();
  file.take(10, "a block");
  std::string name = before_padding(file.take(64, "a name"));
  cells.clear();
  for (std::string_view rest = file.take(count, "cells", record); !rest.empty();
       rest.remove_prefix(record)) {
    cells.push_back({load<std::int32_t>(&rest.front()),
                     is_mismatch(rest[12], rest[13]),
                     {load<std::uint16_t>(&rest[4]), load<std::uint16_t>(&rest[6])}});
  }
  add_probe_set(file.check(), std::move(name), cells, chip);
}

inline genome::Chip parse_binary_cdf(std::string_view bytes, const std::string& name) {
  constexpr Index expression_unit = 1;
  ByteReader<> file(bytes, Check{name});
  file.seek(std::ssize(binary_cdf_signature));
  if (const auto version = file.next<std::int32_t>(); version != 1) {
    file.check().fail("is a binary CDF of version ", version,
                      ", and only version 1 is read; give it as text, or give a probe map");
  }
  genome::Chip chip;
  chip.width = file.next<std::uint16_t>();
  chip.height = file.next<std::uint16_t>();
  const Index units = file.next<std::int32_t>();
  const Index quality_units = file.next<std::int32_t>();
  file.counted("the reference sequence");
  file.take(units, "names", 64);
  file.take(quality_units, "offsets", 4);
  ByteReader<> offsets(file.take(units, "offsets", 4), file.check());

  std::vector<ListedCell> cells;
  for (Index unit = 0; unit < units; ++unit) {
    file.seek(offsets.next<std::uint32_t>());
    if (const Index type = file.next<std::uint16_t>(); type != expression_unit)
      refuse_unit_type(file.check(), type);
    file.take(5, "a unit");
    const Index blocks = file.next<std::int32_t>();
    file.take(9, "a unit");
    for (Index block = 0; block < blocks; ++block) read_binary_block(file, cells, chip);
    if (file.taken() > 2 * file.size())
      file.check().fail("its units overlap; the file is damaged, so download or copy it again");
  }
  return chip;
}

}  // namespace factome::io::detail
