#pragma once
#include "dosage/study.hpp"
#include "report/report.hpp"

namespace factome::cli::report {

void tell_dosage(Page& page, const Study& study);

}  // namespace factome::cli::report
