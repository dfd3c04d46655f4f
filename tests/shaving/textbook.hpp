#pragma once
#include <factome/core/gsvd.hpp>
#include <factome/shaving.hpp>
#include <factome/stats/ica.hpp>
#include <set>

#include "shaving/algebra.hpp"

// Shaving as it reads in docs/shaving.md: fresh copies, fresh decompositions and full sorts.

namespace textbook {

/// Both blocks side by side. No gene may be wholly missing.
inline Matrix<double> prepare(const Matrix<double>& copy_number, const Matrix<double>& expression) {
  Matrix<double> stack(copy_number.rows(), 2 * copy_number.cols());
  Index first = 0;
  for (Matrix<double> block : {copy_number, expression}) {
    for (Index gene = 0; gene < block.rows(); ++gene) {
      std::vector<double> observed(block.row(gene).begin(), block.row(gene).end());
      std::erase_if(observed, [](double value) { return std::isnan(value); });
      const double mean = std::accumulate(observed.begin(), observed.end(), 0.0) /
                          static_cast<double>(observed.size());
      for (double& value : block.row(gene)) value = std::isnan(value) ? 0 : value - mean;
    }
    block /= block.norm() / std::sqrt(static_cast<double>(block.size()));
    stack.middleCols(std::exchange(first, block.cols()), block.cols()) = block;
  }
  return stack;
}

/// @param unmixing That of the round before, if any; it is replaced.
inline Vector<double> ica_direction(const Matrix<double>& stack,
                                    const shaving::Procedure& procedure, Matrix<double>& unmixing) {
  const Index count = std::clamp(stack.rows() / 50, Index{1}, procedure.components);
  stats::IcaOptions options{
      .components = count, .centre = false, .order = stats::IcaOrder::as_found};
  if (unmixing.size() > 0) {
    const Whitening axes =
        whitening(cross(stack, stack) / static_cast<double>(stack.rows()), count, 0);
    const Matrix<double> start = times(unmixing, axes.colour);
    Indices rows = descending_order(times(start.cwiseAbs2(), axes.variances).col(0));
    rows.resize(count);
    options.start = pick_rows(start, rows);
  }
  const auto fit = stats::ica(stack, options);
  unmixing = fit.unmixing;
  const Index half = stack.cols() / 2;
  const Matrix<double> inner = cross(fit.mixing.topRows(half), fit.mixing.bottomRows(half));
  return fit.mixing.col(descending_order(Vector<double>(inner.diagonal()).cwiseAbs()).front());
}

inline Vector<double> gsvd_direction(const Matrix<double>& stack, shaving::Angle angle) {
  const Index half = stack.cols() / 2;
  const Gsvd parts =
      gsvd(Matrix<double>(stack.leftCols(half)), Matrix<double>(stack.rightCols(half)));
  const Indices order = descending_order(
      angle == shaving::Angle::shared ? Vector<double>(parts.theta.cwiseAbs()) : parts.theta);
  Vector<double> direction(2 * half);
  direction.head(half) = direction.tail(half) =
      parts.patterns.col(angle == shaving::Angle::copy_number ? order.front() : order.back());
  return direction;
}

/// Rows of the stack, in the order in which they would leave; a row may come twice.
inline Indices queue(const Matrix<double>& stack, const Vector<double>& direction,
                     shaving::Score score) {
  const Index half = stack.cols() / 2;
  const auto ascending = [](const Matrix<double>& projections) {
    return ascending_order(Vector<double>(projections.col(0).cwiseAbs()));
  };
  if (score == shaving::Score::joint) return ascending(times(stack, direction));
  Indices by_copy_number = ascending(times(stack.leftCols(half), direction.head(half)));
  Indices by_expression = ascending(times(stack.rightCols(half), direction.tail(half)));
  if (score == shaving::Score::copy_number) return by_copy_number;
  if (score == shaving::Score::expression) return by_expression;
  Indices by_turns;
  for (Index rank = 0; rank < stack.rows(); ++rank) {
    by_turns.insert(by_turns.end(), {by_copy_number[rank], by_expression[rank]});
  }
  return by_turns;
}

/// The genes that are left after each round, ascending.
inline std::vector<Indices> shave(const Matrix<double>& all, const shaving::Procedure& procedure,
                                  Index size) {
  std::vector<Indices> sets;
  Matrix<double> unmixing;
  for (Indices genes = all_indices(all.rows()); std::ssize(genes) > size; sets.push_back(genes)) {
    const Matrix<double> stack = pick_rows(all, genes);
    Vector<double> direction;
    switch (procedure.method) {
      case shaving::Method::ica: direction = ica_direction(stack, procedure, unmixing); break;
      case shaving::Method::pca:
        direction = symmetric_eigen(cross(stack, stack)).vectors.col(0);
        break;
      case shaving::Method::gsvd: direction = gsvd_direction(stack, procedure.angle); break;
    }
    const Index percent = procedure.refit ? std::lround(100 * procedure.keep) : 0;
    const Index kept = std::max(size, stack.rows() * percent / 100);
    std::set<Index> leavers;
    for (const Index row : queue(stack, direction, procedure.score)) {
      if (stack.rows() - std::ssize(leavers) > kept) leavers.insert(genes[row]);
    }
    std::erase_if(genes, [&](Index gene) { return leavers.contains(gene); });
  }
  return sets;
}

}  // namespace textbook
