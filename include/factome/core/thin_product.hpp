#pragma once
#include <algorithm>
#include <array>
#include <factome/core/matrix.hpp>

// Products with a handful of columns. Eigen's general product first packs its operands, which for
// so few columns costs more than the arithmetic.

namespace factome {

/// As many doubles as the widest vector unit holds.
inline constexpr Index lane_count = 8;
using Lanes = Eigen::Array<double, lane_count, 1>;

[[nodiscard]] constexpr Index round_up(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

namespace detail {

/// How many columns of `wide` stay in the cache between one thin column and the next.
inline Index cached_columns(const MatrixView<double>& wide) {
  return std::max(Index{16}, 4096 / std::max(Index{1}, wide.rows()) / 8 * 8);
}

/// Three columns of `left` against `Right` of `right`, in registers. Past the last column the
/// last is repeated, and its sums are dropped.
template <int Right>
void add_inner_product_block(const MatrixView<double>& left, const MatrixView<double>& right,
                             Index first_left, Index first_right, Eigen::Ref<Matrix<double>>& sum) {
  const auto column = [](const MatrixView<double>& matrix, Index index) {
    return matrix.data() + std::min(index, matrix.cols() - 1) * matrix.outerStride();
  };
  std::array<Lanes, 3 * std::size_t{Right}> sums;
  sums.fill(Lanes::Zero());
  for (Index row = 0; row < left.rows(); row += lane_count) {
#pragma GCC unroll 9
    for (int pair = 0; pair < 3 * Right; ++pair) {
      sums[pair] += Lanes::Map(column(left, first_left + pair % 3) + row) *
                    Lanes::Map(column(right, first_right + pair / 3) + row);
    }
  }
#pragma GCC unroll 9
  for (int pair = 0; pair < 3 * Right; ++pair) {
    const Index a = first_left + pair % 3;
    const Index b = first_right + pair / 3;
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
inline void add_inner_products(const MatrixView<double>& left, const MatrixView<double>& right,
                               Eigen::Ref<Matrix<double>> sum) {
  for (Index a = 0; a < left.cols(); a += 3) {
    for (Index b = 0; b < right.cols(); b += 3) {
      if (right.cols() - b > 2) {
        detail::add_inner_product_block<3>(left, right, a, b, sum);
      } else {
        detail::add_inner_product_block<2>(left, right, a, b, sum);
      }
    }
  }
}

}  // namespace factome
