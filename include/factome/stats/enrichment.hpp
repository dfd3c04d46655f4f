#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/tiles.hpp>
#include <map>
#include <vector>

// Copy number picks runs of neighbours, and gene families are neighbours, so the usual test finds
// sets in lists that mean nothing. A list turned round the genome keeps its runs and loses its
// meaning.

namespace factome::stats {

struct EnrichedSet {
  Index size = 0;
  Index chosen = 0;
  double expected = 0;
  double hypergeometric_p = 1;  ///< Invalid by itself; it only ranks the sets.
  double adjusted_p = 1;  ///< For all the sets: the share of rotations whose best does as well.
};

struct EnrichmentOptions {
  Index rotations = 1999;  ///< Evenly spaced; at most all that there are.
  Execution execution = {};
};

namespace detail {

/// P(X >= k) for k from 0 to `size`, where X of `size` genes are among `chosen` of `universe`.
inline std::vector<double> hypergeometric_tails(Index size, Index chosen, Index universe) {
  const Index least = std::max(Index{0}, size + chosen - universe);
  const Index most = std::min(size, chosen);
  const Index mode = std::clamp((size + 1) * (chosen + 1) / (universe + 2), least, most);
  const auto rise = [&](Index k) {  // From k to k + 1.
    return static_cast<double>((size - k) * (chosen - k)) /
           static_cast<double>((k + 1) * (universe - size - chosen + k + 1));
  };
  std::vector<double> tails(size + 1);
  tails[mode] = 1;
  for (Index k = mode; k < most; ++k) tails[k + 1] = tails[k] * rise(k);
  for (Index k = mode; k > least; --k) tails[k - 1] = tails[k] / rise(k - 1);
  std::partial_sum(tails.rbegin(), tails.rend(), tails.rbegin());
  const double total = tails.front();
  for (double& tail : tails) tail /= total;
  return tails;
}

/// The genes that occur in some set, as a circle.
class GeneCircle {
 public:
  GeneCircle(const Check& check, Index genes, const Indices& chosen,
             const std::vector<Indices>& sets)
      : sizes_(sets.size()) {
    std::vector<Indices> sets_of(genes);
    for (Index set = 0; set < std::ssize(sets); ++set) {
      for (const Index gene : sets[set]) {
        check.in_range("a gene of a set", gene, 0, genes - 1);
        if (!sets_of[gene].empty() && sets_of[gene].back() == set) continue;
        sets_of[gene].push_back(set);
        ++sizes_[set];
      }
    }
    std::vector<bool> listed(genes);
    for (const Index gene : chosen) {
      check.in_range("a chosen gene", gene, 0, genes - 1);
      listed[gene] = true;
    }
    Indices places;
    for (Index gene = 0; gene < genes; ++gene) {
      if (sets_of[gene].empty()) continue;
      if (listed[gene]) places.push_back(length());
      for (const Index set : sets_of[gene]) sets_.push_back(static_cast<std::uint32_t>(set));
      starts_.push_back(std::ssize(sets_));
    }
    chosen_ = std::ssize(places);
    runs_ = tiles::consecutive_runs(places);
    for (const Index size : sizes_) {
      if (!tails_.contains(size)) tails_[size] = hypergeometric_tails(size, chosen_, length());
      tails_of_.push_back(tails_[size].data());
    }
  }

  [[nodiscard]] Index length() const { return std::ssize(starts_) - 1; }

  /// The least hypergeometric p of any set, once the list is turned by less than the length.
  [[nodiscard]] double best_when_turned(Index shift) const {
    double best = 1;
    for (auto tails = tails_of_.begin(); const std::uint32_t count : counts_when_turned(shift))
      best = std::min(best, (*tails++)[count]);
    return best;
  }

  [[nodiscard]] std::vector<EnrichedSet> unturned() const {
    const std::vector<std::uint32_t> counts = counts_when_turned(0);
    const double share =
        static_cast<double>(chosen_) / static_cast<double>(std::max(Index{1}, length()));
    std::vector<EnrichedSet> sets(sizes_.size());
    for (std::size_t set = 0; set < sets.size(); ++set) {
      sets[set] = {sizes_[set], counts[set], share * static_cast<double>(sizes_[set]),
                   tails_of_[set][counts[set]]};
    }
    return sets;
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> counts_when_turned(Index shift) const {
    std::vector<std::uint32_t> counts(sizes_.size());
    for (const tiles::Rows run : runs_) {
      // The sets of a run of genes lie side by side, unless it passes the end of the circle.
      const Index first = (run.first + shift) % length();
      const Index end = first + run.count;
      for (Index entry = starts_[first]; entry < starts_[std::min(end, length())]; ++entry)
        ++counts[sets_[entry]];
      for (Index entry = 0; entry < starts_[std::max(end - length(), Index{0})]; ++entry)
        ++counts[sets_[entry]];
    }
    return counts;
  }

  Indices sizes_;
  Index chosen_ = 0;
  std::vector<tiles::Rows> runs_;    ///< Of the chosen genes.
  std::vector<std::uint32_t> sets_;  ///< Those of each gene in turn.
  Indices starts_{0};                ///< Where each gene's begin, and where the last end.
  std::map<Index, std::vector<double>> tails_;
  std::vector<const double*> tails_of_;
};

}  // namespace detail

/// Which sets hold more of the chosen genes than rotations of that list along the genome explain?
/// @param genes How many were measured. They are numbered in genome order.
/// @return One entry for each set; none after cancellation.
[[nodiscard]] inline std::vector<EnrichedSet> enrichment(Index genes, const Indices& chosen,
                                                         const std::vector<Indices>& sets,
                                                         const EnrichmentOptions& options = {}) {
  const Check check{"stats::enrichment"};
  check.in_range("rotations", options.rotations, 1, 1'000'000);
  const detail::GeneCircle circle(check, genes, chosen, sets);
  std::vector<double> best(std::clamp(circle.length() - 1, Index{0}, options.rotations), 1);
  const Index turns = std::ssize(best) + 1;
  const bool finished =
      parallel_for(std::ssize(best), options.execution, [&](Index turn, Monitor&) {
        best[turn] = circle.best_when_turned((turn + 1) * circle.length() / turns);
      });
  if (!finished) return {};
  std::sort(best.begin(), best.end());
  std::vector<EnrichedSet> result = circle.unturned();
  for (EnrichedSet& set : result) {
    set.adjusted_p =
        static_cast<double>(
            1 + (std::upper_bound(best.begin(), best.end(), set.hypergeometric_p) - best.begin())) /
        static_cast<double>(turns);
  }
  return result;
}

}  // namespace factome::stats
