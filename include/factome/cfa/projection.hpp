#pragma once

#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <functional>

// Every pass over the genes multiplies their rows by a few directions among the arrays.

namespace factome::cfa::detail {

/// Gets some rows of the values and their product with the directions. Both may end in padding.
using TileVisitor = std::function<void(tiles::Rows, const MatrixView<double>&, Matrix<double>&)>;

inline void project_tiles(const Matrix<double>& values, tiles::Rows chunk,
                          const Matrix<double>& directions, const TileVisitor& visit) {
  Matrix<double> product = tiles::buffer<double>(chunk, directions.cols());
  const auto project = [&](tiles::Rows rows, const MatrixView<double>& tile) {
    tiles::multiply<double>(tile, directions, product);
    visit(rows, tile, product);
  };
  // The processor can follow a few columns where they lie. More, or a ragged end, are copied first.
  const Index in_place =
      values.cols() > 32 ? 0 : chunk.count - chunk.count % tiles::strip_rows<double>;
  for (const tiles::Rows rows : tiles::split({chunk.first, in_place}, tiles::tile_rows<double>)) {
    project(rows, values.middleRows(rows.first, rows.count));
  }
  tiles::for_each_tile<double>(values, Vector<double>::Zero(values.cols()),
                               {chunk.first + in_place, chunk.count - in_place}, project);
}

}  // namespace factome::cfa::detail
