#pragma once
#include <algorithm>
#include <compare>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <string>
#include <vector>

// What every scanner format comes down to.

namespace factome::io {

/// Where a spot is printed, counting from 1. Blocks are numbered row by row.
struct Position {
  Index block = 1;
  Index row = 0;
  Index column = 0;

  auto operator<=>(const Position&) const = default;
};

/// The spots of an array. Ids and names may repeat or be empty; the position identifies a spot.
struct Layout {
  std::string origin;
  std::vector<Position> positions = {};
  Names ids = {};
  Names names = {};

  [[nodiscard]] Index size() const { return std::ssize(positions); }

  void add(const Position& position, std::string_view id, std::string_view name) {
    positions.push_back(position);
    ids.emplace_back(id);
    names.emplace_back(name);
  }
};

/// One channel of one array; NaN for missing.
struct Signal {
  std::vector<double> foreground;
  std::vector<double> background;
  std::vector<bool> flagged;  ///< As bad. A spot that is merely faint or empty is not.

  void add(double spot, double around, bool bad) {
    foreground.push_back(spot);
    background.push_back(around);
    flagged.push_back(bad);
  }
};

/// One two-colour array, with its spots in the order of the file.
struct Scan {
  Layout layout;
  Signal red = {};
  Signal green = {};
  Index announced_spots = 0;  ///< By the file's header; 0 if it does not say.
};

namespace detail {

inline std::string describe(const Position& at) {
  return text("block ", at.block, ", row ", at.row, ", column ", at.column);
}

/// Replaces the block of each spot, any number that sorts as the blocks do, by its rank.
inline void number_blocks(std::vector<Position>& positions) {
  Indices blocks;
  for (const Position& position : positions) {
    if (blocks.empty() || blocks.back() != position.block) blocks.push_back(position.block);
  }
  blocks = pick(blocks, ascending_order(blocks));
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  for (Position& position : positions) {
    position.block =
        std::upper_bound(blocks.begin(), blocks.end(), position.block) - blocks.begin();
  }
}

}  // namespace detail

/// The spots in the order of their positions.
/// @throws InvalidInput if two have the same.
[[nodiscard]] inline Indices position_order(const Layout& layout) {
  const auto& positions = layout.positions;
  const Indices order = std::is_sorted(positions.begin(), positions.end())
                            ? all_indices(layout.size())
                            : ascending_order(positions);
  for (Index rank = 1; rank < layout.size(); ++rank) {
    if (positions[order[rank]] == positions[order[rank - 1]]) {
      Check{layout.origin}.fail("lists ", detail::describe(positions[order[rank]]),
                                " twice; give a file with one row for each spot of one array");
    }
  }
  return order;
}

/// For each spot of `wanted`, its place in `given`.
/// @throws InvalidInput unless both have the same spots. The one with fewer gets the blame.
[[nodiscard]] inline Indices align_spots(const Layout& given, const Layout& wanted) {
  const Indices given_order = position_order(given);
  const Indices wanted_order = position_order(wanted);
  if (given.size() != wanted.size()) {
    const Layout& less = given.size() < wanted.size() ? given : wanted;
    const Layout& more = given.size() < wanted.size() ? wanted : given;
    Check{less.origin}.fail("has ", less.size(), " spots and ", more.origin, " has ", more.size(),
                            ", so it is cut short or from another print; copy it again, or leave"
                            " it out");
  }
  const Check check{given.origin};
  Indices places(wanted.size());
  for (Index rank = 0; rank < wanted.size(); ++rank) {
    const Index here = given_order[rank];
    const Index there = wanted_order[rank];
    if (given.positions[here] != wanted.positions[there]) {
      check.fail("has a spot at ", detail::describe(given.positions[here]), " where ",
                 wanted.origin, " has one at ", detail::describe(wanted.positions[there]),
                 "; give arrays of one layout");
    }
    const std::string& id = given.ids[here];
    if (!id.empty() && !wanted.ids[there].empty() && id != wanted.ids[there]) {
      check.fail("has \"", id, "\" at ", detail::describe(given.positions[here]), " where ",
                 wanted.origin, " has \"", wanted.ids[there], "\"; give arrays of one layout");
    }
    places[there] = here;
  }
  return places;
}

}  // namespace factome::io
