#pragma once
#include <factome/cfa/targets.hpp>
#include <factome/io/targets.hpp>
#include <map>
#include <string>

#include "common/run.hpp"

namespace factome::cli {

/// The columns of the targets that describe the design.
struct DesignArguments {
  cfa::Plan plan;
  std::string group;
  Names batches;
  Names covariates;
  std::string replicates;
};

inline void warn_of_spellings(Run& run, const Names& samples) {
  std::map<std::string, std::string> spellings;
  for (const std::string& sample : samples) {
    const std::string& first =
        spellings.try_emplace(genome::lower_case(sample), sample).first->second;
    if (first == sample) continue;
    run.warn(text('"', first, "\" and \"", sample, "\" are taken for different samples"));
    return;
  }
}

inline cfa::Design read_design(Run& run, const DesignArguments& arguments,
                               const io::SampleTable& targets) {
  cfa::Plan plan = arguments.plan;
  for (const std::string& column : arguments.batches)
    plan.batches.push_back(targets.labels(column));
  plan.covariates.resize(targets.size(), std::ssize(arguments.covariates));
  for (Index place = 0; const std::string& column : arguments.covariates) {
    plan.covariates.col(place++) = targets.numbers(column);
  }
  if (!arguments.replicates.empty()) {
    for (const std::string& label : targets.column(arguments.replicates)) {
      plan.replicates.push_back(io::is_missing(label) ? "" : label);
    }
  }
  if (!arguments.group.empty()) {
    warn_of_spellings(run, targets.labels(arguments.group));
    return cfa::group_design(targets.labels(arguments.group), plan);
  }
  const Names& cy5 = io::dye_samples(targets, "Cy5");
  const Names& cy3 = io::dye_samples(targets, "Cy3");
  Names both = cy5;
  both.insert(both.end(), cy3.begin(), cy3.end());
  warn_of_spellings(run, both);
  return cfa::hybridisation_design(cy5, cy3, plan);
}

}  // namespace factome::cli
