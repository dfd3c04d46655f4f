#pragma once
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/rows.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace factome {

/// Filling a large matrix costs less than the faults of its pages, so Linux is asked for huge
/// pages, as NumPy asks.
template <std::floating_point Scalar>
void prefer_huge_pages([[maybe_unused]] Matrix<Scalar>& matrix) {
#ifdef MADV_HUGEPAGE
  const std::size_t bytes = sizeof(Scalar) * static_cast<std::size_t>(matrix.size());
  if (bytes < std::size_t{4} << 20) return;
  // Advice on only a part would split the mapping, and realloc could then grow it only by a copy.
  const std::size_t before = reinterpret_cast<std::uintptr_t>(matrix.data()) % getpagesize();
  madvise(reinterpret_cast<char*>(matrix.data()) - before, before + bytes, MADV_HUGEPAGE);
#endif
}

/// Has threads share the page faults of entries without values, by writing to each page. Threads
/// that met on a new page would each clear it, so each takes megabytes in one piece.
template <std::floating_point Scalar>
void fault_in(Scalar* first, Index count, int threads) {
  constexpr Index part = (Index{4} << 20) / sizeof(Scalar);
  constexpr Index page = 4096 / sizeof(Scalar);
  if (threads == 1 || count < 2 * part) return;
  parallel_each(count / part, threads, [&](Index item) {
    for (Index place = 0; place < part; place += page) first[item * part + place] = 0;
  });
}

/// A matrix without values yet, on huge pages if it is large.
/// @param threads Those that are about to fill it.
template <std::floating_point Scalar = double>
[[nodiscard]] Matrix<Scalar> large_matrix(Index rows, Index columns, int threads = 1) {
  Matrix<Scalar> matrix(rows, columns);
  prefer_huge_pages(matrix);
  fault_in(matrix.data(), matrix.size(), threads);
  return matrix;
}

/// Any matrix or expression, for work in place.
template <std::floating_point Scalar = double, RealMatrix Values>
[[nodiscard]] Matrix<Scalar> owned_copy(const Values& values, int threads = 1) {
  Matrix<Scalar> copy = large_matrix<Scalar>(values.rows(), values.cols(), threads);
  const int parts = threads_for(copy.size(), pass_grain, threads);
  parallel_each(parts, parts, [&](Index part) {
    const auto [first, count] = tiles::equal_part(copy.cols(), part, parts);
    copy.middleCols(first, count) = values.middleCols(first, count).template cast<Scalar>();
  });
  return copy;
}

/// A square at a time, so that neither side leaves the cache.
[[nodiscard]] inline Matrix<double> transposed(const MatrixView<double>& values, int threads) {
  constexpr Index side = 64;
  threads = threads_for(values.size(), pass_grain, threads);
  Matrix<double> copy = large_matrix(values.cols(), values.rows(), threads);
  parallel_each((values.rows() + side - 1) / side, threads, [&](Index strip) {
    const Index count = std::min(side, values.rows() - strip * side);
    for (Index first = 0; first < values.cols(); first += side) {
      const Index width = std::min(side, values.cols() - first);
      copy.block(first, strip * side, width, count) =
          values.block(strip * side, first, count, width).transpose();
    }
  });
  return copy;
}

}  // namespace factome
