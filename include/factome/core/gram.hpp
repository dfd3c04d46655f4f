#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>

namespace factome {

/// X'X, where X is `tall` less a centre for each column. Sums run in `Scalar` within a tile and in
/// double beyond, so that the error does not grow with the rows.
/// @param threads 0 for all cores. The result does not depend on it.
template <std::floating_point Scalar>
[[nodiscard]] Matrix<double> centred_gram(const MatrixView<Scalar>& tall,
                                          const Vector<Scalar>& centres, int threads = 1) {
  const Index size = tall.cols();
  // The fewest rows that outweigh a sum of their own.
  const Index length = std::clamp(round_up(4 * size, tiles::tile_rows<float>),
                                  tiles::tile_rows<float>, tiles::chunk_rows);
  const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
    tiles::for_each_tile(tall, centres, chunk, [&](tiles::Rows, const MatrixView<Scalar>& tile) {
      tiles::add_inner_products<Scalar>(tile, tile, sum, tiles::Part::lower, threads);
    });
  };
  Matrix<double> product = tiles::sum_over_chunks(tall.rows(), Matrix<double>::Zero(size, size),
                                                  threads, add_chunk, length);
  for (Index a = 0; a < size; ++a) {
    for (Index b = 0; b < a; ++b) product(b, a) = product(a, b);
  }
  return product;
}

/// X'X of a tall matrix, with both triangles filled.
template <RealMatrix Tall>
[[nodiscard]] Matrix<double> gram(const Tall& tall, int threads = 1) {
  using Scalar = typename Tall::Scalar;
  return centred_gram<Scalar>(tall, Vector<Scalar>::Zero(tall.cols()), threads);
}

}  // namespace factome
