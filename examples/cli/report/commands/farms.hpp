#pragma once
#include <factome/farms/process.hpp>

#include "farms/input.hpp"
#include "report/report.hpp"

namespace factome::cli::report {

void tell_farms(Page& page, const Arrays& arrays, const farms::Result& result);

}  // namespace factome::cli::report
