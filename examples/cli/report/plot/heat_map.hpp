#pragma once
#include <cstddef>
#include <span>
#include <string>

namespace factome::cli::report {

/// Values from -limit, in blue, through white to limit, in vermilion. NaN is grey.
struct HeatMap {
  std::span<const double> values;  ///< Column by column.
  std::size_t rows = 0;
  std::size_t columns = 0;
  double limit = 1;
};

/// An SVG `<image>` that holds a PNG: a rectangle for each cell would take megabytes. Cells too
/// small to see are averaged.
std::string image(const HeatMap& map, double x, double y, double width, double height);

/// The same for a strip of all colours, from blue on the left.
std::string colour_scale(double x, double y, double width, double height);

}  // namespace factome::cli::report
