#pragma once
#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "report/plot/axis.hpp"
#include "report/plot/heat_map.hpp"
#include "report/plot/style.hpp"

namespace factome::cli::report {

/// In pixels. The margins above and below follow from the title, the labels and the legend.
struct Frame {
  double width = 380;
  double height = 220;  ///< Of the area within the axes.
  double left = 58;     ///< Room for the vertical axis.
};

inline constexpr Frame half_page{};
inline constexpr Frame whole_page{780, 160};

inline constexpr double font_size = 11;

/// What an item is called on hover. It is asked only of those that are drawn.
using Namer = std::function<std::string(std::size_t)>;
using Filter = std::function<bool(std::size_t)>;

/// Items for which either number is not finite are left out.
struct Series {
  Numbers x;
  Numbers y;
  Namer name = {};
};

/// Ascending: the ends of the whiskers, those of the box, and between them the median.
using Box = std::array<double, 5>;

/// One panel. However many items it is given, it draws no more than its pixels can show.
class Plot {
 public:
  Plot(std::string title, Frame frame, Axis x, Axis y);

  /// With axes that cover the series, which is not yet drawn.
  Plot(std::string title, const Series& series, std::string x_title, std::string y_title);

  /// Where points crowd, one stands for its neighbours; a point by itself is always kept.
  void points(const Series& series, const Style& style, const Filter& wanted = {});

  /// Writes the names beside these points, most important first, as far as there is room.
  void labels(const Series& series, const std::vector<std::size_t>& items);

  void line(const Series& series, const Style& style);

  /// Fills the space between the line and 0.
  void area(const Series& series, const Style& style);

  /// From 0. @param width In the units of x.
  void bars(const Series& series, double width, const Style& style, const Filter& wanted = {});

  /// Box k stands at k.
  void boxes(const std::vector<Box>& boxes, const Namer& name, const Style& style);

  /// Fills the plot. @param name Of each column.
  void cells(const HeatMap& map, const Namer& name);

  // Dashed lines across the plot; nothing for NaN.
  void horizontal(double y);
  void vertical(double x);
  void diagonal();

  [[nodiscard]] bool wide() const { return frame_.width > half_page.width; }

  /// On one line, and complete as a file of its own.
  [[nodiscard]] std::string svg() const;

 private:
  struct Spot {
    double x;
    double y;
    std::size_t item;
  };

  // Marks are placed relative to the top left corner of the area within the axes.
  [[nodiscard]] double width() const { return frame_.width - frame_.left - 14; }
  [[nodiscard]] double across(double x) const { return width() * x_.share(x); }
  [[nodiscard]] double down(double y) const { return frame_.height * (1 - y_.share(y)); }

  [[nodiscard]] std::vector<Spot> place(const Series& series, const Filter& wanted = {}) const;
  [[nodiscard]] std::vector<Spot> thinned(std::vector<Spot> spots);
  [[nodiscard]] static std::string outline(const std::vector<Spot>& spots);
  void dashed(double x1, double y1, double x2, double y2);
  void add_key(const Style& style);

  // Each of those that take `bottom` draws below it, and moves it down.
  [[nodiscard]] std::string grid() const;
  [[nodiscard]] std::string vertical_axis() const;
  [[nodiscard]] std::string horizontal_axis(double& bottom) const;
  [[nodiscard]] std::string item_names(double& bottom) const;
  [[nodiscard]] std::string legend(double& bottom) const;

  std::string title_;
  Frame frame_;
  Axis x_;
  Axis y_;
  std::string marks_;
  std::vector<Style> keys_;
  bool crowded_ = false;     ///< Some points stand for others.
  double colour_limit_ = 0;  ///< Of a heat map.
};

/// A marker that names itself on hover. It takes its colour from the group around it.
std::string marker(double x, double y, double radius, Shape shape, const std::string& name);

/// The counts of the values in equal bins, at their centres.
Series histogram(std::span<const double> values, Extent extent, std::size_t bins);

}  // namespace factome::cli::report
