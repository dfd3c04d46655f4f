#include "report/plot/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "report/plot/markup.hpp"

namespace factome::cli::report {

namespace {

/// The nearest of 1, 2 and 5 times a power of ten.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const auto& [limit, factor] : {std::pair{1.5, 1}, {3.2, 2}, {7.1, 5}}) {
    if (rough < limit * power) return factor * power;
  }
  return 10 * power;
}

void add_tick(Axis& axis, double value) {
  axis.ticks.push_back({value, rounded(value, 6)});
  axis.grid.push_back(value);
}

}  // namespace

Extent Extent::with(double value) const {
  return std::isfinite(value) ? Extent{std::min(low, value), std::max(high, value)} : *this;
}

Extent Extent::with(std::span<const double> values) const {
  Extent wider = *this;
  for (const double value : values) wider = wider.with(value);
  return wider;
}

double Axis::share(double value) const {
  const auto stretched = [&](double plain) {
    if (spacing == Spacing::even) return plain;
    return spacing == Spacing::root ? std::sqrt(plain) : std::log(plain);
  };
  const double part = (stretched(value) - stretched(low)) / (stretched(high) - stretched(low));
  return std::clamp(part, 0.0, 1.0);
}

Axis linear_axis(std::string title, Extent extent, int ticks) {
  if (extent.low > extent.high) extent = {0, 1};
  // Labels have six digits, so a narrower extent counts as one value.
  const double size = std::max(std::abs(extent.low), std::abs(extent.high));
  const bool constant = extent.high - extent.low <= 1e-4 * size + 1e-12;
  const double room = constant ? std::max(0.5, size / 10) : (extent.high - extent.low) / 25;
  Axis axis{std::move(title), extent.low - room, extent.high + room};
  const double gap = round_step((axis.high - axis.low) / ticks);
  for (auto count = std::llround(std::ceil(axis.low / gap));
       static_cast<double>(count) * gap <= axis.high; ++count)
    add_tick(axis, static_cast<double>(count) * gap);
  return axis;
}

Axis root_axis(const std::string& title, double most) {
  Axis axis{.title = title + ", root scale",
            .high = most > 1e-6 ? 1.08 * most : 1,
            .spacing = Spacing::root};
  add_tick(axis, 0);
  for (const double part : {0.015, 0.08, 0.25, 0.65}) add_tick(axis, round_step(part * axis.high));
  return axis;
}

Axis log_axis(std::string title, double most) {
  Axis axis{
      .title = std::move(title), .low = 0.8, .high = 1.25 * most, .spacing = Spacing::logarithmic};
  for (int exponent = 0; exponent < 10; ++exponent) {
    for (const int factor : {1, 3}) {
      const double value = factor * std::pow(10, exponent);
      if (value <= axis.high && (factor == 1 || most < 3000)) add_tick(axis, value);
    }
  }
  return axis;
}

Axis item_axis(std::string title, std::size_t count) {
  return {std::move(title), -0.5, static_cast<double>(count) - 0.5};
}

Axis item_axis(std::string title, const std::vector<std::string>& names) {
  Axis axis = item_axis(std::move(title), names.size());
  axis.named = true;
  for (const std::string& name : names)
    axis.ticks.push_back({static_cast<double>(axis.ticks.size()), name});
  return axis;
}

Axis reversed(Axis axis) {
  std::swap(axis.low, axis.high);
  return axis;
}

Axis genome_axis(const std::vector<Chromosome>& chromosomes) {
  Axis axis{"chromosome", 0, 0};
  for (const auto& [name, length] : chromosomes) {
    axis.ticks.push_back({axis.high + length / 2, shortened(name, 12)});
    axis.high += length;
    if (chromosomes.size() < 200) axis.grid.push_back(axis.high);
  }
  return axis;
}

Numbers sequence(std::size_t count, double first) {
  Numbers values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

}  // namespace factome::cli::report
