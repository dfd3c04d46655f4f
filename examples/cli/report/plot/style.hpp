#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace factome::cli::report {

/// Okabe and Ito's colours, which readers with any common colour blindness tell apart.
namespace colours {
inline constexpr std::string_view blue = "#0072b2";
inline constexpr std::string_view vermilion = "#d55e00";
inline constexpr std::string_view green = "#009e73";
inline constexpr std::string_view orange = "#e69f00";
inline constexpr std::string_view purple = "#cc79a7";
inline constexpr std::string_view sky = "#56b4e9";
inline constexpr std::string_view ink = "#222";
inline constexpr std::string_view grey = "#a6a6a6";
inline constexpr std::string_view grid = "#e6e6e6";

inline constexpr std::string_view gain = vermilion;
inline constexpr std::string_view loss = blue;
inline constexpr std::array groups{blue, vermilion, green, orange, purple, sky, ink};

/// From light to dark, so that the order survives in grey.
inline constexpr std::array<std::string_view, 4> quarters{"#e6b800", "#35b779", "#31688e",
                                                          "#440154"};
}  // namespace colours

enum class Shape : std::uint8_t { circle, triangle, square, diamond };

struct Style {
  std::string_view colour = colours::blue;
  std::string key = {};  ///< Its entry in the legend; empty for none.
  Shape shape = Shape::circle;
};

/// Shapes change with the colours, for print without colour.
inline Style group_style(std::size_t group, std::string key) {
  return {colours::groups.at(group % colours::groups.size()), std::move(key),
          static_cast<Shape>(group % 4)};
}

}  // namespace factome::cli::report
