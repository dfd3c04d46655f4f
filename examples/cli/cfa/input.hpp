#pragma once
#include <algorithm>
#include <factome/cfa.hpp>
#include <factome/genome/expression_scale.hpp>
#include <factome/io/targets.hpp>
#include <optional>
#include <string>
#include <utility>

#include "common/inputs.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct ExperimentFiles {
  std::string targets;
  std::string red;
  std::string green;
  std::string ratios;
  std::string expression;
  std::string weights;
  std::string spots;
  std::string layout;
  genome::ExpressionScale scale = genome::ExpressionScale::log2;
  cfa::CountFilter filter;
  bool subtract_background = false;
  bool keep_flagged = false;
};

/// Arrays are in the order of their names, and spots in that of their positions or ids, so that
/// the order of the files has no bearing on the result.
struct Experiment {
  io::SampleTable targets;
  Names arrays;
  io::Layout spots;       ///< Positions and names may be empty.
  Matrix<double> values;  ///< Ratios or expression, or with `green`, the red intensities.
  Matrix<double> green;
  cfa::Hybridisation hybridisation = {};  ///< Known once two channels have become ratios.
};

inline void sort_arrays(Experiment& experiment, const Names& names) {
  const Indices order = genome::name_order(names);
  experiment.targets = keep_rows(std::move(experiment.targets), order);
  experiment.arrays = pick(names, order);
}

inline void read_scanner_files(Run& run, const ExperimentFiles& files, Experiment& experiment) {
  sort_arrays(experiment, io::array_names(experiment.targets));
  io::ScannedArrays scans = io::read_arrays(
      io::array_files(experiment.targets),
      {files.layout, files.subtract_background, files.keep_flagged, run.execution("Reading")});
  stop_if_interrupted();
  for (const std::string& warning : scans.warnings) run.warn(warning);
  run.summary("read")["scans"] = {{"spots", scans.layout.size()}, {"flagged", scans.flagged}};
  for (Index spot = 0; std::string & id : scans.layout.ids) {
    ++spot;
    if (id.empty()) id = text(spot);
  }
  experiment.spots = std::move(scans.layout);
  experiment.values = std::move(scans.red);
  experiment.green = std::move(scans.green);
}

inline void drop_weightless_spots(Run& run, const std::string& path, io::MatrixFile<>& matrix,
                                  const std::string& origin) {
  const auto weights = genome::aligned(read_matrix(run, "weights", path), path, matrix, origin);
  for (Index cell = 0; cell < weights.values.size(); ++cell) {
    const double weight = weights.values(cell);
    if (weight == 1) continue;
    if (weight != 0 && !std::isnan(weight)) {
      Check{path}.fail("spot \"", weights.features[cell % weights.values.rows()], "\" has weight ",
                       weight, "; write 1 for a good spot and 0 for a bad one");
    }
    matrix.values(cell) = missing_value<>;
  }
}

inline Names read_spot_names(const std::string& path, const genome::Source& ids) {
  const io::SampleTable table = io::read_sample_table(path);
  const Names& given = table.column("name");
  Names names(ids.names.size());
  for (Index row = 0; const Index spot : io::match_rows(table, ids)) names[spot] = given[row++];
  return names;
}

inline void read_matrices(Run& run, const ExperimentFiles& files, Experiment& experiment) {
  const bool expression = !files.expression.empty();
  const char* const two_colour_role = files.red.empty() ? "ratios" : "red";
  const std::string path = files.red + files.ratios + files.expression;  // Only one is given.
  io::MatrixFile<> matrix = read_matrix(run, expression ? "expression" : two_colour_role, path);
  if (!files.weights.empty()) drop_weightless_spots(run, files.weights, matrix, path);
  if (files.scale == genome::ExpressionScale::counts) {
    genome::check_counts(matrix.values, path);
  } else if (expression) {
    genome::to_log2(matrix, files.scale, path, run.threads());
  }

  const Indices listed = io::match_rows(experiment.targets, {matrix.samples, path});
  const Names names = pick(matrix.samples, listed);
  sort_arrays(experiment, names);
  if (const Names unlisted = genome::absent_from(names, matrix.samples); !unlisted.empty()) {
    run.warn(text(unlisted.size(), " arrays of ", path, " (", genome::examples(unlisted),
                  ") are not in the targets, and are left out"));
    run.summary("dropped")["arrays"] = unlisted;
  }
  const Indices rows = genome::name_order(matrix.features);
  const Indices columns = pick(listed, genome::name_order(names));
  experiment.values = rearranged(std::move(matrix.values), rows, columns, run.threads());
  if (!files.green.empty()) {
    auto green = genome::aligned(read_matrix(run, "green", files.green), files.green, matrix, path);
    experiment.green = rearranged(std::move(green.values), rows, columns, run.threads());
  }
  experiment.spots = {.origin = path, .ids = pick(matrix.features, rows)};
  if (!files.spots.empty()) {
    experiment.spots.names = read_spot_names(files.spots, {experiment.spots.ids, path});
  }
}

/// Intensities and log ratios are easily mistaken for each other, and either gives a result.
inline void check_scale(const ExperimentFiles& files, const Experiment& experiment) {
  const auto values = experiment.values.array();
  if (!files.red.empty() && !(values > 32).any()) {
    Check{files.red}.fail("has no value above 32, so it holds logarithms; give the intensities",
                          " themselves, or log2 ratios to --ratios");
  }
  if (!files.ratios.empty() && ((values.abs() > 100).any() || !(values < 0).any())) {
    Check{files.ratios}.fail("has values above 100 or none below 0, so it holds no log2 ratios;",
                             " take logarithms, or give intensities to --red and --green");
  }
}

inline Experiment read_experiment(Run& run, const ExperimentFiles& files) {
  Experiment experiment{io::read_targets(files.targets), {}, {}, {}, {}};
  run.summary("read")["targets"] = {{"file", files.targets}, {"arrays", experiment.targets.size()}};
  if (files.red.empty() && files.ratios.empty() && files.expression.empty()) {
    if (!files.weights.empty() || !files.spots.empty()) {
      throw InvalidInput(
          "--weights and --spots describe a matrix; scanner files have their own"
          " flags, and take names from --layout");
    }
    read_scanner_files(run, files, experiment);
  } else {
    read_matrices(run, files, experiment);
  }
  check_scale(files, experiment);
  if (std::all_of(experiment.spots.names.begin(), experiment.spots.names.end(),
                  [](const std::string& name) { return name.empty(); })) {
    experiment.spots.names.clear();
  }
  return experiment;
}

}  // namespace factome::cli
