#pragma once
#include <algorithm>
#include <factome/dlmm/fit.hpp>
#include <factome/io.hpp>
#include <factome/stats/groups.hpp>
#include <set>
#include <string>

#include "common/matrices.hpp"
#include "common/run.hpp"
#include "dlmm/input.hpp"

namespace factome::cli {

inline Names dlmm_files() {
  return {"loss.tsv",     "normal.tsv",   "gain.tsv",        "level.tsv",        "breakpoints.tsv",
          "calls.tsv",    "segments.seg", "sample_fits.tsv", "convergence.tsv",  "scores.tsv",
          "responds.tsv", "ranking.tsv",  "thresholds.tsv",  "probe_groups.tsv", "gene_groups.tsv"};
}

inline std::string or_missing(std::string_view cell) {
  return std::string(cell.empty() ? "NA" : cell);
}

/// Without positions, a probe lies at its row number on chromosome 1.
inline genome::Segments placed_segments(const Cohort& cohort,
                                        const dlmm::Segmentation<double>& fit) {
  const auto locus = [&](Index row) {
    return cohort.chromosomes.empty() ? genome::Locus{"1", row + 1, row + 1}
                                      : cohort.probes.loci[row];
  };
  genome::Segments segments{cohort.samples, {}};
  for (Index sample = 0; sample < std::ssize(fit.samples); ++sample) {
    for (const dlmm::Segment& segment : fit.samples[sample].segments) {
      const auto [begin, end] = segment.probes;
      const Index marks =
          end - begin -
          cohort.copy_number.col(sample).segment(begin, end - begin).array().isNaN().count();
      const genome::Locus first = locus(begin);
      // Probes may overlap, but segments must not.
      const bool followed =
          end < cohort.copy_number.rows() && locus(end).chromosome == first.chromosome;
      const std::int64_t last =
          followed ? std::min(locus(end - 1).end, locus(end).start - 1) : locus(end - 1).end;
      if (marks == 0) continue;
      segments.rows.push_back({sample,
                               {first.chromosome, first.start, std::max(first.start, last)},
                               segment.level,
                               static_cast<double>(marks)});
    }
  }
  return segments;
}

inline void write_sample_fits(const Path& path, const Cohort& cohort,
                              const dlmm::Result<double>& result) {
  io::TableWriter table(path);
  Names rates;
  for (const std::string_view move : dlmm::move_names) rates.push_back(text("accepted_", move));
  table.row("sample", "signature_index",
            Names(dlmm::quantity_names.begin(), dlmm::quantity_names.end()), "ambiguous_baseline",
            "segmented", "clipped_probes", "wild_probes", "monte_carlo_error", "chains_disagree",
            rates, "skipped");
  for (Index sample = 0; const dlmm::SampleFit& fit : result.copy_number.samples) {
    Vector<double> means(fit.traces.size());
    std::transform(fit.traces.begin(), fit.traces.end(), means.begin(),
                   [](const auto& trace) { return trace.mean; });
    const bool scored =
        cohort.expression.size() > 0 && !result.expression.scores.col(sample).array().isNaN().all();
    table.row(cohort.samples[sample], scored ? text(result.expression.sample_index[sample]) : "NA",
              means, fit.ambiguous_baseline, fit.segmented, fit.clipped_probes, fit.wild_probes,
              fit.monte_carlo_error, fit.chains_disagree,
              Vector<double>::Map(fit.acceptance.data(), std::ssize(fit.acceptance)),
              or_missing(fit.skipped));
    ++sample;
  }
  table.close();
}

inline void write_convergence(const Path& path, const Names& samples,
                              const dlmm::Segmentation<double>& fit) {
  io::TableWriter table(path);
  table.row("sample", "quantity", "r_hat", "effective_draws");
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    for (std::size_t quantity = 0; quantity < dlmm::quantity_names.size(); ++quantity) {
      const stats::Convergence& convergence = fit.samples[sample].traces[quantity].convergence;
      table.row(samples[sample], dlmm::quantity_names[quantity], convergence.r_hat,
                convergence.effective_draws);
    }
  }
  table.close();
}

