#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <functional>
#include <vector>

// Products of tall matrices, a tile of rows at a time. A tile stays in the cache from one step of
// a calculation to the next, and needs none of the packing of Eigen's general product.

namespace factome::tiles {

inline constexpr int register_bytes = std::max(16, EIGEN_MAX_ALIGN_BYTES);
inline constexpr bool has_32_registers = register_bytes == 64;

/// One vector register.
template <std::floating_point Scalar>
using Pack = Eigen::Array<Scalar, register_bytes / sizeof(Scalar), 1>;

/// The height of every tile is a multiple of this; rows of zeros fill it up.
template <std::floating_point Scalar>
inline constexpr Index strip_rows = 256 / sizeof(Scalar);

/// An odd number of strips, so that neighbouring columns do not compete for cache sets.
template <std::floating_point Scalar>
inline constexpr Index tile_rows = 15 * strip_rows<Scalar>;

/// The rows that one thread takes at a time.
inline constexpr Index chunk_rows = 4 * tile_rows<float>;

struct Rows {
  Index first = 0;
  Index count = 0;
};

/// Consecutive parts of `rows`, of at most `length` each.
[[nodiscard]] inline std::vector<Rows> split(Rows rows, Index length) {
  std::vector<Rows> parts;
  for (Index done = 0; done < rows.count; done += length) {
    parts.push_back({rows.first + done, std::min(length, rows.count - done)});
  }
  return parts;
}

/// `zero` plus what `add(chunk, sum)` adds to `sum` for each chunk of rows. The chunks are added in
/// order, so the result is the same on any number of threads.
[[nodiscard]] inline Matrix<double> sum_over_chunks(
    Index rows, const Matrix<double>& zero, int threads,
    const std::function<void(Rows, Matrix<double>&)>& add) {
  const std::vector<Rows> chunks = split({0, rows}, chunk_rows);
  const Execution execution{.threads = threads};
  std::vector<Matrix<double>> parts(std::min(std::ssize(chunks), thread_count(execution)));
  Matrix<double> total = zero;
  for (const Rows wave : split({0, std::ssize(chunks)}, std::ssize(parts))) {
    parallel_for(wave.count, execution, [&](Index part, Monitor&) {
      parts[part] = zero;
      add(chunks[wave.first + part], parts[part]);
    });
    for (Index part = 0; part < wave.count; ++part) total += parts[part];
  }
  return total;
}

/// Room for a tile of any part of `rows`.
template <std::floating_point Scalar>
[[nodiscard]] Matrix<Scalar> buffer(Rows rows, Index columns) {
  return Matrix<Scalar>(std::min(tile_rows<Scalar>, round_up(rows.count, strip_rows<Scalar>)),
                        columns);
}

/// Copies some rows of `tall`, less a centre for each column, into `room`, and returns the tile.
template <std::floating_point Scalar>
MatrixView<Scalar> load(const MatrixView<Scalar>& tall, Rows rows, const Vector<Scalar>& centres,
                        Matrix<Scalar>& room) {
  const Index height = round_up(rows.count, strip_rows<Scalar>);
  for (Index column = 0; column < tall.cols(); ++column) {
    const Scalar* const source = tall.col(column).data() + rows.first;
    Scalar* const target = room.col(column).data();
    const Scalar centre = centres(column);
    for (Index row = 0; row < rows.count; ++row) target[row] = source[row] - centre;
    std::fill(target + rows.count, target + height, Scalar{0});
  }
  return room.topRows(height);
}

enum class Part : std::uint8_t { whole, lower };

/// sum += left' * right. With `Part::lower`, entries above the diagonal are left undefined.
template <std::floating_point Scalar>
[[gnu::flatten]] void add_inner_products(const MatrixView<Scalar>& left,
                                         const MatrixView<Scalar>& right,
                                         Eigen::Ref<Matrix<double>> sum, Part part = Part::whole) {
  constexpr int side = has_32_registers ? 5 : 3;
  constexpr Index panel = 120;  // So many columns stay in the second-level cache.
  for (Index first = 0; first < left.cols(); first += panel) {
    const Index end = std::min(first + panel, left.cols());
    for (Index b = 0; b < right.cols(); b += side) {
      for (Index a = part == Part::lower ? std::max(first, b) : first; a < end; a += side) {
        detail::add_inner_product_block<Pack<Scalar>, side, side, Scalar>(left, right, a, b, sum);
      }
    }
  }
}

/// product = tile * small.
template <std::floating_point Scalar>
[[gnu::flatten]] void multiply(const MatrixView<Scalar>& tile, const Matrix<Scalar>& small,
                               Eigen::Ref<Matrix<Scalar>> product) {
  constexpr int high = has_32_registers ? 4 : 2;
  constexpr int wide = 5;
  constexpr Index lanes = Pack<Scalar>::SizeAtCompileTime;
  const Index last = small.cols() - 1;
  for (Index row = 0; row < tile.rows(); row += high * lanes) {
    for (Index first = 0; first <= last; first += wide) {
      // Past the last column the last is repeated.
      const auto column = [&](int cell) { return std::min(first + cell / high, last); };
      std::array<Pack<Scalar>, std::size_t{high} * wide> sums;
#pragma GCC unroll 20
      for (int cell = 0; cell < high * wide; ++cell) sums[cell].setZero();
      for (Index inner = 0; inner < tile.cols(); ++inner) {
        const Scalar* const strip = tile.data() + inner * tile.outerStride() + row;
#pragma GCC unroll 20
        for (int cell = 0; cell < high * wide; ++cell) {
          sums[cell] += Pack<Scalar>::Map(strip + cell % high * lanes) * small(inner, column(cell));
        }
      }
#pragma GCC unroll 20
      for (int cell = 0; cell < high * wide; ++cell) {
        Pack<Scalar>::Map(&product(row + cell % high * lanes, column(cell))) = sums[cell];
      }
    }
  }
}

}  // namespace factome::tiles
