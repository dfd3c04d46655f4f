#pragma once
#include <algorithm>
#include <factome/genome/annotation.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io.hpp>
#include <string>
#include <vector>

#include "common/run.hpp"

// Reading that all commands share. Each function notes in the summary what it found.

namespace factome::cli {

inline genome::Numbering numbering(const Run& run) {
  return run.arguments().numbered_autosomes ? genome::Numbering::literal : genome::Numbering::human;
}

/// Applies --id-map.
inline void rename_samples(Run& run, const std::string& role, const std::string& path,
                           Names& samples) {
  const std::string& map = run.arguments().id_map;
  if (map.empty()) return;
  const Names before = samples;
  run.summary("matched")["renamed_samples"][role] =
      genome::rename(samples, run.read_once().name_map(map));
  const genome::NameIndex index(samples);
  for (const std::string& name : samples) {
    if (index.rows(name).size() == 1) continue;
    Check{map}.fail("calls ", genome::examples(pick(before, index.rows(name))), " of ", path,
                    " all \"", name, "\"; map only one of them");
  }
}

/// CGHcall's results may stand in one table, with the kind of each column before its sample.
inline void keep_columns_of(const std::string& role, io::MatrixFile<>& matrix) {
  const std::map<std::string, std::string> prefixes{
      {"copy_number", "segmented."}, {"calls", "calls."},     {"double_loss", "probdloss."},
      {"loss", "probloss."},         {"normal", "probnorm."}, {"gain", "probgain."},
      {"amplification", "probamp."}};
  const auto prefix = prefixes.find(role);
  if (prefix == prefixes.end()) return;
  Indices columns = all_indices(matrix.values.cols());
  std::erase_if(columns,
                [&](Index column) { return !matrix.samples[column].starts_with(prefix->second); });
  if (columns.empty()) return;
  matrix.values = pick_columns(matrix.values, columns);
  matrix.samples = pick(matrix.samples, columns);
  for (std::string& sample : matrix.samples) sample.erase(0, prefix->second.size());
}

inline io::MatrixFile<> read_matrix(Run& run, const std::string& role, io::RowReader rows) {
  const std::string path = rows.name();
  io::MatrixFile<> matrix =
      io::read_matrix(std::move(rows), numbering(run), run.execution("Reading " + path));
  stop_if_interrupted();
  run.stage("Checking " + path);
  keep_columns_of(role, matrix);
  rename_samples(run, role, path, matrix.samples);
  run.summary("read")[role] = {{"file", path},
                               {"layout", matrix.layout},
                               {"features", matrix.features.size()},
                               {"samples", matrix.samples.size()},
                               {"missing", matrix.values.array().isNaN().count()},
                               {"title_lines", matrix.title_lines}};
  Names dates;
  std::copy_if(matrix.features.begin(), matrix.features.end(), std::back_inserter(dates),
               genome::is_spreadsheet_date);
  if (!dates.empty()) {
    run.warn(text(path, " has ", dates.size(), " symbols that a spreadsheet turned into dates (",
                  genome::examples(dates), "); they match only by a second id"));
  }
  return matrix;
}

inline io::MatrixFile<> read_matrix(Run& run, const std::string& role, const std::string& path) {
  return read_matrix(run, role, io::RowReader(path, io::Shape::rectangular));
}

/// Applies --aliases.
inline genome::Annotation with_current_symbols(Run& run, const std::string& role,
                                               genome::Annotation genes) {
  if (const std::string& path = run.arguments().aliases; !path.empty()) {
    run.summary("matched")["updated_symbols"][role] =
        genome::update_symbols(genes, run.read_once().name_map(path));
  }
  return genes;
}

/// The ids of the features that `all` has no row for.
inline Names unannotated_ids(const genome::Annotation& features, const genome::Annotation& all) {
  if (all.ids == features.ids) return {};
  Names absent;
  const genome::GeneIndex index(all);
  for (Index row = 0; row < std::ssize(features.ids); ++row) {
    if (index.rows(features, row).empty()) absent.push_back(features.ids[row]);
  }
  return absent;
}

/// What the matrix says of its features, and what the file at `path` adds, if there is one.
inline genome::Annotation read_annotation(Run& run, const std::string& role,
                                          const std::string& path, const io::MatrixFile<>& matrix,
                                          const std::string& origin) {
  genome::Annotation features = with_current_symbols(run, role, matrix.described());
  if (path.empty()) return features;
  const genome::Annotation& all = run.read_once().annotation(path, numbering(run));
  const Names absent = unannotated_ids(features, all);
  const std::size_t count = features.ids.size();
  features = genome::annotate(std::move(features), origin, all, path);
  if (!absent.empty())
    run.warn(text(path, " lacks ", absent.size(), " of the ", count, " features (",
                  genome::examples(absent), ")"));
  run.summary("read")[role] = {{"file", path}, {"rows", all.ids.size()}};
  run.summary("matched")[role] = {{"features", count}, {"annotated", count - absent.size()}};
  return with_current_symbols(run, role + "_file", std::move(features));
}

/// The annotation of copy number: `probes`, or without it `genes`, if the rows are mostly those.
inline genome::Annotation read_probes(Run& run, const std::string& probes, const std::string& genes,
                                      const io::MatrixFile<>& matrix, const std::string& origin) {
  const auto rows_are_genes = [&] {
    const genome::Annotation features = matrix.described();
    if (features.any_placed()) return false;
    const genome::Annotation& all = run.read_once().annotation(genes, numbering(run));
    return 2 * unannotated_ids(features, all).size() < features.ids.size();
  };
  const bool by_genes = probes.empty() && !genes.empty() && rows_are_genes();
  return read_annotation(run, "probes", by_genes ? genes : probes, matrix, origin);
}

/// One number for each name, from a table of two columns.
inline io::MatrixFile<> read_column(Run& run, const std::string& role, const std::string& path) {
  io::MatrixFile<> table = read_matrix(run, role, path);
  if (table.samples.size() != 1) {
    Check{path}.fail("has ", table.samples.size() + 1, " columns; give two: ids and ", role);
  }
  return table;
}

}  // namespace factome::cli