inline void write_ranking(const Path& path, const Cohort& cohort,
                          const dlmm::Association<double>& fit) {
  io::TableWriter table(path);
  table.row("id", "score", "q", "correlation", "correlation_q", "signature", "symbol", "chromosome",
            "probe", "distance", "skipped");
  for (const Index gene : fit.ranking) {
    const Index probe = cohort.gene_probes[gene];
    table.row(cohort.genes.ids[gene], fit.gene_scores(gene), fit.q(gene), fit.correlations(gene),
              fit.correlation_q(gene),
              std::binary_search(fit.signature.begin(), fit.signature.end(), gene),
              or_missing(cohort.genes.symbols[gene]),
              or_missing(cohort.genes.loci[gene].chromosome),
              probe < 0 ? "NA" : cohort.probes.ids[probe],
              probe < 0 ? missing_value<>
                        : genome::distance(cohort.genes.loci[gene], cohort.probes.loci[probe]),
              or_missing(fit.skipped[gene]));
  }
  table.close();
}

inline void write_thresholds(const Path& path, const dlmm::Association<double>& fit) {
  io::TableWriter table(path);
  table.row("threshold", "l_measure", "genes", "shuffled_genes", "fdr", "chosen");
  for (const dlmm::Threshold& row : fit.thresholds) {
    table.row(row.value, row.l_measure, row.genes, row.shuffled_genes, row.fdr,
              row.value == fit.threshold);
  }
  table.close();
}

/// Each row's mean in each group of tumours, and for two groups the second less the first.
template <RealMatrix Values>
void write_group_means(Run& run, const std::string& file, const Values& values, const Names& ids,
                       const Names& groups) {
  std::set<std::string> distinct(groups.begin(), groups.end());
  distinct.erase("");
  if (distinct.size() < 2) return;
  Names names(distinct.begin(), distinct.end());
  Indices numbers;
  for (const std::string& group : groups)
    numbers.push_back(group.empty() ? -1 : std::distance(distinct.begin(), distinct.find(group)));
  Matrix<double> means = stats::group_means(values, numbers);
  if (names.size() == 2) {
    means.conservativeResize(Eigen::NoChange, 3);
    means.col(2) = means.col(1) - means.col(0);
    names.push_back(text(names[1], " - ", names[0]));
  }
  io::write_matrix(run.file(file), means, ids, names);
}

inline void write_dlmm_tables(Run& run, const Cohort& cohort, const dlmm::Result<double>& result) {
  const dlmm::Segmentation<double>& fit = result.copy_number;
  std::vector<MatrixTable> matrices{{"loss.tsv", fit.loss, cohort.probes.ids},
                                    {"normal.tsv", fit.normal, cohort.probes.ids},
                                    {"gain.tsv", fit.gain, cohort.probes.ids},
                                    {"level.tsv", fit.level, cohort.probes.ids},
                                    {"breakpoints.tsv", fit.breakpoint, cohort.probes.ids},
                                    {"calls.tsv", fit.calls, cohort.probes.ids}};
  run.stage("Writing the summaries");
  io::write_segments(run.file("segments.seg"), placed_segments(cohort, fit));
  write_sample_fits(run.file("sample_fits.tsv"), cohort, result);
  write_convergence(run.file("convergence.tsv"), cohort.samples, fit);
  write_group_means(run, "probe_groups.tsv", fit.gain - fit.loss, cohort.probes.ids, cohort.groups);
  if (cohort.expression.size() > 0) {
    matrices.push_back({"scores.tsv", result.expression.scores, cohort.genes.ids});
    matrices.push_back({"responds.tsv", result.expression.responds, cohort.genes.ids});
    write_ranking(run.file("ranking.tsv"), cohort, result.expression);
    write_thresholds(run.file("thresholds.tsv"), result.expression);
    write_group_means(run, "gene_groups.tsv", result.expression.scores, cohort.genes.ids,
                      cohort.groups);
  }
  write_matrices(run, matrices, cohort.samples);
}

}  // namespace factome::cli
