#pragma once
#include <cstddef>
#include <factome/core/matrix.hpp>

// Far above real tables. They end the reading of a wrong or hostile file early.

namespace factome::io {

inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
inline constexpr Index max_lines = 50'000'000;
inline constexpr std::size_t max_columns = 2'000'000;
inline constexpr Index max_cells = 4'000'000'000;

inline constexpr Index max_inflated_bytes = Index{128} << 30;

/// Tables inflate under twentyfold, and matrices of zeros 200-fold; gzip can reach 1,000-fold.
inline constexpr Index max_inflation = 500;
inline constexpr Index freely_inflated_bytes = Index{256} << 20;

}  // namespace factome::io
