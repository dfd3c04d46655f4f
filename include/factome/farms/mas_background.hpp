#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/median.hpp>
#include <factome/core/tiles.hpp>
#include <factome/farms/intensities.hpp>
#include <factome/genome/chip.hpp>
#include <span>
#include <vector>

namespace factome::farms {
namespace detail {

inline constexpr Index zones_per_side = 4;
inline constexpr Index zone_count = zones_per_side * zones_per_side;
using ZoneValues = Eigen::Array<double, zone_count, 1>;

/// The rows in each zone of the chip, and the zones' centres.
struct Zones {
  std::array<Indices, zone_count> rows;
  ZoneValues x;
  ZoneValues y;

  Zones(const Check& check, const std::vector<genome::Cell>& cells, Index width, Index height) {
    const auto strip = [&](Index place, Index side) {
      check.in_range("a cell's coordinate", place, 0, side - 1);
      Index found = 0;
      while (place >= (found + 1) * side / zones_per_side) ++found;
      return found;
    };
    const auto centre = [](Index number, Index side) {
      return static_cast<double>((2 * number + 1) * side) / (2 * zones_per_side) - 0.5;
    };
    for (Index row = 0; const genome::Cell cell : cells)
      rows[strip(cell.x, width) + zones_per_side * strip(cell.y, height)].push_back(row++);
    for (Index zone = 0; zone < zone_count; ++zone) {
      x(zone) = centre(zone % zones_per_side, width);
      y(zone) = centre(zone / zones_per_side, height);
      if (rows[zone].size() >= 100) continue;
      check.fail("a sixteenth of the chip holds only ", rows[zone].size(),
                 " probes, and MAS 5's background needs 100; give the whole chip, or no background "
                 "correction");
    }
  }
};

/// The mean and the standard deviation of each zone's dimmest cells in one array.
struct ZoneLevels {
  ZoneValues background;
  ZoneValues noise;

  void measure(const Zones& zones, std::span<const double> array) {
    std::vector<double> dimmest;
    for (Index zone = 0; zone < zone_count; ++zone) {
      const Indices& rows = zones.rows[zone];
      dimmest.resize(rows.size());
      std::transform(rows.begin(), rows.end(), dimmest.begin(),
                     [&](Index row) { return array[row]; });
      const Index count = std::ssize(dimmest) / 50;
      gather_least(dimmest, count);
      const auto dim = Eigen::ArrayXd::Map(dimmest.data(), count);
      background(zone) = mean_of(std::span(dimmest).first(count));
      noise(zone) =
          std::sqrt((dim - background(zone)).square().sum() / static_cast<double>(count - 1));
    }
  }
};

inline constexpr Index mas_tile_rows = 128;

/// The weights of the zones cost most, and are the same in every array.
inline void subtract_zones(Intensities values, const genome::Cell* cells, const Zones& zones,
                           const std::vector<ZoneLevels>& levels) {
  using Tile = Eigen::Array<double, mas_tile_rows, 1>;
  Eigen::Array<double, mas_tile_rows, zone_count> weights;
  for (Index row = 0; row < mas_tile_rows; ++row) {
    const genome::Cell cell = cells[std::min(row, values.rows() - 1)];
    const ZoneValues nearness = ((zones.x - static_cast<double>(cell.x)).square() +
                                 (zones.y - static_cast<double>(cell.y)).square() + 100)
                                    .inverse();
    weights.row(row) = nearness * (1 / nearness.sum());
  }
  for (Index array = 0; array < values.cols(); ++array) {
    Tile background;
    Tile noise;
    for (Index row = 0; row < mas_tile_rows; row += lane_count) {
      Lanes level = Lanes::Zero();
      Lanes spread = Lanes::Zero();
      for (Index zone = 0; zone < zone_count; ++zone) {
        level += levels[array].background(zone) * Lanes::Map(&weights(row, zone));
        spread += levels[array].noise(zone) * Lanes::Map(&weights(row, zone));
      }
      Lanes::Map(&background(row)) = level;
      Lanes::Map(&noise(row)) = spread / 2;
    }
    auto column = values.col(array).array();
    column = (column - background.head(column.size())).max(noise.head(column.size()));
  }
}

}  // namespace detail

/// Takes from each cell a smooth background: the dimmest 2% of 16 zones (Affymetrix 2002).
/// @param values With a row for each PM and each MM of `chip`.
inline void correct_mas_background(Intensities values, const genome::Chip& chip,
                                   const Execution& execution = {}) {
  const Check check{"farms::correct_mas_background"};
  detail::check_intensities(check, values, detail::Sign::any, execution.threads);
  const std::vector<genome::Cell> cells = chip.cells(true);
  if (std::ssize(cells) != values.rows() || chip.width == 0) {
    check.fail(
        "MAS 5's background needs the size of the chip and the place of every PM and MM; give CEL "
        "files with their CDF");
  }
  const detail::Zones zones(check, cells, chip.width, chip.height);
  std::vector<detail::ZoneLevels> levels(values.cols());
  const bool finished = parallel_for(values.cols(), execution, [&](Index array, Monitor&) {
    levels[array].measure(zones, column_of(values, array));
  });
  if (!finished) return;
  const auto subtract = [&](tiles::Rows rows) {
    detail::subtract_zones(values.middleRows(rows.first, rows.count), &cells[rows.first], zones,
                           levels);
  };
  tiles::for_each_chunk(values.rows(), execution.threads, subtract, detail::mas_tile_rows);
}

}  // namespace factome::farms
