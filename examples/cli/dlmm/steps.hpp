#pragma once
#include <factome/dlmm/fit.hpp>

#include "common/enrichment.hpp"
#include "common/run.hpp"
#include "common/sample_tests.hpp"
#include "dlmm/input.hpp"

// The steps that `dlmm` and `dosage` share. dlmm.cpp defines them, so the model is compiled once.

namespace factome::cli {

/// Both layers, or the first if there is no expression; notes warnings and convergence.
dlmm::Result<double> fit_cohort(Run& run, const Cohort& cohort, dlmm::Options options);

/// How many of the signature's genes respond in each tumour; NaN for a sample without scores.
inline ScoreFamily signature_index(const Cohort& cohort, const dlmm::Association<double>& fit) {
  Vector<double> index(fit.scores.cols());
  for (Index sample = 0; sample < index.size(); ++sample) {
    const bool scored = !cohort.normals[sample] && !fit.scores.col(sample).array().isNaN().all();
    index(sample) = scored ? static_cast<double>(fit.sample_index[sample]) : missing_value<>;
  }
  return {"dlmm", {{"signature", "index", index}}};
}

}  // namespace factome::cli
