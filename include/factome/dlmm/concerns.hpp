#pragma once
#include <algorithm>
#include <factome/core/matrix.hpp>
#include <factome/dlmm/segmentation.hpp>
#include <string>
#include <vector>

namespace factome::dlmm {

/// A fault or a doubt that concerns some samples.
struct Concern {
  std::string text;
  Indices samples;
};

/// What `diagnostics.warnings` says, with the samples, so that a caller can name them.
[[nodiscard]] inline std::vector<Concern> concerns(const std::vector<SampleFit>& samples) {
  std::vector<Concern> found;
  const auto note = [&](Index sample, bool applies, const std::string& message) {
    if (!applies) return;
    auto known = std::find_if(found.begin(), found.end(),
                              [&](const Concern& other) { return other.text == message; });
    (known == found.end() ? found.emplace_back(Concern{message, {}}) : *known)
        .samples.push_back(sample);
  };
  for (Index sample = 0; sample < std::ssize(samples); ++sample) {
    const SampleFit& fit = samples[sample];
    note(sample, !fit.skipped.empty(), fit.skipped + ", so the results are NA");
    note(sample, fit.sparse_chromosomes > 0,
         "chromosomes with fewer than 3 observed probes are NA");
    note(sample, fit.wild_probes > 0,
         "values more than 10 from the median are taken as missing; check that they are log2 "
         "ratios");
    note(sample, fit.ambiguous_baseline,
         "so much of the genome is aberrant that the baseline is in doubt; fix it if you know it");
    note(sample, fit.chains_disagree, "the chains disagree; use more sweeps");
  }
  return found;
}

}  // namespace factome::dlmm
