#pragma once
#include <factome/shaving/result.hpp>
#include <vector>

#include "report/report.hpp"
#include "shave/tables.hpp"

namespace factome::cli::report {

struct ShaveFindings {
  const shave::Labels& labels;
  std::vector<const Matrix<double>*> blocks;
  const shaving::Result& result;
  bool supervised = false;
};

void tell_shave(Page& page, const ShaveFindings& findings);

}  // namespace factome::cli::report
