#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <factome/core/philox.hpp>
#include <string_view>
#include <utility>

namespace factome {

/// A stream key from a name (64-bit FNV-1a), the same on every platform.
[[nodiscard]] constexpr std::uint64_t key_of(std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

namespace detail {

inline double unit_interval(std::uint64_t bits) {
  return (static_cast<double>(static_cast<std::int64_t>(bits >> 12)) + 0.5) * 0x1p-52;
}

/// 256 layers of equal area under exp(-x^2 / 2) (Marsaglia and Tsang 2000); layer 0 has the tail.
struct Ziggurat {
  static constexpr std::size_t layers = 256;
  static constexpr double tail_start = 3.6541528853610088;
  static constexpr double layer_area = 4.928673233974658e-3;

  std::array<double, layers + 1> width{};
  std::array<double, layers + 1> height{};

  Ziggurat() {
    width[1] = tail_start;
    height[1] = std::exp(-tail_start * tail_start / 2);
    width[0] = layer_area / height[1];
    for (std::size_t layer = 2; layer < layers; ++layer) {
      height[layer] = height[layer - 1] + layer_area / width[layer - 1];
      width[layer] = std::sqrt(-2 * std::log(height[layer]));
    }
    height[layers] = 1;
  }
};

}  // namespace detail

/// A random stream, fixed by the seed, the work item and a number for its use within the item.
/// The variates are our own because those of `<random>` differ between standard libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t item = 0, std::uint64_t use = 0)
      : key_{seed, item}, counter_{0, use, 0, 0} {}

  std::uint64_t bits() {
    if (used_ == block_.size()) {
      block_ = philox(counter_, key_);
      ++counter_[0];
      used_ = 0;
    }
    return block_[used_++];
  }

  /// The stream as it will be after so many calls of `bits`, `uniform` or `below`.
  [[nodiscard]] Random ahead(Index draws) const {
    Random later = *this;
    for (; draws > 0 && later.used_ < block_.size(); --draws) later.bits();
    later.counter_[0] += draws / std::ssize(block_);
    for (draws %= std::ssize(block_); draws > 0; --draws) later.bits();
    return later;
  }

  /// Strictly between 0 and 1.
  double uniform() { return detail::unit_interval(bits()); }

  /// From 0 to count - 1, with a bias under count / 2^52.
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  double exponential() { return -std::log(uniform()); }

  double normal() {
    static const detail::Ziggurat ziggurat;
    for (;;) {
      const std::uint64_t drawn = bits();
      const std::size_t layer = drawn % detail::Ziggurat::layers;
      const double x = (2 * detail::unit_interval(drawn) - 1) * ziggurat.width[layer];
      if (std::abs(x) < ziggurat.width[layer + 1]) return x;
      if (layer == 0) return std::copysign(normal_beyond(detail::Ziggurat::tail_start), x);
      const double y = std::lerp(ziggurat.height[layer], ziggurat.height[layer + 1], uniform());
      if (y < std::exp(-x * x / 2)) return x;
    }
  }

  /// A standard normal variate, given that it lies between `low` and `high` (Robert 1995).
  double normal_between(double low, double high) {
    const bool mirrored = high < 0;
    if (mirrored) low = -std::exchange(high, -low);
    const double peak = std::max(low, 0.0);
    const bool narrow = (high - low) * (peak + 1) < 2;
    for (;;) {
      double x = 0;
      if (narrow) {
        x = std::lerp(low, high, uniform());
        if (2 * exponential() < x * x - peak * peak) continue;
      } else {
        x = low > 0.5 ? normal_beyond(low) : normal();
      }
      if (x >= low && x <= high) return mirrored ? -x : x;
    }
  }

  /// With scale 1 (Marsaglia and Tsang 2000).
  double gamma(double shape) {
    const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
    const double d = shape + (shape < 1 ? 1 : 0) - 1.0 / 3;
    const double c = 1 / std::sqrt(9 * d);
    for (;;) {
      const double x = normal();
      const double root = 1 + c * x;
      if (root <= 0) continue;
      const double cube = root * root * root;
      const double u = uniform();
      if (u < 1 - 0.0331 * x * x * x * x ||
          std::log(u) < x * x / 2 + d * (1 - cube + std::log(cube))) {
        return boost * d * cube;
      }
    }
  }

  double beta(double a, double b) {
    const double first = gamma(a);
    return first / (first + gamma(b));
  }

  Matrix<double> normals(Index rows, Index columns) {
    Matrix<double> values(rows, columns);
    for (Index index = 0; index < values.size(); ++index) values(index) = normal();
    return values;
  }

  /// 0 to count - 1 in random order.
  Indices permutation(Index count) {
    Indices order = all_indices(count);
    for (Index last = count - 1; last > 0; --last) std::swap(order[last], order[below(last + 1)]);
    return order;
  }

 private:
  double normal_beyond(double start) {
    for (;;) {
      const double excess = exponential() / start;
      if (2 * exponential() > excess * excess) return start + excess;
    }
  }

  PhiloxKey key_;
  PhiloxBlock counter_;
  PhiloxBlock block_{};
  std::size_t used_ = block_.size();
};

/// Several small choices from one random word: each takes the leading digits and leaves the rest.
/// Together they should use well under 64 bits.
class Dice {
 public:
  explicit Dice(Random& random) : fraction_(random.bits()) {}

  /// From 0 to count - 1.
  Index below(Index count) {
    const WideWord product = WideWord{fraction_} * static_cast<std::uint64_t>(count);
    fraction_ = static_cast<std::uint64_t>(product);
    return static_cast<Index>(product >> 64);
  }

  /// What is left, strictly between 0 and 1.
  [[nodiscard]] double uniform() const { return detail::unit_interval(fraction_); }

 private:
  std::uint64_t fraction_;
};

}  // namespace factome
