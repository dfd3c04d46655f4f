#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/lanes.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/rows.hpp>
#include <factome/core/thin_product.hpp>
#include <functional>
#include <vector>

// Products of tall matrices, a tile of rows at a time. A tile stays in the cache from one step of
// a calculation to the next, and needs none of the packing of Eigen's general product.

namespace factome::tiles {

/// The height of every tile is a multiple of this; rows of zeros fill it up.
template <std::floating_point Scalar>
inline constexpr Index strip_rows = 256 / sizeof(Scalar);

/// An odd number of strips, so that neighbouring columns do not compete for cache sets.
template <std::floating_point Scalar>
inline constexpr Index tile_rows = 15 * strip_rows<Scalar>;

/// The rows that one thread takes at a time.
inline constexpr Index chunk_rows = 4 * tile_rows<float>;

/// The multiplications that repay starting a thread.
inline constexpr Index product_grain = 1'000'000;

/// One chunk, or an even number of about equal ones, so that neither of two threads waits long.
[[nodiscard]] inline std::vector<Rows> even_chunks(Index rows, Index length) {
  if (rows <= length) return split({0, rows}, length);
  const Index count = 2 * (1 + (rows - 1) / (2 * length));
  const auto start = [&](Index chunk) {
    return std::min(rows, round_up(chunk * rows / count, strip_rows<float>));
  };
  std::vector<Rows> chunks(count);
  for (Index chunk = 0; chunk < count; ++chunk)
    chunks[chunk] = {start(chunk), start(chunk + 1) - start(chunk)};
  return chunks;
}

/// Chunks that get shorter in pairs, so that threads end together and yet leave few sums to add.
[[nodiscard]] inline std::vector<Rows> tapering_chunks(Index rows, Index longest) {
  constexpr Index step = 2 * strip_rows<float>;
  std::vector<Rows> chunks;
  for (Index done = 0; done < rows;) {
    const Index length = std::clamp((rows - done) / 3 / step * step, step, longest);
    for (int twin = 0; twin < 2 && done < rows; ++twin, done += length)
      chunks.push_back({done, std::min(length, rows - done)});
  }
  return chunks;
}

/// Calls `work` for each chunk of so many rows, in parallel.
inline void for_each_chunk(Index rows, int threads, const std::function<void(Rows)>& work,
                           Index length = chunk_rows) {
  const std::vector<Rows> chunks = split({0, rows}, length);
  parallel_each(std::ssize(chunks), threads, [&](Index chunk) { work(chunks[chunk]); });
}

/// `zero` plus what `add(chunk, sum)` adds to `sum` for each chunk of rows. The chunks are added in
/// order, so the result is the same on any number of threads.
inline Matrix<double> sum_over_chunks(const std::vector<Rows>& chunks, const Matrix<double>& zero,
                                      int threads,
                                      const std::function<void(Rows, Matrix<double>&)>& add) {
  // Starting threads takes time, so a wave is as long as its sums fit in a few megabytes.
  // It gives every thread as many chunks.
  const Index workers = thread_count(threads);
  const Index wave_length =
      workers == 1 ? 1 : round_up(1 + Index{1 << 19} / (zero.size() + 1), workers);
  std::vector<Matrix<double>> parts(std::min(std::ssize(chunks), wave_length));
  Matrix<double> total = zero;
  for (const Rows wave : split({0, std::ssize(chunks)}, std::ssize(parts))) {
    parallel_each(wave.count, threads, [&](Index part) {
      parts[part] = zero;
      add(chunks[wave.first + part], parts[part]);
    });
    for (Index part = 0; part < wave.count; ++part) total += parts[part];
  }
  return total;
}

/// The same for even chunks of at most `length` rows.
inline Matrix<double> sum_over_chunks(Index rows, const Matrix<double>& zero, int threads,
                                      const std::function<void(Rows, Matrix<double>&)>& add,
                                      Index length = chunk_rows) {
  return sum_over_chunks(even_chunks(rows, length), zero, threads, add);
}

/// Room for a tile of any part of `rows`.
template <std::floating_point Scalar>
[[nodiscard]] Matrix<Scalar> buffer(Rows rows, Index columns) {
  return Matrix<Scalar>(std::min(tile_rows<Scalar>, round_up(rows.count, strip_rows<Scalar>)),
                        columns);
}

/// Calls `use(rows, tile)` for each tile in `chunk` of `tall`, less a centre for each column.
template <std::floating_point Scalar, std::invocable<Rows, MatrixView<Scalar>> Use>
void for_each_tile(const MatrixView<Scalar>& tall, const Vector<Scalar>& centres, Rows chunk,
                   const Use& use) {
  Matrix<Scalar> room = buffer<Scalar>(chunk, tall.cols());
  for (const Rows rows : split(chunk, tile_rows<Scalar>)) {
    const Index height = round_up(rows.count, strip_rows<Scalar>);
    for (Index column = 0; column < tall.cols(); ++column) {
      const Scalar* const source = tall.col(column).data() + rows.first;
      Scalar* const target = room.col(column).data();
      const Scalar centre = centres(column);
      for (Index row = 0; row < rows.count; ++row) target[row] = source[row] - centre;
      std::fill(target + rows.count, target + height, Scalar{0});
    }
    use(rows, MatrixView<Scalar>(room.topRows(height)));
  }
}

enum class Part : std::uint8_t { whole, lower };

/// The products with the columns of `left` from `first` to before `end`.
template <std::floating_point Scalar>
[[gnu::flatten]] void add_panel_products(const MatrixView<Scalar>& left, Index first, Index end,
                                         const MatrixView<Scalar>& right,
                                         Eigen::Ref<Matrix<double>>& sum, Part part) {
  constexpr int side = has_32_registers ? 5 : 3;
  for (Index b = 0; b < right.cols(); b += side) {
    for (Index a = part == Part::lower ? std::max(first, b) : first; a < end; a += side) {
      if (b + 1 == right.cols()) {
        detail::add_inner_product_block<side, 1, Scalar>(left, right, a, b, sum);
      } else {
        detail::add_inner_product_block<side, side, Scalar>(left, right, a, b, sum);
      }
    }
  }
}

/// sum += left' * right, whose rows are a multiple of `lane_count`.
/// With `Part::lower`, entries above the diagonal are left undefined.
/// @param threads Worth giving even inside a chunk: a thread that has none left then helps.
template <std::floating_point Scalar>
void add_inner_products(const MatrixView<Scalar>& left, const MatrixView<Scalar>& right,
                        Eigen::Ref<Matrix<double>> sum, Part part = Part::whole, int threads = 1) {
  constexpr Index width = 60;  // So many columns stay in a second-level cache of 512 kB.
  const Index panels = (left.cols() + width - 1) / width;
  const Index products = left.size() * right.cols() / (part == Part::lower ? 2 : 1);
  parallel_each(panels, threads_for(products, product_grain, threads), [&](Index item) {
    const Index first = (panels - 1 - item) * width;  // The last has most of a lower triangle.
    add_panel_products<Scalar>(left, first, std::min(first + width, left.cols()), right, sum, part);
  });
}

/// Some packs of rows from `row` and `Wide` columns from `first` of tile * small, in registers.
template <int High, int Wide, std::floating_point Scalar>
void multiply_block(const MatrixView<Scalar>& tile, const MatrixView<Scalar>& small, Index row,
                    Index first, Eigen::Ref<Matrix<Scalar>>& product) {
  constexpr Index lanes = Pack<Scalar>::SizeAtCompileTime;
  const auto weights = detail::column_starts<Wide, Scalar>(small, first);
  const Scalar* const top = tile.data() + row;
  const Index stride = tile.outerStride();
  const Index depth = tile.cols();
  std::array<Pack<Scalar>, std::size_t{High} * Wide> sums;
#pragma GCC unroll 20
  for (int cell = 0; cell < High * Wide; ++cell) sums[cell].setZero();
  for (Index inner = 0; inner < depth; ++inner) {
#pragma GCC unroll 20
    for (int cell = 0; cell < High * Wide; ++cell) {
      sums[cell] += Pack<Scalar>::Map(top + inner * stride + cell % High * lanes) *
                    weights[cell / High][inner];
    }
  }
  Scalar* const corner = &product(row, first);
  const Index product_stride = product.outerStride();
  const Index columns = small.cols() - first;
#pragma GCC unroll 20
  for (int cell = 0; cell < High * Wide; ++cell) {
    if (cell / High >= columns) break;
    Pack<Scalar>::Map(corner + cell / High * product_stride + cell % High * lanes) = sums[cell];
  }
}

/// Sets the top rows of `product` to tile * small.
template <std::floating_point Scalar>
[[gnu::flatten]] void multiply(const MatrixView<Scalar>& tile, const MatrixView<Scalar>& small,
                               Eigen::Ref<Matrix<Scalar>> product) {
  constexpr int high = has_32_registers ? 4 : 2;
  constexpr Index ahead = strip_rows<Scalar>;
  const bool lies_in_place = tile.outerStride() > tile_rows<Scalar>;
  for (Index row = 0; row < tile.rows(); row += high * Pack<Scalar>::SizeAtCompileTime) {
    // The processor does not follow so many columns through memory by itself.
    for (Index column = 0; lies_in_place && row + ahead < tile.rows() && column < tile.cols();
         ++column)
      __builtin_prefetch(tile.col(column).data() + row + ahead);
    for (Index first = 0; first < small.cols(); first += 5) {
      if (small.cols() - first > 2) {
        multiply_block<high, 5, Scalar>(tile, small, row, first, product);
      } else {
        multiply_block<high, 2, Scalar>(tile, small, row, first, product);
      }
    }
  }
}

/// A tall matrix with rows of zeros below it, so that its tiles can be used where they lie.
template <std::floating_point Scalar>
struct Padded {
  Matrix<Scalar> values;
  Index rows = 0;  ///< Without the padding.

