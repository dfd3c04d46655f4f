#pragma once
#include <factome/genome/chip.hpp>
#include <factome/io/affymetrix/cdf_binary.hpp>
#include <factome/io/affymetrix/cdf_text.hpp>
#include <factome/io/file.hpp>
#include <factome/io/probe_map.hpp>
#include <string>

namespace factome::io {

/// The exon chips' text files come to 1 GB.
inline constexpr std::size_t max_cdf_bytes = std::size_t{2} << 30;

/// Reads a CDF file, text or binary, or a probe map; each plain or gzipped.
/// @throws InvalidInput naming the file and the cause.
[[nodiscard]] inline genome::Chip read_chip(const Path& path) {
  InputFile file(path);
  const std::string name = file.name();
  const std::string start = file.peek();
  if (start.starts_with("[CEL]") || start.starts_with("\x3B\x01") ||
      start.starts_with(std::string_view("\x40\0", 2))) {
    Check{name}.fail("is a scan, not the layout of a chip; give the CDF file or a probe map");
  }
  genome::Chip chip;
  if (start.starts_with("[CDF]")) {
    chip = detail::parse_text_cdf(file.read_all(max_cdf_bytes), name);
  } else if (start.starts_with(detail::binary_cdf_signature)) {
    chip = detail::parse_binary_cdf(file.read_all(max_cdf_bytes), name);
  } else {
    chip = read_probe_map(std::move(file));
  }
  if (chip.pm.empty()) Check{name}.fail("lists no probes; check that the file is whole");
  if (chip.mm.size() != chip.pm.size()) chip.mm.clear();
  return chip;
}

}  // namespace factome::io
