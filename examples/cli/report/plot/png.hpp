#pragma once
#include <cstddef>
#include <string>

namespace factome::cli::report {

struct Picture {
  std::size_t width = 0;
  std::size_t height = 0;
  std::string palette;  ///< Red, green and blue of each colour.
  std::string pixels;   ///< Places in the palette, row by row.
};

/// The picture as a PNG within a URL.
std::string data_url(const Picture& picture);

}  // namespace factome::cli::report
