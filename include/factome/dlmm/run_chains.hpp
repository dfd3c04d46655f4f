#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/execution.hpp>
#include <factome/dlmm/chain.hpp>
#include <factome/dlmm/options.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <factome/dlmm/suspects.hpp>
#include <factome/dlmm/tally.hpp>
#include <vector>

namespace factome::dlmm::detail {

/// Runs the chains of one sample and pools them. Its memory does not depend on the sweeps.
class SampleRun {
 public:
  SampleRun(Index probes, const Options& options, SampleFit& fit)
      : options_(options), fit_(fit), tally_(probes), means_(probes) {
    for (Trace& trace : fit_.traces)
      trace.draws.setZero(std::min(options.sweeps, Index{250}), options.chains);
  }

  /// The posterior means at each probe; incomplete if cancelled.
  std::vector<ProbeMeans> run(const Profile& profile, const std::vector<Range>& chromosomes,
                              const SamplePriors& priors, std::uint64_t key, Monitor& monitor) && {
    std::vector<Breakpoints<>> start;
    start.reserve(chromosomes.size());
    for (const Range range : chromosomes) {
      start.emplace_back(priors, range,
                         suspect_windows(profile, range, priors.start.noise_variance));
    }
    for (Index index = 0; index < options_.chains; ++index) {
      Chain<> chain(profile, priors, start, Random(options_.seed, key, index));
      for (Index sweep = -options_.burn_in; sweep < options_.sweeps; ++sweep) {
        if (sweep % 16 == 0 && !monitor.proceed()) return std::move(means_);
        chain.sweep();
        if (sweep >= 0) record(chain, index, sweep);
      }
      pool(chain, index);
    }
    summarise(chromosomes);
    return std::move(means_);
  }

 private:
  void record(const Chain<>& chain, Index index, Index sweep) {
    tally_.add(chain.draws());
    const Index traced = fit_.traces.front().draws.rows();
    if (times_kept(sweep, options_.sweeps, traced) > 0) {
      const auto values = quantities(chain.parameters(), chain.draws());
      for (std::size_t quantity = 0; quantity < values.size(); ++quantity) {
        fit_.traces[quantity].draws(sweep * traced / options_.sweeps, index) = values[quantity];
      }
    }
    const Index copies = times_kept(index * options_.sweeps + sweep,
                                    options_.chains * options_.sweeps, options_.draws);
    if (copies > 0)
      fit_.states.insert(fit_.states.end(), copies,
                         aberrant_runs(chain.draws(), chain.parameters().baseline));
  }

  /// Welford's update of the means over chains, and of their spread.
  void pool(const Chain<>& chain, Index index) {
    const double share = 1 / static_cast<double>(index + 1);
    tally_.drain([&](Index probe, const ProbeMeans& own) {
      ProbeMeans& mean = means_[probe];
      spread_ += (1 - share) * std::pow(own.aberrant - mean.aberrant, 2);
      const auto blend = [&](double pooled, double value) {
        return pooled + share * (value - pooled);
      };
      mean = {blend(mean.aberrant, own.aberrant), blend(mean.gain, own.gain),
              blend(mean.level, own.level), blend(mean.breakpoint, own.breakpoint)};
    });
    for (std::size_t move = 0; move < move_names.size(); ++move) {
      moves_.attempted[move] += chain.moves().attempted[move];
      moves_.accepted[move] += chain.moves().accepted[move];
    }
  }

  void summarise(const std::vector<Range>& chromosomes) {
    Index probes = 0;
    for (const Range range : chromosomes) {
      probes += range.size();
      means_[range.begin].breakpoint = 0;
    }
    if (options_.chains > 1) {
      fit_.monte_carlo_error = std::sqrt(
          spread_ / static_cast<double>(probes * options_.chains * (options_.chains - 1)));
    }
    for (Trace& trace : fit_.traces) {
      trace.mean = trace.draws.mean();
      trace.convergence = stats::convergence(trace.draws);
    }
    for (std::size_t move = 0; move < move_names.size(); ++move) {
      fit_.acceptance[move] = static_cast<double>(moves_.accepted[move]) /
                              static_cast<double>(std::max(moves_.attempted[move], Index{1}));
    }
  }

  const Options& options_;
  SampleFit& fit_;
  Tally tally_;
  std::vector<ProbeMeans> means_;
  double spread_ = 0;
  MoveCounts moves_;
};

}  // namespace factome::dlmm::detail
