#pragma once
#include <string>
#include <vector>

#include "common/attributes.hpp"
#include "report/commands/shared.hpp"

namespace factome::cli::report {

/// Samples in classes that each have a style.
struct Colouring {
  std::string column;  ///< Of --samples; empty if all samples look alike.
  std::vector<Style> styles;
  Indices classes;

  void draw(Plot& plot, const Series& samples) const;
};

/// By the column of --colour-by, or else by the one that follows the scores best.
Colouring colour_samples(const SampleFacts& facts, const Numbers& scores);

}  // namespace factome::cli::report
