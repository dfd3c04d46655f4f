#pragma once
#include <algorithm>
#include <concepts>
#include <cstring>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <utility>

namespace factome::io::detail {

/// Gathers an unknown number of rows into a column-major matrix, in little more than its memory.
template <std::floating_point Scalar>
class MatrixBuilder {
 public:
  MatrixBuilder(Index columns, int threads) : columns_(columns), threads_(threads) {}

  /// @param added One row a column.
  /// @param expected A guess at the rows in all, or 0.
  void append(const MatrixView<Scalar>& added, Index expected) {
    const Index needed = rows_ + added.cols();
    if (needed > room_) {
      // A guess from the start of a file may be far out, so it is trusted only step by step.
      make_room(std::clamp(expected + expected / 10, needed + rows_ / 4, 8 * needed));
    }
    Matrix<Scalar>::Map(buffer_.data(), room_, columns_).middleRows(rows_, added.cols()) =
        added.transpose();
    rows_ = needed;
  }

  Matrix<Scalar> finish() && {
    move_columns(rows_);
    buffer_.conservativeResize(1, rows_ * columns_);
    buffer_.resize(rows_, columns_);  // Of equal size, so the values stay.
    return std::move(buffer_);
  }

 private:
  void make_room(Index room) {
    // This is a realloc, which moves large blocks without copying them or touching new memory.
    buffer_.conservativeResize(1, room * columns_);
    prefer_huge_pages(buffer_);
    fault_in(buffer_.data() + room_ * columns_, (room - room_) * columns_, threads_);
    move_columns(room);
  }

  /// Spaces the columns anew, in waves of as many as land clear of those that are yet to move.
  void move_columns(Index room) {
    const auto move = [&](Index first, Index end) {
      parallel_each(end - first, threads_for((end - first) * rows_, 200'000, threads_),
                    [&](Index item) {
                      std::memmove(buffer_.data() + (first + item) * room,
                                   buffer_.data() + (first + item) * room_, rows_ * sizeof(Scalar));
                    });
    };
    for (Index first = 1, end = 0; rows_ > 0 && room < room_ && first < columns_; first = end) {
      end = std::clamp(first * room_ / room, first + 1, columns_);
      move(first, end);
    }
    for (Index end = columns_, first = 0; rows_ > 0 && room > room_ && end > 1; end = first) {
      first = std::min((end * room_ + room - 1) / room, end - 1);
      move(first, end);
    }
    room_ = room;
  }

  Index columns_;
  int threads_;
  Matrix<Scalar> buffer_{1, 0};
  Index rows_ = 0;
  Index room_ = 0;  ///< For so many rows in each column.
};

}  // namespace factome::io::detail
