#pragma once
#include <factome/shaving/result.hpp>
#include <vector>

#include "common/attributes.hpp"
#include "dlmm/steps.hpp"
#include "efa/steps.hpp"
#include "shave/tables.hpp"

namespace factome::cli {

/// All that `dosage` finds.
struct Study {
  Cohort cohort;
  SampleFacts facts;
  dlmm::Result<double> genes;

  CallData calls;  ///< Of the tumours, at the probes of the genes that have both kinds of data.
  SetExpression expression;
  EfaResults pathways;
  std::vector<FactorTests> associations;

  PairedGenes shaved;  ///< The same genes and tumours.
  shave::Labels labels;
  shaving::Result clusters;
};

}  // namespace factome::cli
