#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/core/load_ahead.hpp>
#include <factome/core/radix_sort.hpp>
#include <span>
#include <utility>
#include <vector>

namespace factome {

/// Groups values into ascending bands that each fit the cache. Moving values there or back follows
/// only one stream for each band, where a move straight to their ranks would miss the cache always.
class Bands {
 public:
  /// Equal values share a band. The buffers are kept from one call to the next.
  /// @param values At least one, fewer than 2^32, and no NaN.
  void split(std::span<const double> values) {
    detail::leading_bits(values, cell_bits, places_);
    std::vector<std::uint32_t> band_of(std::size_t{1} << cell_bits);
    visit_loading_ahead(places_, [&](std::uint32_t cell) { ++band_of[cell]; });
    const std::size_t wanted = std::max(std::size_t{4096}, values.size() / 512);
    starts_ = {0};
    std::uint32_t passed = 0;
    for (std::uint32_t& cell : band_of) {
      if (cell > 0 && passed - starts_.back() >= wanted) starts_.push_back(passed);
      passed += std::exchange(cell, static_cast<std::uint32_t>(starts_.size() - 1));
    }
    std::vector<std::uint32_t> next = starts_;
    starts_.push_back(passed);
    values_.resize(values.size());
    for (std::uint32_t& place : places_) place = band_of[place];
    std::size_t index = 0;
    visit_loading_ahead(places_, [&](std::uint32_t band) {
      values_[places_[index] = next[band]++] = values[index];
      ++index;
    });
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  [[nodiscard]] std::uint32_t start(std::size_t band) const { return starts_[band]; }

  /// Band by band. The caller may change them.
  [[nodiscard]] std::span<double> values() { return values_; }

  [[nodiscard]] std::span<double> values(std::size_t band) {
    return values().subspan(starts_[band], starts_[band + 1] - starts_[band]);
  }

  /// Where each value of the input went.
  [[nodiscard]] std::span<const std::uint32_t> places() const { return places_; }

 private:
  static constexpr int cell_bits = 12;

  std::vector<double> values_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace factome
