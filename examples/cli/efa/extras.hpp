#pragma once
#include <factome/efa/distance.hpp>
#include <factome/efa/resample.hpp>
#include <factome/io/table_writer.hpp>
#include <factome/stats/ward.hpp>

#include "common/sets.hpp"
#include "efa/steps.hpp"
#include "efa/tables.hpp"

// The tables that `efa` writes only on request.

namespace factome::cli {

inline void write_resampling(Run& run, const CallData& data, const EfaResults& results, Index draws,
                             efa::Options options) {
  options.weights = data.weights;
  options.seed = run.arguments().seed;
  io::TableWriter table(run.file("resampling.tsv"));
  table.row("set", "shuffled_loss_reduction_p", "shuffled_kl_p", "random_loss_reduction_p",
            "random_kl_p");
  for (const Index set : results.order) {
    const PlacedSet& placed = results.sets[set];
    options.execution = run.execution("Resampling " + placed.name);
    const auto test = [&](efa::Null null) {
      return efa::resampling_test(data.calls, {placed.rows, key_of(placed.name)}, results.fits[set],
                                  null, draws, options);
    };
    const efa::ResamplingTest shuffled = test(efa::Null::shuffled);
    const bool whole = std::ssize(placed.rows) == data.calls.features();
    const efa::ResamplingTest random = whole ? efa::ResamplingTest{} : test(efa::Null::random_sets);
    stop_if_interrupted();
    table.row(placed.name, shuffled.loss_reduction_p, shuffled.kl_p, random.loss_reduction_p,
              random.kl_p);
  }
  table.close();
}

inline stats::Dendrogram cluster_samples(const CallData& data, const PlacedSet& set) {
  return stats::ward(
      efa::sample_distances(efa::subset(data.calls, set.rows, all_indices(data.calls.samples()))));
}

inline void write_sample_clusters(Run& run, const CallData& data, const EfaResults& results,
                                  Index count) {
  const auto add_rows = [&](Index place, io::TableText& rows) {
    const PlacedSet& set = results.sets[place];
    const stats::Dendrogram tree = cluster_samples(data, set);
    const Indices clusters = tree.cut(count);
    for (const Index sample : tree.leaves())
      rows.row(set.name, data.samples[sample], clusters[sample] + 1);
  };
  write_by_set(run, "sample_clusters.tsv", results, add_rows, "sample", "cluster");
}

}  // namespace factome::cli
