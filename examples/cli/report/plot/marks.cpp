#include <algorithm>
#include <cmath>
#include <factome/core/text.hpp>
#include <utility>

#include "report/plot/markup.hpp"
#include "report/plot/plot.hpp"

// What a plot draws within its axes.

namespace factome::cli::report {

namespace {

std::string hover(const std::string& name) { return element("title", shortened(name, 100)); }

std::string rectangle(double x, double y, double width, double height, const std::string& name) {
  return text("<rect", at(x, y), " width=\"", pixels(width), "\" height=\"", pixels(height), "\">",
              hover(name), "</rect>");
}

std::string filled(std::string_view colour, const std::string& marks, double opacity = 1) {
  return text("<g fill=\"", colour, "\" fill-opacity=\"", opacity, "\">", marks, "</g>");
}

struct Room {
  double left;
  double top;
  double right;
  double bottom;

  [[nodiscard]] bool meets(const Room& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

}  // namespace

std::string marker(double x, double y, double radius, Shape shape, const std::string& name) {
  if (shape == Shape::circle)
    return text("<circle", at(x, y, "c"), " r=\"", pixels(radius), "\">", hover(name), "</circle>");
  const double side = 0.9 * radius;
  if (shape == Shape::square) return rectangle(x - side, y - side, 2 * side, 2 * side, name);
  const double tip = 1.3 * radius;
  const double shoulder = shape == Shape::diamond ? y : y + side;
  return text("<path d=\"", step('M', x - tip, shoulder), step('L', x, y - tip),
              step('L', x + tip, shoulder), shape == Shape::diamond ? step('L', x, y + tip) : "",
              "\">", hover(name), "</path>");
}

Series histogram(std::span<const double> values, Extent extent, std::size_t bins) {
  const double width = (extent.high - extent.low) / static_cast<double>(bins);
  Series counts{sequence(bins, 0.5), Numbers(bins)};
  for (double& centre : counts.x) centre = extent.low + centre * width;
  for (const double value : values) {
    if (value >= extent.low)
      counts.y[std::min(static_cast<std::size_t>((value - extent.low) / width), bins - 1)] += 1;
  }
  counts.name = [x = counts.x, y = counts.y](std::size_t bin) {
    return text(rounded(y[bin]), " near ", rounded(x[bin], 3));
  };
  return counts;
}

std::vector<Plot::Spot> Plot::place(const Series& series, const Filter& wanted) const {
  std::vector<Spot> spots;
  for (std::size_t item = 0; item < series.x.size(); ++item) {
    if (std::isfinite(series.x[item]) && std::isfinite(series.y[item]) && (!wanted || wanted(item)))
      spots.push_back({across(series.x[item]), down(series.y[item]), item});
  }
  return spots;
}

std::vector<Plot::Spot> Plot::thinned(std::vector<Spot> spots) {
  const auto most = static_cast<std::size_t>(width() * frame_.height / 50);
  crowded_ = crowded_ || spots.size() > most;
  for (int halves = 2; spots.size() > most; ++halves) {
    const auto cell = [&](double place) { return static_cast<std::size_t>(place * 2 / halves); };
    const std::size_t columns = cell(width()) + 1;
    std::vector<char> taken(columns * (cell(frame_.height) + 1));
    std::erase_if(spots, [&](const Spot& spot) {
      return std::exchange(taken[cell(spot.y) * columns + cell(spot.x)], 1) == 1;
    });
  }
  return spots;
}

void Plot::points(const Series& series, const Style& style, const Filter& wanted) {
  const std::vector<Spot> spots = thinned(place(series, wanted));
  if (spots.empty()) return;
  const double radius = series.x.size() > 600 && spots.size() > 60 ? 2 : 3;
  std::string markers;
  for (const auto& [x, y, item] : spots)
    markers += marker(x, y, radius, style.shape, series.name(item));
  marks_ += filled(style.colour, markers, 0.8);
  add_key(style);
}

void Plot::labels(const Series& series, const std::vector<std::size_t>& items) {
  std::vector<Spot> spots;
  std::vector<Room> taken;
  for (const std::size_t item : items) {
    if (!std::isfinite(series.x[item] + series.y[item])) continue;
    const auto [x, y, _] =
        spots.emplace_back(Spot{across(series.x[item]), down(series.y[item]), item});
    taken.push_back({x - 3, y - 3, x + 3, y + 3});
  }
  for (const auto& [x, y, item] : spots) {
    const std::string name = shortened(series.name(item), 18);
    const double length = width_of(name, font_size - 1) + 2;
    for (const auto& [right, lower] :
         {std::pair{4.0, -6.0}, {-4 - length, -6}, {-length / 2, -16}, {-length / 2, 4}}) {
      const Room room{x + right, y + lower, x + right + length, y + lower + 12};
      const auto blocks = [&](const Room& other) { return room.meets(other); };
      if (room.left < 0 || room.right > width() || room.top < -4 || room.bottom > frame_.height ||
          std::any_of(taken.begin(), taken.end(), blocks))
        continue;
      taken.push_back(room);
      marks_ += text_at(room.left + length / 2, room.bottom - 2.5, "middle", name,
                        R"( font-size="10" stroke="#fff" stroke-width="2.5" paint-order="stroke")");
      break;
    }
  }
}

/// Keeps the first, highest, lowest and last point of each column of pixels.
std::string Plot::outline(const std::vector<Spot>& spots) {
  std::string path;
  for (auto first = spots.begin(); first != spots.end();) {
    const auto end = std::find_if(
        first, spots.end(), [&](const Spot& spot) { return std::abs(spot.x - first->x) >= 1; });
    const auto [top, foot] =
        std::minmax_element(first, end, [](const Spot& a, const Spot& b) { return a.y < b.y; });
    auto drawn = spots.end();
    for (const auto spot : {first, std::min(top, foot), std::max(top, foot), end - 1}) {
      if (std::exchange(drawn, spot) != spot)
        path += step(path.empty() ? 'M' : 'L', spot->x, spot->y);
    }
    first = end;
  }
  return path;
}

void Plot::line(const Series& series, const Style& style) {
  const std::vector<Spot> spots = place(series);
  if (spots.empty()) return;
  marks_ += stroke(outline(spots), style.colour, R"( stroke-width="1.2" stroke-linejoin="round")");
  add_key(style);
}

void Plot::area(const Series& series, const Style& style) {
  const std::vector<Spot> spots = place(series);
  if (spots.empty()) return;
  marks_ += text("<path fill=\"", style.colour, "\" stroke=\"", style.colour,
                 R"(" stroke-width=".5" stroke-linejoin="round" d=")", outline(spots),
                 step('L', spots.back().x, down(0)), step('L', spots.front().x, down(0)), "Z\"/>");
  add_key(style);
}

void Plot::bars(const Series& series, double width, const Style& style, const Filter& wanted) {
  const double breadth = std::max(0.5, across(x_.low + width));
  std::string rectangles;
  for (const auto& [x, y, item] : place(series, wanted)) {
    rectangles += rectangle(x - breadth / 2, std::min(y, down(0)), breadth, std::abs(y - down(0)),
                            series.name(item));
  }
  if (rectangles.empty()) return;
  marks_ += filled(style.colour, rectangles);
  add_key(style);
}

void Plot::boxes(const std::vector<Box>& boxes, const Namer& name, const Style& style) {
  const double slot = width() / static_cast<double>(boxes.size());
  const double breadth = std::clamp(0.7 * slot, 0.5, 28.0);
  std::string whiskers;
  std::string rectangles;
  std::string medians;
  for (std::size_t item = 0; item < boxes.size(); ++item) {
    const auto [least, lower, median, upper, most] = boxes[item];
    if (!std::isfinite(least + most)) continue;
    const double x = across(static_cast<double>(item));
    whiskers += step('M', x, down(least)) + step('L', x, down(most));
    rectangles +=
        rectangle(x - breadth / 2, down(upper), breadth, down(lower) - down(upper), name(item));
    medians += step('M', x - breadth / 2, down(median)) + step('L', x + breadth / 2, down(median));
  }
  marks_ += stroke(whiskers, colours::grey,
                   text(" stroke-width=\"", pixels(std::min(1.2, breadth)), '"')) +
            filled(style.colour, rectangles) +
            stroke(medians, colours::ink, R"( stroke-width="1.5")");
}

void Plot::cells(const HeatMap& map, const Namer& name) {
  colour_limit_ = map.limit;
  marks_ += image(map, 0, 0, width(), frame_.height);
  const double breadth = width() / static_cast<double>(map.columns);
  const std::size_t together = 1 + map.columns / 300;
  std::string columns;
  for (std::size_t first = 0; first < map.columns; first += together) {
    const std::size_t count = std::min(together, map.columns - first);
    columns += rectangle(breadth * static_cast<double>(first), 0,
                         breadth * static_cast<double>(count), frame_.height,
                         count == 1 ? name(first) : text(name(first), " and ", count - 1, " more"));
  }
  marks_ += filled("#fff", columns, 0);
}

void Plot::dashed(double x1, double y1, double x2, double y2) {
  if (std::isnan(x1 + y1)) return;
  marks_ += stroke(step('M', across(x1), down(y1)) + step('L', across(x2), down(y2)), "#555",
                   R"( stroke-dasharray="4 3" pointer-events="none")");
}

void Plot::horizontal(double y) { dashed(x_.low, y, x_.high, y); }

void Plot::vertical(double x) { dashed(x, y_.low, x, y_.high); }

void Plot::diagonal() {
  const double low = std::max(x_.low, y_.low);
  const double high = std::min(x_.high, y_.high);
  if (low < high) dashed(low, low, high, high);
}

}  // namespace factome::cli::report
