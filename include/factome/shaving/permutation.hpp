#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/pick.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/tiles.hpp>
#include <factome/shaving/select.hpp>
#include <functional>
#include <utility>
#include <vector>

// The p-value of a cluster. Every permutation repeats the selection, because genes that were chosen
// for a link between the blocks show one even in noise.

namespace factome::shaving::detail {

/// A cluster's rows of each block.
using MemberRows = std::vector<Matrix<double>>;

template <std::floating_point Scalar>
MemberRows member_rows(const Stack<Scalar>& stack, const Indices& members, int threads = 1) {
  MemberRows rows;
  rows.reserve(stack.blocks);
  for (Index block = 0; block < stack.blocks; ++block)
    rows.push_back(stack.rows(members, block, threads));
  return rows;
}

/// |sum_g A_g . B_g| / (|A| |B|), under any pairing of the samples.
class BlockCosine {
 public:
  BlockCosine() = default;

  explicit BlockCosine(MemberRows rows)
      : lengths_(rows[0].norm() * rows[1].norm()), rows_(std::move(rows)) {}

  /// For many pairings. With more genes than samples, the products of all pairs take less room.
  [[nodiscard]] BlockCosine tabulated(int threads) && {
    const Index samples = rows_[0].cols();
    if (rows_[0].rows() <= samples) return std::move(*this);
    const Vector<double> zeros = Vector<double>::Zero(samples);
    const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
      const auto add_tile = [&](tiles::Rows rows, const MatrixView<double>& left) {
        tiles::for_each_tile<double>(
            rows_[1], zeros, rows, [&](tiles::Rows, const MatrixView<double>& right) {
              tiles::add_inner_products<double>(left, right, sum, tiles::Part::whole, threads);
            });
      };
      tiles::for_each_tile<double>(rows_[0], zeros, chunk, add_tile);
    };
    products_ = tiles::sum_over_chunks(rows_[0].rows(), Matrix<double>::Zero(samples, samples),
                                       threads, add_chunk);
    rows_.clear();
    return std::move(*this);
  }

  /// Column i of A is paired with column `partners[i]` of B.
  double operator()(const Indices& partners) const {
    double inner = 0;
    for (Index sample = 0; sample < std::ssize(partners); ++sample) {
      inner += rows_.empty() ? products_(sample, partners[sample])
                             : rows_[0].col(sample).dot(rows_[1].col(partners[sample]));
    }
    return inner == 0 ? 0 : std::abs(inner) / lengths_;
  }

 private:
  double lengths_ = 0;
  MemberRows rows_;
  Matrix<double> products_;
};

inline double share_explained(const MemberRows& rows, const Matrix<double>& basis) {
  double explained = 0;
  double total = 0;
  for (const Matrix<double>& block : rows) {
    explained += times_thin(block, basis).squaredNorm();
    total += block.squaredNorm();
  }
  return total > 0 ? explained / total : 0;
}

inline double test_statistic(MemberRows rows, const Setting& setting) {
  if (setting.options.supervised()) return share_explained(rows, setting.basis);
  if (rows.size() == 1) return missing_value<>;
  const Indices as_given = all_indices(rows.front().cols());
  return BlockCosine(std::move(rows))(as_given);
}

/// The statistic of the cluster that is selected when the samples of the outcome, or else of
/// expression, are put in the given order.
using PermutedStatistic = std::function<double(const Indices& order, Monitor&)>;

template <std::floating_point Scalar>
PermutedStatistic by_selecting_again(const Stack<Scalar>& stack, const Setting& setting) {
  return [&](const Indices& order, Monitor& monitor) {
    const auto statistic = [&](const Stack<Scalar>& data, const Setting& chosen) {
      const Rule<Scalar> rule = rule_of<Scalar>(chosen.options.procedure, monitor);
      return test_statistic(member_rows(data, select(data, rule, chosen, 1, monitor).members),
                            chosen);
    };
    if (setting.options.supervised()) {
      Setting permuted = setting;
      permuted.basis = pick_rows(setting.basis, order);
      return statistic(stack, permuted);
    }
    Stack<Scalar> permuted = stack;
    for (Index sample = 0; sample < stack.width(); ++sample) {
      permuted.values.col(stack.width() + sample) = stack.values.col(stack.width() + order[sample]);
    }
    return statistic(permuted, setting);
  };
}

template <std::floating_point Scalar>
PermutedStatistic by_reusing_fit(const Stack<Scalar>& stack, const Setting& setting,
                                 const Selection& observed) {
  const int threads = setting.options.execution.threads;
  const auto cosine_of = [&](Indices members) {
    std::sort(members.begin(), members.end());  // Then they are read as they lie.
    return BlockCosine(member_rows(stack, members, threads)).tabulated(threads);
  };
  if (!depends_on_pairing(setting.options.procedure)) {
    return [cosine = cosine_of(observed.members)](const Indices& order, Monitor&) {
      return cosine(order);
    };
  }
  const Matrix<double>& candidates = observed.path.candidates;
  std::vector<BlockCosine> cosines(candidates.cols());
  run_all(candidates.cols(), setting.options.execution, [&](Index component, Monitor& monitor) {
    const Rule<Scalar> rule = [&](Pool<Scalar>&) {
      return Direction{candidates.col(component), {}};
    };
    cosines[component] = cosine_of(select(stack, rule, setting, threads, monitor).members);
  });
  return [candidates, cosines = std::move(cosines)](const Indices& order, Monitor&) {
    return cosines[most_coupled(candidates, order)](order);
  };
}

/// (1 + the permutations whose statistic reaches `observed`) / (1 + all permutations).
inline double p_value(double observed, const PermutedStatistic& permuted, const Setting& setting,
                      Index samples, Index permutations) {
  std::vector<double> null(permutations);
  run_all(permutations, setting.options.execution, [&](Index item, Monitor& monitor) {
    Random random = stream(setting.options, Use::permutation, setting.cluster, item);
    null[item] = permuted(random.permutation(samples), monitor);
  });
  // With few samples many permutations tie with the data, up to rounding.
  const auto reached = std::count_if(null.begin(), null.end(),
                                     [&](double value) { return value >= observed - 1e-9; });
  return static_cast<double>(1 + reached) / static_cast<double>(1 + permutations);
}

}  // namespace factome::shaving::detail