  [[nodiscard]] MatrixView<Scalar> tile(Rows part) const {
    return values.middleRows(part.first, round_up(part.count, strip_rows<Scalar>));
  }

  [[nodiscard]] Matrix<Scalar> unpadded(int threads = 1) const {
    return owned_copy<Scalar>(values.topRows(rows), threads);
  }
};

/// (tall, less a centre for each column) * small.
template <std::floating_point Scalar>
[[nodiscard]] Padded<Scalar> centred_product(const MatrixView<Scalar>& tall,
                                             const Vector<Scalar>& centres,
                                             const Matrix<double>& small, int threads = 1) {
  const MatrixView<Scalar> weights = small.template cast<Scalar>();
  // An odd number of strips, for the sake of the cache again.
  const Index height = round_up(tall.rows(), 2 * strip_rows<Scalar>) + strip_rows<Scalar>;
  Padded<Scalar> product{large_matrix<Scalar>(height, small.cols(), threads), tall.rows()};
  // Each chunk pays for a buffer, so they are as long as leaves every thread a few.
  const Index share = round_up(1 + tall.rows() / (4 * thread_count(threads)), strip_rows<Scalar>);
  for_each_chunk(
      tall.rows(), threads_for(tall.size() * small.cols(), product_grain, threads),
      [&](Rows chunk) {
        for_each_tile(tall, centres, chunk, [&](Rows rows, const MatrixView<Scalar>& tile) {
          multiply<Scalar>(tile, weights, product.values.middleRows(rows.first, tile.rows()));
        });
      },
      std::clamp(share, tile_rows<Scalar>, chunk_rows));
  return product;
}

}  // namespace factome::tiles
