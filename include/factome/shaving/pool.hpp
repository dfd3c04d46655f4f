#pragma once
#include <algorithm>
#include <array>
#include <factome/core/execution.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/shaving/stack.hpp>
#include <utility>

namespace factome::shaving::detail {

/// Each row's inner product with `direction` within each block: rows x blocks.
template <std::floating_point Scalar>
Matrix<double> project(const MatrixView<Scalar>& rows, Index blocks,
                       const Vector<double>& direction, int threads = 1) {
  const Index width = direction.size() / blocks;
  constexpr int together = 4;  // Memory delivers several columns at once faster than one.
  Matrix<double> projections(rows.rows(), blocks);
  const auto project_chunk = [&](tiles::Rows chunk) {
    for (Index block = 0; block < blocks; ++block) {
      // Every row goes through the same operations, so that equal rows tie exactly.
      Vector<Scalar> sums = Vector<Scalar>::Zero(chunk.count);
      for (Index done = 0; done < width; done += together) {
        const auto columns =
            factome::detail::column_starts<together, Scalar>(rows, block * width + done);
        std::array<Scalar, together> weights{};
        for (Index k = 0; k < std::min(Index{together}, width - done); ++k)
          weights[k] = static_cast<Scalar>(direction(block * width + done + k));
        for (Index row = 0; row < chunk.count; ++row) {
          Scalar sum = sums(row);
#pragma GCC unroll 4
          for (int k = 0; k < together; ++k) sum += weights[k] * columns[k][chunk.first + row];
          sums(row) = sum;
        }
      }
      projections.col(block).segment(chunk.first, chunk.count) = sums.template cast<double>();
    }
  };
  const int workers = threads_for(rows.size(), pass_grain, threads);
  tiles::for_each_chunk(rows.rows(), workers, project_chunk, 1 + rows.rows() / workers);
  return projections;
}

/// The genes that have not been shaved yet, in no particular order.
template <std::floating_point Scalar>
class Pool {
 public:
  /// The stack must outlive the pool. It is copied only when the first genes leave.
  /// @param gram Of the stack, if it is known.
  Pool(const Stack<Scalar>& stack, int threads, Matrix<double> gram = {})
      : stack_(stack),
        genes_(all_indices(stack.genes())),
        threads_(threads),
        gram_(std::move(gram)),
        fresh_trace_(gram_.trace()) {}

  [[nodiscard]] Index size() const { return std::ssize(genes_); }
  [[nodiscard]] Index blocks() const { return stack_.blocks; }
  [[nodiscard]] Index width() const { return stack_.width(); }
  [[nodiscard]] int threads() const { return threads_; }

  /// For each place in the pool, its row of the stack.
  [[nodiscard]] const Indices& genes() const { return genes_; }

  [[nodiscard]] MatrixView<Scalar> values() const {
    return (copy_.size() == 0 ? stack_.values : copy_).topRows(size());
  }

  /// X'X of the genes in the pool.
  const Matrix<double>& gram() {
    if (gram_.size() > 0 && departed_.size() > 0) gram_ -= factome::gram(departed_, threads_);
    departed_.resize(0, 0);
    // Subtraction keeps the rounding error of the larger sum, so start afresh in good time.
    if (gram_.size() == 0 || 4 * gram_.trace() < fresh_trace_) {
      gram_ = factome::gram(values(), threads_);
      fresh_trace_ = gram_.trace();
    }
    return gram_;
  }

  /// The last genes move into the holes.
  /// @param places Descending.
  void remove(const Indices& places) {
    if (copy_.size() == 0) copy_ = owned_copy<Scalar>(stack_.values, threads_);
    if (departed_.size() > 0) gram_.resize(0, 0);  // Nobody has asked for it since last time.
    departed_.resize(std::ssize(places), copy_.cols());
    parallel_each(copy_.cols(), threads_for(8 * departed_.size(), pass_grain, threads_),
                  [&](Index column) {
                    Scalar* const entries = &copy_(0, column);
                    for (Index gone = 0; gone < departed_.rows(); ++gone) {
                      departed_(gone, column) =
                          std::exchange(entries[places[gone]], entries[size() - 1 - gone]);
                    }
                  });
    for (const Index place : places) {
      genes_[place] = genes_.back();
      genes_.pop_back();
    }
  }

 private:
  const Stack<Scalar>& stack_;
  Matrix<Scalar> copy_;
  Indices genes_;
  int threads_;
  Matrix<double> gram_;      ///< Of the pool and the departed; empty until it is needed.
  Matrix<Scalar> departed_;  ///< Rows that are yet to be subtracted from it.
  double fresh_trace_;
};

}  // namespace factome::shaving::detail
