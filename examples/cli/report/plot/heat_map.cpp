#include "report/plot/heat_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/text.hpp>

#include "report/plot/axis.hpp"
#include "report/plot/markup.hpp"
#include "report/plot/png.hpp"

namespace factome::cli::report {

namespace {

constexpr int shades = 15;  ///< On either side of white.
constexpr char missing_shade = 2 * shades + 1;

std::string palette() {
  constexpr std::array<double, 3> blue{0, 90, 160};
  constexpr std::array<double, 3> vermilion{200, 70, 0};
  std::string bytes;
  for (int shade = -shades; shade <= shades; ++shade) {
    for (const double full : shade < 0 ? blue : vermilion)
      bytes += static_cast<char>(std::lround(250 + (full - 250) * std::abs(shade) / shades));
  }
  return bytes + "\xb0\xb0\xb0";
}

/// The shade of the mean of the cells that fall on one pixel of `picture`.
char shade_at(const HeatMap& map, const Picture& picture, std::size_t y, std::size_t x) {
  double sum = 0;
  double count = 0;
  for (std::size_t column = x * map.columns / picture.width;
       column < (x + 1) * map.columns / picture.width; ++column) {
    for (std::size_t row = y * map.rows / picture.height; row < (y + 1) * map.rows / picture.height;
         ++row) {
      const double value = map.values[column * map.rows + row];
      if (!std::isfinite(value)) continue;
      sum += value;
      count += 1;
    }
  }
  if (count == 0) return missing_shade;
  return static_cast<char>(shades +
                           std::lround(shades * std::clamp(sum / count / map.limit, -1.0, 1.0)));
}

}  // namespace

std::string image(const HeatMap& map, double x, double y, double width, double height) {
  Picture picture{std::min(map.columns, static_cast<std::size_t>(width)),
                  std::min(map.rows, static_cast<std::size_t>(height)),
                  palette(),
                  {}};
  for (std::size_t row = 0; row < picture.height; ++row) {
    for (std::size_t column = 0; column < picture.width; ++column)
      picture.pixels += shade_at(map, picture, row, column);
  }
  return text("<image", at(x, y), " width=\"", pixels(width), "\" height=\"", pixels(height),
              R"(" preserveAspectRatio="none" style="image-rendering:pixelated" href=")",
              data_url(picture), "\"/>");
}

std::string colour_scale(double x, double y, double width, double height) {
  const Numbers values = sequence(2 * shades + 1, -shades);
  return image({values, 1, values.size(), shades}, x, y, width, height);
}

}  // namespace factome::cli::report
