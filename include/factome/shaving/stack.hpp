#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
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

  [[nodiscard]] double sum_of_squares(Index index) const {
    double sum = 0;
    for (Index column = 0; column < width(); ++column) {
      sum += values.col(index * width() + column).squaredNorm();
    }
    return sum;
  }

  /// Some rows of one block.
  [[nodiscard]] Matrix<double> rows(const Indices& chosen, Index index) const {
    Matrix<double> picked(std::ssize(chosen), width());
    for (Index column = 0; column < width(); ++column) {
      for (Index row = 0; row < picked.rows(); ++row) {
        picked(row, column) = values(chosen[row], index * width() + column);
      }
    }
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
Indices usable_genes(const Check& check, const Blocks<Scalar>& blocks) {
  Indices genes = all_indices(blocks.front()->rows());
  for (Index block = 0; block < std::ssize(blocks); ++block) {
    check.no_infinity(block_name(block, std::ssize(blocks)), *blocks[block]);
    const std::vector<int> missing = missing_in_each_row(*blocks[block]);
    std::erase_if(genes, [&](Index gene) { return missing[gene] > blocks[block]->cols() / 2; });
  }
  return genes;
}

/// Few genes are left out, so the others can be copied in long runs.
inline std::vector<tiles::Rows> consecutive_runs(const Indices& rows) {
  std::vector<tiles::Rows> runs;
  for (const Index row : rows) {
    if (runs.empty() || runs.back().first + runs.back().count != row) runs.push_back({row, 0});
    ++runs.back().count;
  }
  return runs;
}

template <std::floating_point Scalar>
struct Prepared {
  Stack<Scalar> stack;
  Scaling scaling;  ///< For the rows of the stack. The scale of a block without variance is 0.
};

template <std::floating_point Scalar>
Prepared<Scalar> prepare(const Blocks<Scalar>& blocks, const Indices& genes, const Indices& samples,
                         bool centre) {
  const Index count = std::ssize(blocks);
  const std::vector<tiles::Rows> runs = consecutive_runs(genes);
  Stack<Scalar> stack{Matrix<Scalar>(std::ssize(genes), count * std::ssize(samples)), count};
  Scaling scaling{Matrix<double>(stack.genes(), count), Vector<double>::Zero(count), centre};
  for (Index index = 0; index < count; ++index) {
    auto block = stack.block(index);
    Scalar* target = block.data();
    for (Index column = 0; column < block.cols(); ++column) {
      const Scalar* const source = blocks[index]->col(samples[column]).data();
      for (const tiles::Rows run : runs) {
        target = std::copy_n(source + run.first, run.count, target);
      }
    }
    const Vector<double> means = row_means<Scalar>(block);
    scaling.means.col(index) = means;
    fill_and_centre<Scalar>(block, means, centre);

    const double scale = std::sqrt(stack.sum_of_squares(index) / static_cast<double>(block.size()));
    // All that centring leaves of a constant row is the rounding of its mean.
    const double rounding =
        std::numeric_limits<Scalar>::epsilon() * means.norm() *
        std::sqrt(static_cast<double>(block.cols()) / static_cast<double>(block.rows()));
    if (scale <= rounding && std::isfinite(scale)) continue;
    scaling.scales(index) = scale;
    block *= static_cast<Scalar>(1 / scale);
  }
  return {std::move(stack), std::move(scaling)};
}

}  // namespace factome::shaving::detail
