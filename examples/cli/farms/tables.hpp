#pragma once
#include <factome/farms/detection.hpp>
#include <factome/farms/process.hpp>
#include <factome/io.hpp>

#include "common/matrices.hpp"
#include "common/run.hpp"

namespace factome::cli {

inline Names farms_files() {
  return {"expression.tsv", "signal.tsv",    "calls.tsv",
          "probes.tsv",     "detection.tsv", "detection_p.tsv"};
}

inline void write_calls(const Path& path, const genome::Chip& chip,
                        const std::vector<farms::SetFit>& sets) {
  io::TableWriter table(path);
  table.row("id", "var_z", "call", "flat", "probes", "iterations", "converged");
  for (std::size_t set = 0; const farms::SetFit& fit : sets) {
    table.row(chip.sets[set], fit.var_z, name(fit.call), fit.flat, chip.sizes[set], fit.iterations,
              fit.converged);
    ++set;
  }
  table.close();
}

inline void write_probes(const Path& path, const genome::Chip& chip, const farms::Fit& fit) {
  io::TableWriter table(path);
  table.row("id", "probe", "loading", "noise");
  for (Index set = 0, row = 0; set < std::ssize(chip.sets); ++set) {
    for (Index probe = 1; probe <= chip.sizes[set]; ++probe, ++row)
      table.row(chip.sets[set], probe, fit.loadings(row), fit.noise(row));
  }
  table.close();
}

inline void write_detection(const Path& path, const Matrix<double>& p, const Names& sets,
                            const Names& arrays) {
  io::TableWriter table(path);
  table.row("id", arrays);
  Names letters(arrays.size());
  for (Index set = 0; set < p.rows(); ++set) {
    for (Index array = 0; array < p.cols(); ++array)
      letters[array] = "PMA"[static_cast<int>(farms::detection_call(p(set, array)))];
    table.row(sets[set], letters);
  }
  table.close();
}

/// @param detection P-values, or empty.
inline void write_farms_tables(Run& run, const genome::Chip& chip, const Names& arrays,
                               const farms::Result& result, const Matrix<double>& detection) {
  run.stage("Writing the calls");
  std::vector<MatrixTable> matrices{{"expression.tsv", result.expression, chip.sets}};
  if (result.signal.size() > 0) matrices.push_back({"signal.tsv", result.signal, chip.sets});
  if (detection.size() > 0) {
    matrices.push_back({"detection_p.tsv", detection, chip.sets});
    write_detection(run.file("detection.tsv"), detection, chip.sets, arrays);
  }
  if (!result.sets.empty()) write_calls(run.file("calls.tsv"), chip, result.sets);
  write_matrices(run, matrices, arrays);
}

}  // namespace factome::cli
