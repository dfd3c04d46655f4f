#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <factome/core/random.hpp>
#include <factome/dlmm/marginal.hpp>
#include <factome/dlmm/priors.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace factome::dlmm {

/// Each move that adds breakpoints is followed by its reverse.
enum class Move : std::uint8_t {
  split,
  merge,
  window,
  close_window,
  two_point_split,
  merge_three,
  shift,
  toggle
};

inline constexpr std::array<std::string_view, 8> move_names{
    "split",           "merge",       "window", "close_window",
    "two_point_split", "merge_three", "shift",  "toggle"};

namespace detail {

template <class Type>
concept BreakpointOdds =
    std::constructible_from<Type, SamplePriors, Index> && requires(const Type& prior) {
      { prior.odds(Index{}) } -> std::same_as<double>;
    };

/// The breakpoints of one chromosome, and the reversible jumps between them. In the ratios, k is
/// the number of breakpoints in the state with fewer. An impossible move counts as rejected.
template <BreakpointOdds Prior = BreakpointPrior>
class Breakpoints {
 public:
  static constexpr Index longest_window = 6;

  /// @param suspects Windows to propose often, strictly inside the range. Any list is valid.
  /// @param cuts The first probes of all pieces but the first, ascending.
  Breakpoints(const SamplePriors& priors, Range range, std::vector<Range> suspects,
              const Indices& cuts = {})
      : prior_(priors, range.size()), range_(range), suspects_(std::move(suspects)) {
    pieces_.push_back({range.begin});
    for (const Index cut : cuts) pieces_.push_back({cut});
    pieces_.push_back({range.end});
  }

  [[nodiscard]] Index suspects() const { return std::ssize(suspects_); }
  [[nodiscard]] Range range() const { return range_; }
  [[nodiscard]] Index count() const { return std::ssize(pieces_) - 1; }
  [[nodiscard]] const Piece& piece(Index index) const { return pieces_[index]; }
  [[nodiscard]] Index begin_of(Index index) const { return pieces_[index].begin; }

  /// To be called whenever the parameters have changed.
  void refresh(const Marginal& marginal) {
    for (Index index = 0; index < count(); ++index) {
      pieces_[index] = marginal.outline(begin_of(index), begin_of(index + 1));
      marginal.complete(pieces_[index]);
    }
  }

  /// True if accepted. A toggle needs at least one suspect.
  bool attempt(Move move, const Marginal& marginal, Dice dice, Random& random) {
    switch (move) {
      case Move::split: return split(marginal, dice);
      case Move::merge: return merge(marginal, dice);
      case Move::window: return open_window(marginal, dice);
      case Move::close_window: return close_window(marginal, dice);
      case Move::two_point_split: return two_point_split(marginal, dice, Dice(random));
      case Move::merge_three: return merge_three(marginal, dice);
      case Move::shift: return shift(marginal, dice);
      case Move::toggle: break;
    }
    return toggle(marginal, dice);
  }

 private:
  [[nodiscard]] Index gaps() const { return range_.size() - 1; }

  [[nodiscard]] Index piece_at(Index probe) const {
    Index first = 0;
    for (Index span = count(); span > 1; span -= span / 2) {
      first += begin_of(first + span / 2) <= probe ? span / 2 : 0;
    }
    return first;
  }

  // Prior times proposal ratios of the three moves that add breakpoints.

  [[nodiscard]] double split_odds(Index k) const {
    return prior_.odds(k) * static_cast<double>(gaps()) / static_cast<double>(k + 1);
  }
  [[nodiscard]] double window_odds(Index k) const {
    return split_odds(k) * prior_.odds(k + 1) * longest_window;
  }
  [[nodiscard]] double two_point_odds(Index k, Index length) const {
    return prior_.odds(k) * prior_.odds(k + 1) * static_cast<double>((length - 1) * (length - 2)) /
           2;
  }

  bool split(const Marginal& marginal, Dice dice) {
    const Index cut = range_.begin + 1 + dice.below(gaps());
    const Index index = piece_at(cut);
    return cut != begin_of(index) &&
           recut<1, 1>(marginal, index, {cut}, dice.uniform() / split_odds(count() - 1));
  }

  bool merge(const Marginal& marginal, Dice dice) {
    if (count() < 2) return false;
    const Index index = dice.below(count() - 1);
    return recut<2, 0>(marginal, index, {}, dice.uniform() * split_odds(count() - 2));
  }

  bool open_window(const Marginal& marginal, Dice dice) {
    const Index left = range_.begin + 1 + dice.below(gaps());
    const Index right = left + 1 + dice.below(longest_window);
    const Index index = piece_at(left);
    return left != begin_of(index) && right < begin_of(index + 1) &&
           recut<1, 2>(marginal, index, {left, right}, dice.uniform() / window_odds(count() - 1));
  }

