#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/shaving/options.hpp>
#include <factome/shaving/stack.hpp>
#include <iterator>
#include <span>
#include <vector>

// Given a direction: which genes leave in which round, and how well those that stay agree.

namespace factome::shaving::detail {

/// What `score` ranks by; for `Score::alternating`, the copy number side.
inline double strength(const Matrix<double>& projections, Index row, Score score) {
  if (projections.cols() == 2 && score == Score::joint) {
    return std::abs(projections(row, 0) + projections(row, 1));
  }
  return std::abs(projections(row, score == Score::expression ? 1 : 0));
}

inline double sign_of(const Matrix<double>& projections, Index row) {
  return projections(row, 0) + (projections.cols() == 2 ? projections(row, 1) : 0) < 0 ? -1 : 1;
}

/// The `count` weakest among some places in the pool; weakest first if `sorted`. Of two that tie,
/// the later row of the input is the weaker.
inline Indices weakest(const Matrix<double>& projections, const Indices& genes,
                       const Indices& among, Score score, Index count, bool sorted) {
  struct Entry {
    double strength;
    Index place;
  };
  std::vector<Entry> entries(among.size());
  std::transform(among.begin(), among.end(), entries.begin(),
                 [&](Index place) { return Entry{strength(projections, place, score), place}; });
  const auto weaker = [&](const Entry& a, const Entry& b) {
    return a.strength != b.strength ? a.strength < b.strength : genes[a.place] > genes[b.place];
  };
  std::nth_element(entries.begin(), entries.begin() + count, entries.end(), weaker);
  if (sorted) std::sort(entries.begin(), entries.begin() + count, weaker);
  Indices places(count);
  for (Index rank = 0; rank < count; ++rank) places[rank] = entries[rank].place;
  return places;
}

/// What the rounds along one direction do to the pool, in terms of its places.
struct Departures {
  std::vector<Indices> leavers;  ///< For each round, descending.
  Indices stayers;
};

/// @param sizes What is left after each round.
inline Departures depart(const Matrix<double>& projections, const Indices& genes, Score score,
                         std::span<const Index> sizes) {
  const bool alternating = score == Score::alternating;
  Departures departures{{}, all_indices(projections.rows())};
  Indices& left = departures.stayers;
  std::vector<bool> gone(genes.size());
  for (const Index size : sizes) {
    Index count = std::ssize(left) - size;
    std::vector<Indices> queues{weakest(projections, genes, left, score, count, alternating)};
    if (alternating)
      queues.push_back(weakest(projections, genes, left, Score::expression, count, true));
    for (std::size_t turn = 0; count > 0; ++turn) {
      const Index place = queues[turn % queues.size()][turn / queues.size()];
      count -= gone[place] ? 0 : 1;
      gone[place] = true;
    }
    const auto is_gone = [&](Index place) -> bool { return gone[place]; };
    std::copy_if(left.rbegin(), left.rend(), std::back_inserter(departures.leavers.emplace_back()),
                 is_gone);
    std::erase_if(left, is_gone);
  }
  return departures;
}

/// What the size rule maximises, after each of the rounds. One pass serves all: from the last round
/// back to the first, the leavers join again.
template <std::floating_point Scalar>
Vector<double> size_measures(const MatrixView<Scalar>& values, const Matrix<double>& projections,
                             const Departures& departures, SizeRule rule, int threads) {
  const Index rounds = std::ssize(departures.leavers);
  Vector<double> signs(values.rows());
  for (Index place = 0; place < values.rows(); ++place) signs(place) = sign_of(projections, place);
  Vector<Scalar> last_signs = Vector<Scalar>::Zero(values.rows());
  for (const Index place : departures.stayers)
    last_signs(place) = static_cast<Scalar>(signs(place));

  Matrix<double> alongs(values.cols(), rounds);
  Matrix<double> totals(values.cols(), rounds);
  parallel_each(values.cols(), threads_for(values.size(), pass_grain, threads), [&](Index column) {
    double along = values.col(column).dot(last_signs);
    double total =
        rule == SizeRule::gap ? values.col(column).cwiseProduct(last_signs).squaredNorm() : 0;
    for (Index round = rounds - 1;; --round) {
      alongs(column, round) = along;
      totals(column, round) = total;
      if (round == 0) return;
      for (const Index place : departures.leavers[round]) {
        const double value = values(place, column);
        along += signs(place) * value;
        total += value * value;
      }
    }
  });
  Vector<double> measures(rounds);
  for (Index round = 0, genes = values.rows(); round < rounds; ++round) {
    genes -= std::ssize(departures.leavers[round]);
    const double total = totals.col(round).sum();
    measures(round) = alongs.col(round).squaredNorm() / static_cast<double>(genes) /
                      (rule == SizeRule::gap && total > 0 ? total : 1);
  }
  return measures;
}

}  // namespace factome::shaving::detail
