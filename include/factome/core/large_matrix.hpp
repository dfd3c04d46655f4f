#pragma once
#include <cstddef>
#include <factome/core/matrix.hpp>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace factome {

/// A matrix without values yet. Filling a large one costs less than the faults of its pages, so
/// Linux is asked for huge pages, as NumPy asks.
[[nodiscard]] inline Matrix<double> large_matrix(Index rows, Index columns) {
  Matrix<double> matrix(rows, columns);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* first = matrix.data();
  std::size_t bytes = sizeof(double) * static_cast<std::size_t>(matrix.size());
  if (bytes > 8 * huge_page && std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  return matrix;
}

}  // namespace factome
