#include "report/plot/plot.hpp"

#include <algorithm>
#include <cmath>
#include <factome/core/text.hpp>
#include <utility>

#include "report/plot/markup.hpp"

// What stands around a plot's marks: the title, the axes and the legend.

namespace factome::cli::report {

namespace {

/// Names in smaller type than this are left to the hover.
constexpr double least_font_size = 7.5;

std::string turned(double degrees, double x, double y) {
  return text(" transform=\"rotate(", degrees, ' ', pixels(x), ' ', pixels(y), ")\"");
}

std::string sized(double size) { return text(" font-size=\"", pixels(size), '"'); }

std::string fitted(const std::string& words, double room, double size) {
  std::size_t most = std::min<std::size_t>(words.size(), 200);
  while (most > 4 && width_of(shortened(words, most), size) > room) --most;
  return shortened(words, most);
}

}  // namespace

Plot::Plot(std::string title, Frame frame, Axis x, Axis y)
    : title_(std::move(title)), frame_(frame), x_(std::move(x)), y_(std::move(y)) {
  if (y_.named) return;
  for (const Tick& tick : y_.ticks)
    frame_.left = std::max(frame_.left, 22 + width_of(tick.label, font_size));
}

Plot::Plot(std::string title, const Series& series, std::string x_title, std::string y_title)
    : Plot(std::move(title), half_page, linear_axis(std::move(x_title), extent_of(series.x)),
           linear_axis(std::move(y_title), extent_of(series.y))) {}

void Plot::add_key(const Style& style) {
  if (!style.key.empty()) keys_.push_back(style);
}

std::string Plot::grid() const {
  std::string path;
  for (const double x : x_.grid)
    path += step('M', across(x), 0) + step('L', across(x), frame_.height);
  for (const double y : y_.grid) path += step('M', 0, down(y)) + step('L', width(), down(y));
  return stroke(path, colours::grid) +
         stroke("M0,0" + step('L', 0, frame_.height) + step('L', width(), frame_.height),
                colours::grey);
}

std::string Plot::vertical_axis() const {
  const double slot =
      frame_.height / static_cast<double>(std::max<std::size_t>(1, y_.ticks.size()));
  const double size = y_.named ? std::min(font_size, slot) : font_size;
  const double room = frame_.left - (y_.title.empty() ? 6 : 23);
  std::string labels;
  for (const auto& [value, label] : y_.ticks) {
    if (size < least_font_size) break;
    labels += text_at(-5, down(value) + 0.35 * size, "end",
                      y_.named ? fitted(label, room, size) : label, sized(size));
  }
  const double x = 12 - frame_.left;
  const double y = frame_.height / 2;
  return labels + text_at(x, y, "middle", y_.title, turned(-90, x, y));
}

std::string Plot::item_names(double& bottom) const {
  const double slot = width() / static_cast<double>(x_.ticks.size());
  const double size = std::min(font_size, 0.85 * slot);
  if (size < least_font_size) return "";
  double longest = 0;
  for (const Tick& tick : x_.ticks) longest = std::max(longest, width_of(tick.label, size));
  const bool level = longest + 4 < slot;
  constexpr double room = 110;
  std::string labels;
  for (const auto& [value, label] : x_.ticks) {
    const double x = across(value) + size / 3;
    labels += level ? text_at(across(value), bottom + 14, "middle", label, sized(size))
                    : text_at(x, bottom + 8, "end", fitted(label, room, size),
                              sized(size) + turned(-60, x, bottom + 8));
  }
  bottom += level ? 16 : 10 + 0.87 * std::min(longest, room);
  return labels;
}

std::string Plot::horizontal_axis(double& bottom) const {
  std::string labels;
  if (x_.named) {
    labels = item_names(bottom);
  } else if (!x_.ticks.empty()) {
    const double size = x_.ticks.size() > 15 ? font_size - 2 : font_size;
    double taken = -frame_.left;
    for (const auto& [value, label] : x_.ticks) {
      const double half = width_of(label, size) * 0.56;
      if (across(value) - half < taken + 1) continue;
      taken = across(value) + half;
      labels += text_at(across(value), bottom + 14, "middle", label, sized(size));
    }
    bottom += 16;
  }
  if (x_.title.empty()) return labels;
  bottom += 16;
  return labels + text_at(width() / 2, bottom - 1, "middle", fitted(x_.title, width(), font_size));
}

std::string Plot::legend(double& bottom) const {
  if (colour_limit_ > 0) {
    bottom += 20;
    const double middle = width() / 2;
    return text_at(middle - 55, bottom - 2, "end", rounded(-colour_limit_)) +
           colour_scale(middle - 50, bottom - 11, 100, 10) +
           text_at(middle + 55, bottom - 2, "start", rounded(colour_limit_));
  }
  std::string entries;
  double x = width();
  std::vector<Style> keys = keys_;
  if (crowded_) keys.push_back({"none", "crowds are thinned"});
  for (const Style& style : keys) {
    const std::string key = fitted(style.key, width() - 12, font_size);
    const double length = 12 + width_of(key, font_size);
    if (x + length > width()) {
      x = 0;
      bottom += 16;
    }
    entries += text("<g fill=\"", style.colour, "\">",
                    marker(x + 4, bottom - 4, 4, style.shape, style.key), "</g>",
                    text_at(x + 12, bottom, "start", key));
    x += length + 10;
  }
  return entries;
}

std::string Plot::svg() const {
  const double top = title_.empty() ? 6 : 24;
  double bottom = frame_.height;
  std::string drawing = grid() + marks_ + vertical_axis() + horizontal_axis(bottom);
  drawing += legend(bottom);
  if (!title_.empty()) {
    drawing += text_at(0, -9, "start", fitted(title_, width() + 10, font_size + 1),
                       R"( font-weight="bold")");
  }
  const std::string height = pixels(top + bottom + 6);
  return text(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 )", frame_.width, ' ', height,
              R"(" role="img" aria-label=")", escaped(title_.empty() ? y_.title : title_),
              R"(" font-family="Helvetica,Arial,sans-serif")", sized(font_size), " fill=\"",
              colours::ink, R"("><rect width="100%" height="100%" fill="#fff"/>)",
              "<g transform=\"translate(", frame_.left, ' ', top, ")\">", drawing, "</g></svg>");
}

}  // namespace factome::cli::report
