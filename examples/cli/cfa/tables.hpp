#pragma once
#include <cmath>
#include <factome/cfa.hpp>
#include <factome/io/matrix.hpp>
#include <factome/io/scan.hpp>
#include <string>

#include "common/numbered.hpp"
#include "common/run.hpp"

namespace factome::cli {

inline Names cfa_files() {
  return {"tests.tsv",    "selected.tsv",    "factors.tsv",          "loadings.tsv",
          "scores.tsv",   "arrays.tsv",      "channels.tsv",         "design.tsv",
          "overlaps.tsv", "noise_curve.tsv", "rotated_loadings.tsv", "rotated_scores.tsv"};
}

/// What is known of a spot besides its id.
inline Names spot_headings(const io::Layout& spots) {
  Names headings;
  if (!spots.names.empty()) headings.emplace_back("name");
  if (!spots.positions.empty()) headings.insert(headings.end(), {"block", "row", "column"});
  return headings;
}

inline Names spot_cells(const io::Layout& spots, Index spot) {
  Names cells;
  if (!spots.names.empty()) cells.push_back(spots.names[spot]);
  if (!spots.positions.empty()) {
    const io::Position& at = spots.positions[spot];
    cells.insert(cells.end(), {text(at.block), text(at.row), text(at.column)});
  }
  return cells;
}

/// What to call each list of genes.
inline Names list_names(const cfa::Result& result, const cfa::Design& design, cfa::Rule rule) {
  const bool declared =
      rule == cfa::Rule::paper ? result.rotation.scores.size() > 0 : !design.contrast_names.empty();
  if (declared) return design.contrast_names;
  Names names;
  for (const Index factor : result.factors.confirmed) {
    names.push_back(text(rule == cfa::Rule::paper ? "" : "factor", factor + 1));
  }
  return names;
}

inline void write_channels(Run& run, const cfa::Hybridisation& found, const Names& arrays) {
  io::TableWriter table(run.file("channels.tsv"));
  table.row("id", "sd_cy5", "sd_cy3", "loading_cy5", "loading_cy3", "residual_correlation", "poor");
  for (Index array = 0; array < std::ssize(arrays); ++array) {
    table.row(arrays[array], found.red.sds(array), found.green.sds(array),
              found.red.loadings(array), found.green.loadings(array), found.correlations(array),
              std::count(found.poor_arrays.begin(), found.poor_arrays.end(), array));
  }
  table.close();
  run.summary("hybridisation") = {{"common_share_cy5", found.red.variance_explained},
                                  {"common_share_cy3", found.green.variance_explained},
                                  {"residual_correlation", found.correlation}};
  if (const Names poor = pick(arrays, found.poor_arrays); !poor.empty()) {
    run.warn(text(poor.size(), " arrays (", genome::examples(poor),
                  ") agree poorly with the others; see channels.tsv"));
  }
}

inline void write_factors(Run& run, const cfa::Factors& factors, const Names& ids,
                          const Names& arrays, const Execution& execution) {
  io::TableWriter table(run.file("factors.tsv"));
  table.row("factor", "singular_value", "variance_explained", "design_r2", "nuisance_r2", "p",
            "adjusted_p", "confirmed");
  for (Index k = 0; const cfa::Factor& factor : factors.all) {
    const auto confirmed = std::count(factors.confirmed.begin(), factors.confirmed.end(), k++);
    table.row(k, factor.singular_value, factor.variance_explained, factor.design_r2,
              factor.nuisance_r2, factor.p, factor.adjusted_p, confirmed);
  }
  table.close();
  io::write_matrix(run.file("loadings.tsv"), factors.loadings, arrays,
                   numbered("factor", factors.loadings.cols()), execution);
  io::write_matrix(run.file("scores.tsv"), factors.scores, ids,
                   numbered("factor", factors.scores.cols()), execution);
}

/// For each contrast the spots by ascending q, and where that ties by descending |t|.
inline std::vector<Indices> spots_by_significance(const cfa::Tests& tests, int threads) {
  std::vector<Indices> orders(tests.q.cols());
  parallel_each(tests.q.cols(), threads, [&](Index k) {
    const Indices by_t = descending_order(tests.t.col(k).cwiseAbs());
    orders[k] = pick(by_t, descending_order(-pick_rows(tests.q.col(k), by_t)));
  });
  return orders;
}

inline void write_tests(Run& run, const cfa::Result& result, const Names& contrasts,
                        const io::Layout& spots, const Execution& execution) {
  const cfa::Tests& tests = result.tests;
  const std::vector<Indices> orders = spots_by_significance(tests, execution.threads);
  io::TableWriter table(run.file("tests.tsv"));
  table.row("contrast", "id", "effect", "t", "q", spot_headings(spots));
  table.row_ranges(tests.q.size(), 8192, execution,
                   [&](Index first, Index end, io::TableText& rows) {
                     for (Index row = first; row < end; ++row) {
                       const Index k = row / tests.q.rows();
                       const Index spot = orders[k][row % tests.q.rows()];
                       rows.row(contrasts[k], spots.ids[spot], tests.effects(spot, k),
                                tests.t(spot, k), tests.q(spot, k), spot_cells(spots, spot));
                     }
                   });
  table.close();

  Json& summary = run.summary("contrasts") = Json::array();
  for (Index k = 0; k < tests.q.cols(); ++k) {
    const auto weights = result.contrasts.col(k);
    summary.push_back({{"contrast", contrasts[k]},
                       {"weights", std::vector<double>(weights.begin(), weights.end())},
                       {"selected", result.selected[k].size()},
                       {"spread", tests.spread(k)},
                       {"inflation", tests.inflation(k)}});
  }
}

inline void write_noise(Run& run, const cfa::Tests& tests, const Names& arrays) {
  const cfa::Artefacts& artefacts = tests.artefacts;
  io::TableWriter table(run.file("arrays.tsv"));
  table.row("id", "scale", numbered("artefact", artefacts.patterns.cols()));
  for (Index array = 0; array < std::ssize(arrays); ++array) {
    table.row(arrays[array], tests.array_scales(array), artefacts.patterns.row(array));
  }
  table.close();
  Json found = Json::array();
  for (Index k = 0; k < artefacts.strengths.size(); ++k) {
    found.push_back({{"strength", artefacts.strengths(k)}, {"reach", artefacts.reaches(k)}});
  }
  run.summary("noise") = {{"prior_df", tests.prior.df},
                          {"null_scores", tests.null_scores},
                          {"artefacts", found},
                          {"confounded", tests.confounded}};
}

inline void write_selections(Run& run, const cfa::Result& result, const Names& names,
                             const io::Layout& spots) {
  io::TableWriter table(run.file("selected.tsv"));
  table.row("factor", "id", "score", "fdr", spot_headings(spots));
  Json& summary = run.summary("selections") = Json::array();
  for (Index k = 0; k < std::ssize(result.selections); ++k) {
    const cfa::Selection& selection = result.selections[k];
    const Vector<double> scores = result.rotation.scores.size() > 0
                                      ? result.rotation.scores.col(k)
                                      : result.factors.scores.col(result.factors.confirmed[k]);
    const Indices order = descending_order(pick_rows(scores, selection.genes).cwiseAbs());
    for (const Index spot : pick(selection.genes, order)) {
      table.row(names[k], spots.ids[spot], scores(spot), selection.uncalibrated_fdr,
                spot_cells(spots, spot));
    }
    summary.push_back({{"factor", names[k]},
                       {"low", selection.low},
                       {"high", selection.high},
                       {"selected", selection.genes.size()},
                       {"uncalibrated_fdr", selection.uncalibrated_fdr}});
  }
  table.close();

  io::TableWriter curve(run.file("noise_curve.tsv"));
  curve.row("rank", "score");
  for (Index rank = 0; const double score : result.noise_curve) curve.row(++rank, score);
  curve.close();
}

inline void write_overlaps(Run& run, const std::vector<cfa::Overlap>& overlaps,
                           const Names& lists) {
  io::TableWriter table(run.file("overlaps.tsv"));
  table.row("first", "second", "shared", "expected", "noise_least", "noise_most");
  for (const cfa::Overlap& overlap : overlaps) {
    table.row(lists[overlap.first], lists[overlap.second], overlap.shared, overlap.expected,
              overlap.noise_least, overlap.noise_most);
  }
  table.close();
}

inline void write_cfa_tables(Run& run, const cfa::Result& result, const cfa::Design& design,
                             cfa::Rule rule, const io::Layout& spots, const Names& input_arrays) {
  const Execution execution = run.execution("Writing the tables");
  Names arrays;
  for (const Indices& replicates : result.arrays)
    arrays.push_back(input_arrays[replicates.front()]);
  const Names lists = list_names(result, design, rule);
  io::write_matrix(run.file("design.tsv"), design.effects, input_arrays, design.effect_names);
  write_factors(run, result.factors, spots.ids, arrays, execution);
  if (const cfa::Rotation& rotation = result.rotation; rotation.scores.size() > 0) {
    io::write_matrix(run.file("rotated_loadings.tsv"), rotation.loadings, arrays,
                     design.contrast_names);
    io::write_matrix(run.file("rotated_scores.tsv"), rotation.scores, spots.ids,
                     design.contrast_names, execution);
    run.summary("congruence") =
        std::vector<double>(rotation.congruence.begin(), rotation.congruence.end());
  }
  if (rule == cfa::Rule::paper) {
    write_selections(run, result, lists, spots);
  } else {
    write_tests(run, result, lists, spots, execution);
    if (result.tests.q.size() > 0) write_noise(run, result.tests, arrays);
  }
  if (!result.overlaps.empty()) write_overlaps(run, result.overlaps, lists);
}

}  // namespace factome::cli
