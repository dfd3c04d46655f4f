#pragma once
#include <algorithm>
#include <array>
#include <concepts>
#include <factome/core/execution.hpp>
#include <factome/core/lanes.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>

namespace factome::detail {

/// A symmetric matrix, given by its lower triangle, times a vector. Eigen's takes two columns at a
/// time on one thread. This takes more, and shares them out; the result does not depend on that.
class SymmetricProduct {
 public:
  SymmetricProduct(Index largest_size, int threads)
      : sums_(largest_size, part_count(largest_size)), threads_(threads) {}

  /// The result lasts until the next call.
  /// @param before Is shown each column just before it is read, and may change it.
  template <std::invocable<Index> Before>
  auto operator()(const MatrixView<double>& lower, const double* vector, const Before& before) {
    const Index size = lower.rows();
    const Index parts = part_count(size);
    const Index ragged = size % width;
    parallel_each(parts, threads_, [&](Index part) {
      double* const sum = sums_.col(part).data();
      std::fill_n(sum, size, 0.0);
      for (Index column = 0; part == 0 && column < ragged; ++column) {
        before(column);
        add_triangle(lower, vector, column, size, sum);
      }
      for (Index first = ragged + part * width; first < size; first += parts * width) {
        for (Index column = first; column < first + width; ++column) {
          before(column);
          add_triangle(lower, vector, column, first + width, sum);
        }
        add_below_triangle(lower, vector, first, sum);
      }
    });
    auto total = sums_.col(0).head(size);
    for (Index part = 1; part < parts; ++part) total += sums_.col(part).head(size);
    return total;
  }

  auto operator()(const MatrixView<double>& lower, const double* vector) {
    return (*this)(lower, vector, [](Index) {});
  }

 private:
  static constexpr int width = std::max(4, int{lane_count});

  static Index part_count(Index size) { return fixed_parts(size * size / 50'000, 8); }

  /// One column, from the diagonal to before row `end`.
  static void add_triangle(const MatrixView<double>& lower, const double* vector, Index column,
                           Index end, double* sum) {
    const double* const entries = lower.col(column).data();
    double across = entries[column] * vector[column];
    for (Index row = column + 1; row < end; ++row) {
      across += entries[row] * vector[row];
      sum[row] += entries[row] * vector[column];
    }
    sum[column] += across;
  }

  [[gnu::flatten]] static void add_below_triangle(const MatrixView<double>& lower,
                                                  const double* vector, Index first, double* sum) {
    const auto columns = column_starts<width, double>(lower, first);
    std::array<double, width> weights{};
    std::copy_n(vector + first, width, weights.begin());
    std::array<Lanes, width> across;
#pragma GCC unroll 8
    for (Lanes& lanes : across) lanes.setZero();
    for (Index row = first + width, size = lower.rows(); row < size; row += lane_count) {
      const Lanes factors = load_once(vector + row);
      Lanes down = Lanes::Map(sum + row);
#pragma GCC unroll 8
      for (int column = 0; column < width; ++column) {
        const Lanes entries = load_once(columns[column] + row);
        across[column] += entries * factors;
        down += entries * weights[column];
      }
      Lanes::Map(sum + row) = down;
    }
#pragma GCC unroll 8
    for (int column = 0; column < width; ++column) sum[first + column] += across[column].sum();
  }

  Matrix<double> sums_;  ///< A column for each part.
  int threads_;
};

}  // namespace factome::detail
