#pragma once
#include <algorithm>
#include <factome/cfa/targets.hpp>
#include <factome/io/targets.hpp>
#include <map>
#include <set>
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

/// Letter case may be a slip, or may tell genotypes apart.
inline void check_spellings(const io::SampleTable& targets, const Names& labels) {
  std::map<std::string, std::string> spellings;
  for (Index place = 0; const std::string& label : labels) {
    const std::string& first = spellings.try_emplace(lower_case(label), label).first->second;
    if (first != label) {
      targets.fail_at(
          place % targets.size(), '"', label, "\" and \"", first,
          "\" differ only in letter case; spell them alike, or give them different names");
    }
    ++place;
  }
}

inline const Names& batch_labels(const io::SampleTable& targets, const std::string& column) {
  const Names& labels = targets.labels(column);
  check_spellings(targets, labels);
  const bool numbers = std::all_of(labels.begin(), labels.end(), io::is_number);
  if (numbers &&
      4 * std::set<std::string>(labels.begin(), labels.end()).size() > 3 * labels.size()) {
    Check{targets.origin}.fail("column \"", column,
                               "\" has another number for nearly every array, so it holds no "
                               "batches; give it to --covariate");
  }
  return labels;
}

inline cfa::Design read_design(const DesignArguments& arguments, const io::SampleTable& targets) {
  cfa::Plan plan = arguments.plan;
  for (const std::string& column : arguments.batches)
    plan.batches.push_back(batch_labels(targets, column));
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
    check_spellings(targets, targets.labels(arguments.group));
    return cfa::group_design(targets.labels(arguments.group), plan);
  }
  const Names& cy5 = io::dye_samples(targets, "Cy5");
  const Names& cy3 = io::dye_samples(targets, "Cy3");
  Names both = cy5;
  both.insert(both.end(), cy3.begin(), cy3.end());
  check_spellings(targets, both);
  return cfa::hybridisation_design(cy5, cy3, plan);
}

}  // namespace factome::cli
