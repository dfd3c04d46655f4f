#pragma once
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace factome::cli::report {

using Numbers = std::vector<double>;

/// The extent of the finite values that it has seen.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  [[nodiscard]] Extent with(double value) const;
  [[nodiscard]] Extent with(std::span<const double> values) const;
};

inline Extent extent_of(std::span<const double> values) { return Extent{}.with(values); }

struct Tick {
  double value = 0;
  std::string label;
};

enum class Spacing : std::uint8_t { even, root, logarithmic };

struct Axis {
  std::string title;
  double low = 0;  ///< At the left or the bottom.
  double high = 1;
  std::vector<Tick> ticks = {};
  Numbers grid = {};  ///< Where lines cross the plot.
  Spacing spacing = Spacing::even;
  bool named = false;  ///< Each tick is an item, so all labels are shown or none.

  /// From 0 at `low` to 1 at `high`; values beyond lie on the edge.
  [[nodiscard]] double share(double value) const;
};

/// With round ticks, about so many, and a little room at both ends.
Axis linear_axis(std::string title, Extent extent, int ticks = 5);

/// From 0, for values of which a few would flatten the rest.
Axis root_axis(const std::string& title, double most);

/// For ranks and sizes, from 1.
Axis log_axis(std::string title, double most);

/// Item k lies at k.
Axis item_axis(std::string title, const std::vector<std::string>& names);

/// The same without names.
Axis item_axis(std::string title, std::size_t count);

/// For a list that reads from the top.
Axis reversed(Axis axis);

struct Chromosome {
  std::string name;
  double length = 0;
};

/// The chromosomes end to end, from 0.
Axis genome_axis(const std::vector<Chromosome>& chromosomes);

/// first, first + 1, ...
Numbers sequence(std::size_t count, double first = 0);

}  // namespace factome::cli::report
