#pragma once
#include <algorithm>
#include <factome/genome/chromosomes.hpp>
#include <factome/genome/copy_number_scale.hpp>
#include <factome/genome/expression_scale.hpp>
#include <factome/genome/probe_matching.hpp>
#include <factome/genome/repeats.hpp>
#include <factome/genome/segments_to_genes.hpp>
#include <string>
#include <utility>

#include "common/inputs.hpp"
#include "common/run.hpp"
#include "common/segments.hpp"

// Copy number and expression, each by itself: on the log2 scale and in a fixed order.

namespace factome::cli {

struct AssayFiles {
  std::string copy_number;
  std::string probes;
  std::string expression;
  std::string genes;
  genome::CopyScale copy_scale = genome::CopyScale::log2;
  genome::ExpressionScale scale = genome::ExpressionScale::log2;
  double reach = genome::default_probe_reach;
  bool sex_chromosomes = false;
};

inline void add_expression_scale(CLI::App& command, genome::ExpressionScale& scale) {
  using enum genome::ExpressionScale;
  add_choice<genome::ExpressionScale>(command, "--expression-scale", scale,
                                      {{"log2", log2}, {"linear", linear}, {"counts", counts}},
                                      "The scale of --expression");
}

/// Adds --copy-number, --probes, --expression, --genes and their options. Returns --expression.
inline CLI::Option* add_assay_arguments(CLI::App& command, AssayFiles& files) {
  using enum genome::CopyScale;
  add_input(command, "--copy-number", files.copy_number,
            "Log2 ratios: a matrix of probes x samples, segments, or a folder of CNVkit files")
      ->required();
  add_input(command, "--probes", files.probes, "Their annotation: id, chromosome, start, end");
  auto* expression =
      add_input(command, "--expression", files.expression, "Genes in rows, samples in columns");
  add_input(command, "--genes", files.genes,
            "Their annotation; without --probes it also places segments, or rows that are genes");
  add_choice<genome::CopyScale>(
      command, "--copy-number-scale", files.copy_scale,
      {{"log2", log2}, {"log10", log10}, {"ratio", ratio}, {"copies", copies}},
      "The scale of --copy-number");
  add_expression_scale(command, files.scale);
  command.add_option("--max-distance", files.reach, "Most bases between a gene and its probe")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_flag("--sex-chromosomes", files.sex_chromosomes, "Include X, Y and MT");
  return expression;
}

/// Rows are in genome order, or else that of their ids, and samples in the order of their names.
struct Assay {
  std::string file;
  Matrix<double> values;
  genome::Annotation rows;
  Names samples;
  bool segmented = false;
};

inline Assay arrange(Run& run, const std::string& role, Assay assay, const Indices& order,
                     genome::Merge rule) {
  const Indices rows = genome::merge_repeats(assay.values, assay.rows, order, rule);
  if (const std::size_t merged = order.size() - rows.size(); merged > 0) {
    run.warn(text(
        assay.file, " repeats ids in ", merged, " rows; each id gets ",
        rule == genome::Merge::mean ? "the mean of its rows" : "its row with the highest mean"));
    run.summary("merged")[role] = merged;
  }
  const Indices columns = genome::name_order(assay.samples);
  return {assay.file, rearranged(std::move(assay.values), rows, columns, run.threads()),
          genome::pick(assay.rows, rows), pick(assay.samples, columns), assay.segmented};
}

/// Segments, as their means over --probes, or else --genes, or else the bins of the first sample.
inline Assay read_segmented(Run& run, const AssayFiles& files, genome::Segments segments,
                            bool centre) {
  prepare_segments(run, files.copy_number, files.copy_scale, centre, segments);
  genome::Annotation places = read_places(run, files.probes.empty() ? files.genes : files.probes,
                                          files.copy_number, segments);
  genome::GeneValues averaged =
      genome::segments_to_genes(segments, places.loci, run.execution("Placing segments"));
  stop_if_interrupted();
  if (averaged.values.array().isNaN().all()) {
    Check{files.copy_number}.fail(
        "no segment overlaps any gene or probe; give positions on the same chromosomes, in base "
        "pairs");
  }
  run.summary("merged")["cells_that_span_a_breakpoint"] = averaged.split_cells;
  const Indices order = genome::genome_order(places);
  return arrange(run, "copy_number",
                 {files.copy_number, std::move(averaged.values), std::move(places),
                  segments.samples, !segments.bins},
                 order, genome::Merge::mean);
}

struct CopyNumberReading {
  bool keep_order = false;  ///< Probes without any positions stay in the order of the file.
  bool centre_segments = true;
};

inline Assay read_copy_number(Run& run, const AssayFiles& files, CopyNumberReading how = {}) {
  if (is_directory(Path(files.copy_number)))
    return read_segmented(run, files, read_segment_folder(run, files.copy_number),
                          how.centre_segments);
  io::RowReader rows(files.copy_number, io::Shape::rectangular);
  if (io::holds_segments(rows))
    return read_segmented(run, files, io::read_segments(std::move(rows), numbering(run)),
                          how.centre_segments);
  auto matrix = read_matrix(run, "copy_number", std::move(rows));
  genome::to_log2({matrix.values.data(), static_cast<std::size_t>(matrix.values.size())},
                  files.copy_scale, files.copy_number);
  auto probes = read_probes(run, files.probes, files.genes, matrix, files.copy_number);
  const Indices order = how.keep_order && !probes.any_placed() ? all_indices(matrix.values.rows())
                                                               : genome::genome_order(probes);
  return arrange(run, "copy_number",
                 {files.copy_number, std::move(matrix.values), std::move(probes), matrix.samples},
                 order, genome::Merge::mean);
}

inline Assay read_expression(Run& run, const AssayFiles& files) {
  auto matrix = read_matrix(run, "expression", files.expression);
  genome::to_log2(matrix, files.scale, files.expression, run.threads());
  auto genes = read_annotation(run, "genes", files.genes, matrix, files.expression);
  const Indices order = genome::genome_order(genes);
  return arrange(run, "expression",
                 {files.expression, std::move(matrix.values), std::move(genes), matrix.samples},
                 order, genome::Merge::highest);
}

/// For each probe a number for its chromosome, or -1 to leave it out; empty without positions.
inline Indices place_probes(Run& run, const AssayFiles& files, const genome::Annotation& probes) {
  if (files.probes.empty() && !probes.any_placed()) return {};
  Indices labels = genome::chromosome_labels(
      probes, files.sex_chromosomes ? genome::Include::all : genome::Include::autosomes);
  const auto unplaced =
      std::count_if(probes.loci.begin(), probes.loci.end(),
                    [](const auto& locus) { return genome::is_unplaced_contig(locus.chromosome); });
  const auto left_out = std::count(labels.begin(), labels.end(), -1);
  if (left_out == std::ssize(labels)) {
    Check{files.probes.empty() ? files.copy_number : files.probes}.fail(
        "places no probe on an autosome; give chromosome and start, or use --sex-chromosomes");
  }
  if (unplaced > 0)
    run.warn(text(unplaced, " probes have no position on a chromosome and are left out"));
  if (left_out > unplaced) {
    run.warn(text(left_out - unplaced,
                  " probes on X, Y or MT are left out, as sex would look like an aberration; "
                  "--sex-chromosomes includes them"));
  }
  run.summary("dropped")["probes"] = {{"unplaced", unplaced},
                                      {"sex_chromosomes", left_out - unplaced}};
  return labels;
}

}  // namespace factome::cli
