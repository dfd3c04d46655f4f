#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/tridiagonal.hpp>
#include <functional>
#include <utility>

namespace factome {

struct Eigenpairs {
  Vector<double> values;   ///< Descending.
  Matrix<double> vectors;  ///< One a column.
};

namespace detail {

/// The `count` largest eigenpairs. Each strip of vectors passes through `change_basis`, if given.
inline Eigenpairs tridiagonal_eigen(Tridiagonal matrix, Index count, int threads = 1,
                                    const std::function<void(Strip&)>& change_basis = {}) {
  const Index size = matrix.size();
  const TridiagonalQr qr(std::move(matrix));
  const Indices order = descending_order(qr.eigenvalues());
  Eigenpairs pairs{Vector<double>(count), Matrix<double>(size, count)};
  threads = threads_for(size * size * count, 1'000'000, threads);
  parallel_each((count + strip_width - 1) / strip_width, threads, [&](Index item) {
    const Index first = item * strip_width;
    const Index lanes = std::min(strip_width, count - first);
    Strip strip(size, StripEntry::Zero());
    for (Index lane = 0; lane < lanes; ++lane) strip[order[first + lane]](lane) = 1;
    qr.to_eigenvectors(strip);
    if (change_basis) change_basis(strip);
    for (Index lane = 0; lane < lanes; ++lane) {
      pairs.values(first + lane) = qr.eigenvalues()(order[first + lane]);
      for (Index row = 0; row < size; ++row) pairs.vectors(row, first + lane) = strip[row](lane);
    }
  });
  return pairs;
}

}  // namespace detail

}  // namespace factome
