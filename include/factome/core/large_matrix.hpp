#pragma once
#include <concepts>
#include <cstddef>
#include <cstdint>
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

}  // namespace factome
