#pragma once
#include <factome/cfa/fit.hpp>
#include <string>

#include "cfa/input.hpp"
#include "report/report.hpp"

namespace factome::cli::report {

struct CfaFindings {
  const Experiment& experiment;
  const std::string& group;  ///< The column of the targets that is compared; empty for two dyes.
  const cfa::Options& options;
  const cfa::Result& result;
  const Names& lists;  ///< A name for each of `result.selected`.
};

void tell_cfa(Page& page, const CfaFindings& findings);

}  // namespace factome::cli::report
