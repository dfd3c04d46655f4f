#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <vector>

namespace factome::io::detail {

/// Gathers an unknown number of rows into a column-major matrix, in little more than its memory.
/// Rows are stored in slabs, whose short columns finally change places within the one buffer.
template <std::floating_point Scalar>
class MatrixBuilder {
 public:
  explicit MatrixBuilder(Index columns)
      : columns_(columns),
        slab_rows_(std::clamp(Index{1 << 16} / columns, Index{1}, Index{256})),
        slab_(columns, slab_rows_) {}

  /// Room for the next row.
  Scalar* next_row() { return slab_.col(rows_ % slab_rows_).data(); }

  void keep_row() {
    if (++rows_ % slab_rows_ == 0) store_slab();
  }

  Matrix<Scalar> finish() && {
    if (const Index rest = rows_ % slab_rows_; rest > 0) {
      slab_.rightCols(slab_rows_ - rest).setZero();
      store_slab();
    }
    gather_columns();
    const Index padded = slabs_ * slab_rows_;
    for (Index column = 1; column < columns_ && padded > rows_; ++column) {
      std::copy(buffer_.data() + column * padded, buffer_.data() + column * padded + rows_,
                buffer_.data() + column * rows_);
    }
    buffer_.conservativeResize(1, rows_ * columns_);
    buffer_.resize(rows_, columns_);  // Of equal size, so the values stay.
    return std::move(buffer_);
  }

 private:
  Eigen::Map<Vector<Scalar>> piece(Index place) {
    return {buffer_.data() + place * slab_rows_, slab_rows_};
  }

  void store_slab() {
    // This is a realloc, which moves large blocks without copying them or touching new memory.
    if ((slabs_ + 1) * slab_.size() > buffer_.size())
      buffer_.conservativeResize(1, 2 * (slabs_ + 1) * slab_.size());
    Matrix<Scalar>::Map(buffer_.data() + slabs_++ * slab_.size(), slab_rows_, columns_) =
        slab_.transpose();
  }

  /// Transposes the slabs x columns pieces, cycle by cycle.
  void gather_columns() {
    std::vector<bool> settled(slabs_ * columns_);
    Vector<Scalar> first;
    for (Index start = 0; start < std::ssize(settled); ++start) {
      if (settled[start]) continue;
      first = piece(start);
      for (Index place = start; !settled[place];) {
        const Index source = place % slabs_ * columns_ + place / slabs_;
        settled[place] = true;
        piece(place) =
            source == start ? Vector<Scalar>::Map(first.data(), slab_rows_) : piece(source);
        place = source;
      }
    }
  }

  Index columns_;
  Index slab_rows_;
  Matrix<Scalar> slab_;  ///< One row a column.
  Matrix<Scalar> buffer_{1, 0};
  Index rows_ = 0;
  Index slabs_ = 0;
};

}  // namespace factome::io::detail
