#include "dlmm/plain_sampler.hpp"
#include "dlmm/tiny.hpp"

// Most moves cannot reach every state alone. Each is tested by starting from the exact posterior,
// which it must leave unchanged.

namespace {

struct Drift {
  double error;
  double accepted;
};

constexpr int starts = 60'000;

template <class Prior>
Drift drift(Index sample, dlmm::Move forward, dlmm::Move backward) {
  const tiny::Enumeration all(sample);
  Random random(1, sample);
  tiny::Frequencies frequencies;
  double accepted = 0;
  for (int start = 0; start < starts; ++start) {
    auto state = all.breakpoints<Prior>(all.draw(random));
    for (int step = 0; step < 24; ++step) {
      const dlmm::Move move = random.below(2) == 0 ? forward : backward;
      accepted += state.attempt(move, all.marginal, Dice(random), random) ? 1.0 / starts : 0;
    }
    Indices cuts;
    for (Index piece = 1; piece < state.count(); ++piece) cuts.push_back(state.begin_of(piece));
    frequencies.add(cuts, 1.0 / starts);
  }
  return {frequencies.error(sample), accepted};
}

}  // namespace

TEST_CASE("each move keeps the exact posterior, and would not with a wrong ratio", "[dlmm]") {
  using enum dlmm::Move;
  const auto [forward, backward] =
      GENERATE(table<dlmm::Move, dlmm::Move>({{split, merge},
                                              {window, close_window},
                                              {two_point_split, merge_three},
                                              {shift, shift},
                                              {toggle, toggle}}));
  const Index sample = GENERATE(1, 3, 6);
  INFO(dlmm::move_names.at(static_cast<std::size_t>(forward)) << " in sample " << sample);
  const Drift right = drift<dlmm::detail::BreakpointPrior>(sample, forward, backward);
  CHECK(right.error < 0.01);  // Five standard errors.
  CHECK(right.accepted > 0.5);
  if (forward != shift) CHECK(drift<tiny::WrongPrior>(sample, forward, backward).error > 0.01);
}

TEST_CASE("each of the paper's moves keeps the exact posterior", "[dlmm]") {
  const Index parts = GENERATE(1, 2, 3);
  const tiny::Enumeration all(1);
  Random random(2);
  plain::Sample chain(all.profile, all.fixed, {}, Random(3));
  tiny::Frequencies frequencies;
  for (int start = 0; start < starts; ++start) {
    const auto state = all.breakpoints(all.draw(random));
    plain::Pieces pieces;
    for (Index index = 0; index < state.count(); ++index)
      pieces.push_back({state.begin_of(index), state.begin_of(index + 1), state.piece(index).mean});
    // Levels given the breakpoints, by rejection from their prior.
    for (plain::Piece& piece : pieces) {
      const double mean = piece.level;
      const double count = all.profile.totals(piece.begin, piece.end).count;
      do {
        piece.level = random.uniform() < 0.2 ? 2.5 * random.uniform() - 1 : 0.05 * random.normal();
      } while (random.exponential() < count * std::pow(piece.level - mean, 2) / (2 * 0.04));
    }
    for (int step = 0; step < 24; ++step) {
      if (parts == 1) {
        chain.shift(pieces);
      } else if (random.uniform() < 1 / 1.8) {
        chain.split(pieces, parts);
      } else {
        chain.merge(pieces, parts);
      }
    }
    Indices cuts;
    for (std::size_t piece = 1; piece < pieces.size(); ++piece) cuts.push_back(pieces[piece].begin);
    frequencies.add(cuts, 1.0 / starts);
  }
  CHECK(frequencies.error(1) < 0.01);
}