  bool close_window(const Marginal& marginal, Dice dice) {
    if (count() < 3) return false;
    const Index index = dice.below(count() - 2);
    return begin_of(index + 2) - begin_of(index + 1) <= longest_window &&
           recut<3, 0>(marginal, index, {}, dice.uniform() * window_odds(count() - 3));
  }

  bool two_point_split(const Marginal& marginal, Dice dice, Dice more) {
    const Index index = dice.below(count());
    const Index length = begin_of(index + 1) - begin_of(index);
    if (length < 3) return false;
    const Index one = begin_of(index) + 1 + more.below(length - 1);
    Index other = begin_of(index) + 1 + more.below(length - 2);
    if (other >= one) ++other;
    return recut<1, 2>(marginal, index, {std::min(one, other), std::max(one, other)},
                       dice.uniform() / two_point_odds(count() - 1, length));
  }

  bool merge_three(const Marginal& marginal, Dice dice) {
    if (count() < 3) return false;
    const Index index = dice.below(count() - 2);
    const Index length = begin_of(index + 3) - begin_of(index);
    return recut<3, 0>(marginal, index, {}, dice.uniform() * two_point_odds(count() - 3, length));
  }

  /// Opens a suspect window, or closes it if it is a piece: the move is its own reverse.
  bool toggle(const Marginal& marginal, Dice dice) {
    const Range window = suspects_[dice.below(suspects())];
    const Index index = piece_at(window.begin);
    const auto odds = [&](Index k) { return prior_.odds(k) * prior_.odds(k + 1); };
    if (begin_of(index) == window.begin) {
      return begin_of(index + 1) == window.end &&
             recut<3, 0>(marginal, index - 1, {}, dice.uniform() * odds(count() - 3));
    }
    return window.end < begin_of(index + 1) &&
           recut<1, 2>(marginal, index, {window.begin, window.end},
                       dice.uniform() / odds(count() - 1));
  }

  /// Steps are of several scales, since a weak breakpoint may be uncertain by hundreds of probes.
  bool shift(const Marginal& marginal, Dice dice) {
    if (count() < 2) return false;
    const Index index = dice.below(count() - 1);
    const Index room = begin_of(index + 2) - begin_of(index);
    const Index longest = std::min(room, Index{3} << (2 * dice.below(room > 500 ? 4 : 2)));
    const Index step = dice.below(2 * longest) - longest;
    const Index cut = begin_of(index + 1) + step + (step >= 0 ? 1 : 0);
    return cut > begin_of(index) && cut < begin_of(index + 2) &&
           recut<2, 1>(marginal, index, {cut}, dice.uniform());
  }

  /// Replaces `Old` pieces by those between the cuts, if the likelihood ratio exceeds `hurdle`.
  template <Index Old, Index Cuts>
  bool recut(const Marginal& marginal, Index first, const std::array<Index, Cuts>& cuts,
             double hurdle) {
    std::array<Piece, Cuts + 1> fresh;
    double gain = 0;
    for (Index index = 0; index <= Cuts; ++index) {
      fresh[index] = marginal.outline(index == 0 ? begin_of(first) : cuts[index - 1],
                                      index == Cuts ? begin_of(first + Old) : cuts[index]);
      gain += fresh[index].gain;
    }
    for (Index index = first; index < first + Old; ++index) {
      gain -= pieces_[index].gain;
      hurdle *= pieces_[index].weight();
    }
    // Weights are at most 1, and exp(-x) <= 1 / (1 + x + x^2 / 2): many proposals fail on that.
    const double fall = std::max(0.0, -gain);
    if (gain < 0 && hurdle * (1 + fall * (1 + fall / 2)) >= 1) return false;
    double ratio = std::exp(std::clamp(gain, -700.0, 700.0));
    for (Piece& piece : fresh) {
      marginal.complete(piece);
      ratio *= piece.weight();
    }
    if (ratio <= hurdle) return false;

    const auto place = pieces_.begin() + first;
    if constexpr (Cuts + 1 > Old) pieces_.insert(place, Cuts + 1 - Old, {});
    if constexpr (Cuts + 1 < Old) pieces_.erase(place, place + (Old - Cuts - 1));
    std::copy(fresh.begin(), fresh.end(), pieces_.begin() + first);
    return true;
  }

  Prior prior_;
  Range range_;
  std::vector<Range> suspects_;
  std::vector<Piece> pieces_;  ///< The last only marks the end.
};

}  // namespace detail
}  // namespace factome::dlmm
