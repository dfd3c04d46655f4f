#pragma once
#include <factome/shaving/options.hpp>
#include <factome/shaving/result.hpp>
#include <vector>

#include "common/enrichment.hpp"
#include "common/sample_tests.hpp"
#include "common/sets.hpp"
#include "shave/tables.hpp"

// The steps that `shave` and `dosage` share. shave.cpp defines them, so the model is compiled once.

namespace factome::cli::shave {

shaving::Result fit_blocks(Run& run, const Matrix<double>& copy_number,
                           const Matrix<double>& expression, shaving::Options options);

inline ScoreFamily cluster_profiles(const Labels& labels, const shaving::Result& result) {
  ScoreFamily family{"shave", {}};
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    for (Index block = 0; block < cluster.profiles.cols(); ++block) {
      family.scores.push_back(
          {text("cluster", number), labels.blocks[block], cluster.profiles.col(block)});
    }
    ++number;
  }
  return family;
}

/// @param lists Others to test before the clusters.
inline void write_cluster_enrichment(Run& run, const genome::Annotation& genes,
                                     const Matrix<double>& expression,
                                     const shaving::Result& result,
                                     const std::vector<PlacedSet>& sets,
                                     std::vector<GeneList> lists = {}) {
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters)
    lists.push_back({text("cluster", number++), cluster.members});
  write_enrichment(
      run, sets, genes, expression,
      [&](Index gene) { return !std::isnan(result.clusters.front().projections(gene, 0)); }, lists);
}

}  // namespace factome::cli::shave
