#pragma once
#include <cstddef>
#include <factome/core/text.hpp>
#include <string>
#include <string_view>

// What the line that ends a run and the report's findings have in common.

namespace factome::cli {

/// What counts as significant, where a command has no level of its own.
inline constexpr double significant_q = 0.05;

/// "1 gene", "12,000 genes".
inline std::string counted(std::ptrdiff_t count, std::string_view noun) {
  std::string number = std::to_string(count);
  for (auto place = std::ssize(number) - 3; place > 0; place -= 3) number.insert(place, 1, ',');
  return text(number, noun.empty() ? "" : " ", noun, count == 1 || noun.empty() ? "" : "s");
}

}  // namespace factome::cli
