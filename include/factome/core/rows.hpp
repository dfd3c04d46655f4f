#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <vector>

// Ranges of rows, or of anything else that is numbered.

namespace factome::tiles {

struct Rows {
  Index first = 0;
  Index count = 0;

  [[nodiscard]] Index end() const { return first + count; }
};

/// One of so many parts of `count` rows, which differ in length by one at most.
[[nodiscard]] inline Rows equal_part(Index count, Index part, Index parts) {
  const Index first = part * count / parts;
  return {first, (part + 1) * count / parts - first};
}

/// Consecutive parts of `rows`, of at most `length` each.
[[nodiscard]] inline std::vector<Rows> split(Rows rows, Index length) {
  std::vector<Rows> parts;
  for (Index done = 0; done < rows.count; done += length) {
    parts.push_back({rows.first + done, std::min(length, rows.count - done)});
  }
  return parts;
}

[[nodiscard]] inline std::vector<Rows> consecutive_runs(const Indices& rows) {
  std::vector<Rows> runs;
  for (const Index row : rows) {
    if (runs.empty() || runs.back().end() != row) runs.push_back({row, 0});
    ++runs.back().count;
  }
  return runs;
}

}  // namespace factome::tiles
