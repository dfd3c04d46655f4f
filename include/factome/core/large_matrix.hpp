#pragma once
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>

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

/// A matrix without values yet, on huge pages if it is large.
template <std::floating_point Scalar = double>
[[nodiscard]] Matrix<Scalar> large_matrix(Index rows, Index columns) {
  Matrix<Scalar> matrix(rows, columns);
  prefer_huge_pages(matrix);
  return matrix;
}

/// Any matrix or expression, for work in place.
template <std::floating_point Scalar = double, RealMatrix Values>
[[nodiscard]] Matrix<Scalar> owned_copy(const Values& values) {
  Matrix<Scalar> copy = large_matrix<Scalar>(values.rows(), values.cols());
  copy = values.template cast<Scalar>();
  return copy;
}

template <std::floating_point Scalar>
[[nodiscard]] Matrix<Scalar> parallel_copy(const MatrixView<Scalar>& values, int threads) {
  Matrix<Scalar> copy = large_matrix<Scalar>(values.rows(), values.cols());
  // Threads that meet on a page would each clear it, so each takes a few megabytes in one piece.
  const Index width = 1 + (Index{1} << 20) / (1 + values.rows());
  parallel_each((values.cols() + width - 1) / width, threads, [&](Index part) {
    const Index count = std::min(width, values.cols() - part * width);
    copy.middleCols(part * width, count) = values.middleCols(part * width, count);
  });
  return copy;
}

}  // namespace factome
