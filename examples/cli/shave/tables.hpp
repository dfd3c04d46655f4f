#pragma once
#include <cmath>
#include <factome/genome/annotation.hpp>
#include <factome/io.hpp>
#include <factome/shaving/result.hpp>
#include <string>
#include <vector>

#include "common/run.hpp"

namespace factome::cli::shave {

/// The names of what a `shaving::Result` counts.
struct Labels {
  genome::Annotation genes;
  Names samples;
  Names blocks;

  /// A column for each block.
  [[nodiscard]] Names columns(const std::string& suffix) const {
    Names names = blocks;
    for (std::string& name : names) name += suffix;
    return names;
  }
};

inline void write_members(const Path& path, const Labels& labels, const shaving::Result& result) {
  io::TableWriter table(path);
  table.row("cluster", "id", "sign", "symbol", "chromosome", labels.columns("_projection"),
            "correlation", "stability");
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    for (Index place = 0; const Index gene : cluster.members) {
      const std::string& symbol = labels.genes.symbols[gene];
      const genome::Locus& locus = labels.genes.loci[gene];
      table.row(number, labels.genes.ids[gene], cluster.signs(place),
                symbol.empty() ? "NA" : symbol, locus.placed() ? locus.chromosome : "NA",
                cluster.projections.row(gene), cluster.correlations(place),
                cluster.stability(gene));
      ++place;
    }
    ++number;
  }
  table.close();
}

inline void write_clusters(const Path& path, const Labels& labels, const shaving::Result& result) {
  io::TableWriter table(path);
  table.row("cluster", "size", "p", "statistic", labels.columns("_variance_explained"),
            labels.columns("_coherence"));
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    table.row(number++, cluster.members.size(), cluster.p, cluster.statistic,
              cluster.variance_explained, cluster.coherence);
  }
  table.close();
}

inline void write_profiles(const Path& path, const Labels& labels, const shaving::Result& result) {
  io::TableWriter table(path);
  table.row("cluster", "sample", labels.blocks);
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    for (Index sample = 0; sample < cluster.profiles.rows(); ++sample) {
      table.row(number, labels.samples[sample], cluster.profiles.row(sample));
    }
    ++number;
  }
  table.close();
}

inline void write_projections(const Path& path, const Labels& labels,
                              const shaving::Result& result) {
  io::TableWriter table(path);
  table.row("cluster", "id", labels.columns("_projection"), "stability", "rounds_survived");
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    for (Index gene = 0; gene < cluster.projections.rows(); ++gene) {
      if (std::isnan(cluster.projections(gene, 0))) continue;
      table.row(number, labels.genes.ids[gene], cluster.projections.row(gene),
                cluster.stability(gene), cluster.rounds_survived[gene]);
    }
    ++number;
  }
  table.close();
}

inline void write_rounds(const Path& path, const shaving::Result& result) {
  io::TableWriter table(path);
  table.row("cluster", "round", "genes", "components", "stop", "iterations", "residual", "measure",
            "shuffled_measure");
  for (Index number = 1; const shaving::Cluster& cluster : result.clusters) {
    for (Index count = 1; const shaving::Round& round : cluster.rounds) {
      table.row(number, count++, round.genes, round.components, name(round.convergence.stop),
                round.convergence.iterations, round.convergence.residual, round.measure,
                round.shuffled_measure);
    }
    ++number;
  }
  table.close();
}

/// What `write_result` writes.
inline Names result_files() {
  return {"members.tsv", "clusters.tsv", "profiles.tsv", "projections.tsv", "rounds.tsv"};
}

/// The tables, the warnings and the section "shaving" of the summary.
inline void write_result(Run& run, const Labels& labels, const shaving::Result& result) {
  run.stage("Writing the clusters");
  write_members(run.file("members.tsv"), labels, result);
  write_clusters(run.file("clusters.tsv"), labels, result);
  write_profiles(run.file("profiles.tsv"), labels, result);
  write_projections(run.file("projections.tsv"), labels, result);
  write_rounds(run.file("rounds.tsv"), result);
  for (const std::string& warning : result.diagnostics.warnings) run.warn(warning);
  run.summary("dropped")["over_half_missing"] = pick(labels.genes.ids, result.left_out);
  run.summary("shaving") = {{"genes", labels.genes.ids.size() - result.left_out.size()},
                            {"samples", labels.samples.size()},
                            {"permutations", result.permutations},
                            {"resamples", result.resamples}};
}

}  // namespace factome::cli::shave
