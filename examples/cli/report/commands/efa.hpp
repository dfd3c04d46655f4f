#pragma once
#include <vector>

#include "common/attributes.hpp"
#include "efa/steps.hpp"
#include "report/report.hpp"

namespace factome::cli::report {

struct EfaFindings {
  const CallData& data;
  const EfaResults& results;
  const SampleFacts& facts;
  const SetExpression& expression;
  const std::vector<FactorTests>& associations;  ///< Empty without expression.
  bool residual = false;  ///< The expression is what the calls of each gene leave of it.
};

void tell_efa(Page& page, const EfaFindings& findings);

}  // namespace factome::cli::report
