#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/row_means.hpp>
#include <factome/core/tiles.hpp>
#include <factome/shaving/result.hpp>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

// From the matrices as given to the one matrix that is shaved.

namespace factome::shaving::detail {

/// Copy number and expression, or one matrix.
template <std::floating_point Scalar>
using Blocks = std::vector<const MatrixView<Scalar>*>;

inline std::string_view block_name(Index block, Index blocks) {
  if (blocks == 1) return "data";
  return block == 0 ? "copy_number" : "expression";
}

template <std::floating_point Scalar>
void check_same_shape(const Check& check, const Blocks<Scalar>& blocks) {
  const MatrixView<Scalar>& first = *blocks.front();
  const MatrixView<Scalar>& last = *blocks.back();
  if (first.rows() != last.rows() || first.cols() != last.cols()) {
    check.fail("copy_number is ", first.rows(), " x ", first.cols(), " and expression is ",
               last.rows(), " x ", last.cols(), "; give both the same genes and samples");
  }
}

/// Blocks of equal width side by side, a gene a row.
template <std::floating_point Scalar>
struct Stack {
  Matrix<Scalar> values;
  Index blocks = 1;

  [[nodiscard]] Index genes() const { return values.rows(); }
  [[nodiscard]] Index width() const { return values.cols() / blocks; }
  [[nodiscard]] auto block(Index index) { return values.middleCols(index * width(), width()); }
  [[nodiscard]] auto block(Index index) const {
    return values.middleCols(index * width(), width());
  }

  /// Some rows of one block.
  [[nodiscard]] Matrix<double> rows(const Indices& chosen, Index index, int threads = 1) const {
    Matrix<double> picked = large_matrix(std::ssize(chosen), width(), threads);
    parallel_each(width(), threads_for(picked.size(), pass_grain, threads), [&](Index column) {
      for (Index row = 0; row < picked.rows(); ++row) {
        picked(row, column) = values(chosen[row], index * width() + column);
      }
    });
    return picked;
  }
};

template <std::floating_point Scalar>
std::vector<int> missing_in_each_row(const MatrixView<Scalar>& block) {
  std::vector<int> missing(block.rows());
  for (Index sample = 0; sample < block.cols(); ++sample) {
    const Scalar* const values = block.col(sample).data();
    for (Index gene = 0; gene < block.rows(); ++gene)
      missing[gene] += std::isnan(values[gene]) ? 1 : 0;
  }
  return missing;
}

/// The genes that are at most half missing in every block.
template <std::floating_point Scalar>
Indices usable_genes(const Check& check, const Blocks<Scalar>& blocks, int threads) {
  std::vector<std::vector<int>> missing(blocks.size());
  parallel_each(std::ssize(blocks), threads_for(blocks.front()->size(), pass_grain, threads),
                [&](Index block) {
                  check.no_infinity(block_name(block, std::ssize(blocks)), *blocks[block]);
                  missing[block] = missing_in_each_row(*blocks[block]);
                });
  Indices genes = all_indices(blocks.front()->rows());
  for (const std::vector<int>& counts : missing)
    std::erase_if(genes, [&](Index gene) { return counts[gene] > blocks.front()->cols() / 2; });
  return genes;
}

template <std::floating_point Scalar>
struct Prepared {
  Stack<Scalar> stack;
  Scaling scaling;  ///< For the rows of the stack. The scale of a block without variance is 0.
};

/// Fills one block of the stack, a tile of genes at a time, and returns its sum of squares.
/// @param fills What stands in for each gene's missing values; empty for its mean in `samples`.
template <std::floating_point Scalar>
double fill_block(const MatrixView<Scalar>& source, const Indices& genes, const Indices& samples,
                  const VectorView<double>& fills, bool centre, int threads,
                  Eigen::Ref<Matrix<Scalar>> block, Eigen::Ref<Vector<double>> means) {
  const auto fill_tile = [&](tiles::Rows rows, double& squares) {
    const auto first = genes.begin() + rows.first;
    // Few genes are left out, so the others can be copied in long runs.
    const std::vector<tiles::Rows> runs = tiles::consecutive_runs({first, first + rows.count});
    auto tile = block.middleRows(rows.first, rows.count);
    Vector<Scalar> levels;  // While empty, missing values stay so, and the means pass over them.
    if (fills.size() > 0) levels = fills.segment(rows.first, rows.count).cast<Scalar>();
    // A wide tile outgrows the cache, so each pass does all that it can to a column.
    RowMeans<Scalar> sums(rows.count);
    for (Index column = 0; column < tile.cols(); ++column) {
      Scalar* const top = tile.col(column).data();
      for (Scalar* target = top; const tiles::Rows run : runs)
        target = std::copy_n(source.col(samples[column]).data() + run.first, run.count, target);
      fill_and_centre_column(top, levels, false);
      sums.add(top);
    }
    means.segment(rows.first, rows.count) = std::move(sums).finish();
    levels = means.segment(rows.first, rows.count).cast<Scalar>();
    for (Index column = 0; column < tile.cols(); ++column) {
      fill_and_centre_column(tile.col(column).data(), levels, centre);
      squares += tile.col(column).squaredNorm();
    }
  };
  return tiles::sum_over_chunks(
      block.rows(), Matrix<double>::Zero(1, 1), threads,
      [&](tiles::Rows chunk, Matrix<double>& sum) {
        for (const tiles::Rows rows : tiles::split(chunk, tiles::tile_rows<Scalar>))
          fill_tile(rows, sum(0));
      })(0);
}

/// @param fills Genes x blocks, or empty; see `fill_block`.
template <std::floating_point Scalar>
Prepared<Scalar> prepare(const Blocks<Scalar>& blocks, const Indices& genes, const Indices& samples,
                         bool centre, int threads = 1, const Matrix<double>& fills = {}) {
  const Index count = std::ssize(blocks);
  Stack<Scalar> stack{large_matrix<Scalar>(std::ssize(genes), count * std::ssize(samples), threads),
                      count};
  Scaling scaling{Matrix<double>(stack.genes(), count), Vector<double>::Zero(count), centre};
  for (Index index = 0; index < count; ++index) {
    auto block = stack.block(index);
    const Vector<double> own_fills = fills.size() > 0 ? fills.col(index) : Vector<double>();
    const double squares = fill_block<Scalar>(*blocks[index], genes, samples, own_fills, centre,
                                              threads, block, scaling.means.col(index));
    const double scale = std::sqrt(squares / static_cast<double>(block.size()));
    // All that centring leaves of a constant row is the rounding of its mean.
    const double rounding =
        std::numeric_limits<Scalar>::epsilon() * scaling.means.col(index).norm() *
        std::sqrt(static_cast<double>(block.cols()) / static_cast<double>(block.rows()));
    if (scale <= rounding && std::isfinite(scale)) continue;
    scaling.scales(index) = scale;
    parallel_each(block.cols(), threads_for(block.size(), pass_grain, threads),
                  [&](Index column) { block.col(column) *= static_cast<Scalar>(1 / scale); });
  }
  return {std::move(stack), std::move(scaling)};
}

}  // namespace factome::shaving::detail
