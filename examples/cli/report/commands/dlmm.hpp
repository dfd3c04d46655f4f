#pragma once
#include <factome/dlmm/fit.hpp>

#include "dlmm/input.hpp"
#include "report/report.hpp"

namespace factome::cli::report {

void tell_dlmm(Page& page, const Cohort& cohort, const dlmm::Result<double>& result);

}  // namespace factome::cli::report
