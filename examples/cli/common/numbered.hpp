#pragma once
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/text.hpp>
#include <string_view>

namespace factome::cli {

/// "factor1", "factor2", ...
inline Names numbered(std::string_view prefix, Index count, std::string_view suffix = "") {
  Names names;
  for (Index number = 1; number <= count; ++number) names.push_back(text(prefix, number, suffix));
  return names;
}

}  // namespace factome::cli
