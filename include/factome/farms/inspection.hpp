#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/log2.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/farms/fit.hpp>
#include <numeric>
#include <vector>

namespace factome::farms {

/// The probes of one set, as they enter the summary.
struct ProbeProfiles {
  Index set = 0;
  Matrix<double> logs;  ///< Probes x arrays.
};

/// What is kept of the intensities, which the chain changes in place and then frees. All is log2,
/// and NaN where a value is not positive.
struct Inspection {
  Matrix<double> raw;       ///< Evenly spaced PM probes x arrays.
  Matrix<double> prepared;  ///< The same, as they enter the summary.

  /// The clearest informative set and the clearest non-informative one, where there are such.
  std::vector<ProbeProfiles> examples;
};

namespace detail {

inline Matrix<double> logs_of_rows(const MatrixView<double>& values, const Indices& rows,
                                   bool logged) {
  Matrix<double> logs = pick_rows(values, rows);
  for (Index cell = 0; !logged && cell < logs.size(); ++cell)
    logs(cell) = log2_or_missing(logs(cell));
  return logs;
}

inline Matrix<double> sample_probes(const MatrixView<double>& pm, Index count, bool logged) {
  Indices rows = all_indices(std::clamp(count, Index{0}, pm.rows()));
  for (Index& row : rows) row = row * pm.rows() / std::ssize(rows);
  return logs_of_rows(pm, rows, logged);
}

/// The set of that call whose var(z | x) is furthest from the threshold; -1 for none.
inline Index clearest_set(const std::vector<SetFit>& sets, Call call) {
  const auto clarity = [&](Index set) { return std::abs(sets[set].var_z - 0.5); };
  Index best = -1;
  for (Index set = 0; set < std::ssize(sets); ++set) {
    if (sets[set].call == call && (best < 0 || clarity(set) > clarity(best))) best = set;
  }
  return best;
}

/// Adds to the raw sample what became of it.
inline void inspect_prepared(const MatrixView<double>& pm, bool logged, const Indices& sizes,
                             const std::vector<SetFit>& sets, Inspection& inspection) {
  if (inspection.raw.rows() == 0) return;
  inspection.prepared = sample_probes(pm, inspection.raw.rows(), logged);
  for (const Call call : {Call::informative, Call::non_informative}) {
    const Index set = clearest_set(sets, call);
    if (set < 0) continue;
    Indices rows(sizes[set]);
    std::iota(rows.begin(), rows.end(),
              std::accumulate(sizes.begin(), sizes.begin() + set, Index{0}));
    inspection.examples.push_back({set, logs_of_rows(pm, rows, logged)});
  }
}

}  // namespace detail
}  // namespace factome::farms
