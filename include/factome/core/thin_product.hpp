#pragma once
#include <algorithm>
#include <array>
#include <factome/core/lanes.hpp>
#include <factome/core/matrix.hpp>

// Products with a handful of columns. Eigen's general product first packs its operands, which for
// so few columns costs more than the arithmetic.

namespace factome {

namespace detail {

/// How many columns of `wide` stay in the cache between one thin column and the next.
inline Index cached_columns(const MatrixView<double>& wide) {
  return std::max(Index{16}, 4096 / std::max(Index{1}, wide.rows()) / 8 * 8);
}

/// Where `Count` columns from `first` begin. Past the last column the last is repeated.
template <int Count, std::floating_point Scalar>
std::array<const Scalar*, Count> column_starts(const MatrixView<Scalar>& matrix, Index first) {
  std::array<const Scalar*, Count> starts{};
  for (int column = 0; column < Count; ++column) {
    starts[column] =
        matrix.data() + std::min(first + column, matrix.cols() - 1) * matrix.outerStride();
  }
  return starts;
}

/// The products of each left sequence of packs with each right one, summed lane by lane in
/// registers. The left runs fastest in the result.
/// @param end, step Of the packs' places in a sequence, in scalars.
template <std::floating_point Scalar, std::size_t Left, std::size_t Right>
[[gnu::always_inline]] inline std::array<Pack<Scalar>, Left * Right> lane_products(
    const std::array<const Scalar*, Left>& lefts, const std::array<const Scalar*, Right>& rights,
    Index end, Index step) {
  std::array<Pack<Scalar>, Left * Right> sums;
#pragma GCC unroll 25
  for (std::size_t pair = 0; pair < Left * Right; ++pair) sums[pair].setZero();
  for (Index place = 0; place < end; place += step) {
    std::array<Pack<Scalar>, Left> factors;
#pragma GCC unroll 5
    for (std::size_t a = 0; a < Left; ++a) factors[a] = load_once(lefts[a] + place);
#pragma GCC unroll 5
    for (std::size_t b = 0; b < Right; ++b) {
      const Pack<Scalar> factor = load_once(rights[b] + place);
#pragma GCC unroll 5
      for (std::size_t a = 0; a < Left; ++a) sums[b * Left + a] += factors[a] * factor;
    }
  }
  return sums;
}

/// `Left` columns of `left` against `Right` of `right`, a `Pack` of rows at a time.
template <int Left, int Right, std::floating_point Scalar>
void add_inner_product_block(const MatrixView<Scalar>& left, const MatrixView<Scalar>& right,
                             Index first_left, Index first_right, Eigen::Ref<Matrix<double>>& sum) {
  const auto sums = lane_products(column_starts<Left, Scalar>(left, first_left),
                                  column_starts<Right, Scalar>(right, first_right), left.rows(),
                                  Pack<Scalar>::SizeAtCompileTime);
#pragma GCC unroll 25
  for (int pair = 0; pair < Left * Right; ++pair) {
    const Index a = first_left + pair % Left;
    const Index b = first_right + pair / Left;
    if (a < left.cols() && b < right.cols()) sum(a, b) += sums[pair].sum();
  }
}

}  // namespace detail

/// wide * thin.
[[nodiscard]] inline Matrix<double> times_thin(const MatrixView<double>& wide,
                                               const MatrixView<double>& thin) {
  Matrix<double> product = Matrix<double>::Zero(wide.rows(), thin.cols());
  const Index stride = detail::cached_columns(wide);
  for (Index first = 0; first < wide.cols(); first += stride) {
    const Index count = std::min(stride, wide.cols() - first);
    for (Index column = 0; column < thin.cols(); ++column) {
      product.col(column).noalias() +=
          wide.middleCols(first, count) * thin.col(column).segment(first, count);
    }
  }
  return product;
}

/// wide' * thin.
[[nodiscard]] inline Matrix<double> transpose_times_thin(const MatrixView<double>& wide,
                                                         const MatrixView<double>& thin) {
  Matrix<double> product(wide.cols(), thin.cols());
  const Index stride = detail::cached_columns(wide);
  for (Index first = 0; first < wide.cols(); first += stride) {
    const Index count = std::min(stride, wide.cols() - first);
    for (Index column = 0; column < thin.cols(); ++column) {
      product.col(column).segment(first, count).noalias() =
          wide.middleCols(first, count).transpose() * thin.col(column);
    }
  }
  return product;
}

/// sum += left' * right, where both are thin and their rows are a multiple of `lane_count`.
inline void add_thin_products(const MatrixView<double>& left, const MatrixView<double>& right,
                              Eigen::Ref<Matrix<double>> sum) {
  for (Index a = 0; a < left.cols(); a += 3) {
    for (Index b = 0; b < right.cols(); b += 3) {
      if (right.cols() - b > 2) {
        detail::add_inner_product_block<3, 3, double>(left, right, a, b, sum);
      } else {
        detail::add_inner_product_block<3, 2, double>(left, right, a, b, sum);
      }
    }
  }
}

}  // namespace factome
