#pragma once
#include <factome/dlmm.hpp>
#include <factome/io/matrix.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

// The cohort of fixtures/dlmm, whose posterior is known exactly.
namespace tiny {

inline constexpr Index probes = 12;
inline constexpr Index samples = 8;

/// The rows of one quantity, without the column that numbers them.
inline Matrix<double> rows_of(const std::string& file, const std::string& quantity) {
  const auto table = io::read_matrix(fixture("dlmm/" + file));
  return pick_rows(table.values.rightCols(samples),
                   genome::NameIndex(table.features).rows(quantity));
}

inline Matrix<double> input(const std::string& quantity) {
  return rows_of("tiny_input.tsv", quantity);
}
inline Matrix<double> exact(const std::string& quantity) {
  return rows_of("tiny_exact.tsv", quantity);
}

inline dlmm::detail::SamplePriors priors() {
  dlmm::detail::SamplePriors fixed{.lowest = -1,
                                   .highest = 1.5,
                                   .segments_shape = 2,
                                   .segments_shape_per_probe = 0,
                                   .segments_rate = 0.1,
                                   .start = {0, 0.2 * 0.2, 0.05 * 0.05, 0.2},
                                   .fixed_noise = true,
                                   .fixed_mixture = true};
  fixed.fix_baseline(0);
  return fixed;
}

/// The breakpoints that the bits of `set` stand for.
inline Indices cuts_of(unsigned set) {
  Indices cuts;
  for (Index probe = 1; probe < probes; ++probe) {
    if ((set >> (probe - 1) & 1U) != 0) cuts.push_back(probe);
  }
  return cuts;
}

/// How often each breakpoint and each number of segments occurs.
struct Frequencies {
  Vector<double> cuts = Vector<double>::Zero(probes - 1);
  Vector<double> counts = Vector<double>::Zero(probes);

  void add(const Indices& chosen, double weight) {
    for (const Index cut : chosen) cuts(cut - 1) += weight;
    counts(std::ssize(chosen)) += weight;
  }

  [[nodiscard]] double error(Index sample) const {
    return std::max(gap(cuts, exact("p_break_before").col(sample)),
                    gap(counts, exact("p_segment_count").col(sample)));
  }
};

/// The posterior of all 2,048 sets of breakpoints, from the library's marginal likelihood.
struct Enumeration {
  dlmm::detail::Profile profile;
  dlmm::detail::SamplePriors fixed = priors();
  dlmm::detail::Marginal marginal{profile, fixed, fixed.start};
  Vector<double> chances = Vector<double>::Ones(2048);
  Vector<double> cumulative = chances;

  explicit Enumeration(Index sample) : profile(input("x").col(sample)) {
    const dlmm::detail::BreakpointPrior prior(fixed, probes);
    for (unsigned set = 0; set < 2048; ++set) {
      const auto state = breakpoints(set);
      for (Index piece = 0; piece < state.count(); ++piece) {
        chances(set) *= std::exp(state.piece(piece).gain) * state.piece(piece).weight() *
                        (piece > 0 ? prior.odds(piece - 1) : 1);
      }
    }
    chances /= chances.sum();
    std::partial_sum(chances.begin(), chances.end(), cumulative.begin());
  }

  template <class Prior = dlmm::detail::BreakpointPrior>
  [[nodiscard]] dlmm::detail::Breakpoints<Prior> breakpoints(unsigned set) const {
    dlmm::detail::Breakpoints<Prior> state(fixed, {0, probes},
                                           {{3, 8}, {1, 2}, {5, 11}, {2, 4}, {3, 9}}, cuts_of(set));
    state.refresh(marginal);
    return state;
  }

  unsigned draw(Random& random) const {
    return static_cast<unsigned>(
        std::lower_bound(cumulative.begin(), cumulative.end() - 1, random.uniform()) -
        cumulative.begin());
  }
};

/// A slip that is easily made: k + 2 for k + 1.
struct WrongPrior : dlmm::detail::BreakpointPrior {
  using BreakpointPrior::BreakpointPrior;
  [[nodiscard]] double odds(Index k) const {
    return BreakpointPrior::odds(k) * static_cast<double>(k + 1) / static_cast<double>(k + 2);
  }
};

}  // namespace tiny
