#pragma once

// g++ 12 reports its own AVX-512 header as using uninitialised values, hundreds of times.
#if defined(__AVX512F__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace factome {

using Index = Eigen::Index;
using Indices = std::vector<Index>;

template <std::floating_point Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

template <std::floating_point Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

/// Binds to column-major storage without a copy, and evaluates anything else.
template <std::floating_point Scalar>
using MatrixView = Eigen::Ref<const Matrix<Scalar>>;

template <std::floating_point Scalar>
using VectorView = Eigen::Ref<const Vector<Scalar>>;

using Mask = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

/// Any dense Eigen matrix, map, block or expression of `float` or `double`.
template <class Type>
concept RealMatrix =
    std::floating_point<typename Type::Scalar> &&
    std::derived_from<typename Type::PlainObject, Eigen::MatrixBase<typename Type::PlainObject>>;

template <class Type>
concept RealArray =
    std::floating_point<typename Type::Scalar> && std::derived_from<Type, Eigen::ArrayBase<Type>>;

template <std::floating_point Scalar = double>
inline constexpr Scalar missing_value = std::numeric_limits<Scalar>::quiet_NaN();

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// 0, 1, ..., count - 1.
[[nodiscard]] inline Indices all_indices(Index count) {
  Indices indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

[[nodiscard]] inline std::span<const double> span_of(const VectorView<double>& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

/// Of a column-major matrix or block, for work in place.
template <RealMatrix Values>
[[nodiscard]] std::span<double> column_of(Values& matrix, Index column) {
  return {matrix.col(column).data(), static_cast<std::size_t>(matrix.rows())};
}

/// Extends or cuts a matrix to so many rows; new ones are 0.
inline void resize_rows(Matrix<double>& matrix, Index rows) {
  Matrix<double> resized = Matrix<double>::Zero(rows, matrix.cols());
  const Index kept = std::min(rows, matrix.rows());
  resized.topRows(kept) = matrix.topRows(kept);
  matrix.swap(resized);
}

}  // namespace factome
