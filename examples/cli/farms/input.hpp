#pragma once
#include <algorithm>
#include <factome/genome/chip.hpp>
#include <factome/io.hpp>
#include <string>
#include <utility>
#include <vector>

#include "common/inputs.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct ArrayFiles {
  Names scans;
  std::string cdf;
  std::string intensities;
  std::string mismatches;
  bool mix_types = false;
};

/// Arrays in the order of their names.
struct Arrays {
  Names names;
  Names origins;  ///< What to call each in a message.
  genome::Chip chip;
  io::Scans scans;
};

/// The file's name, less .gz and .CEL.
inline std::string array_name(const Path& file) {
  Path name = file.filename();
  for (const char* suffix : {".gz", ".cel"}) {
    if (lower_case(name.extension().string()) == suffix) name = name.stem();
  }
  return name.string();
}

/// The files given, and the CEL files in the folders given.
inline Arrays list_scans(const Names& given) {
  Names files;
  for (const std::string& path : given) {
    if (!is_directory(Path(path))) {
      files.push_back(path);
      continue;
    }
    const std::size_t known = files.size();
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      const std::string name = lower_case(entry.path().filename().string());
      if (!name.starts_with('.') && (name.ends_with(".cel") || name.ends_with(".cel.gz")))
        files.push_back(entry.path());
    }
    if (files.size() == known)
      Check{path}.fail("holds no file named .CEL or .CEL.gz; name the files themselves");
  }
  Names names(files.size());
  std::transform(files.begin(), files.end(), names.begin(), array_name);
  const Indices order = genome::name_order(names);
  Arrays arrays{pick(names, order), pick(files, order), {}, {}};
  const auto twin = std::adjacent_find(arrays.names.begin(), arrays.names.end());
  if (twin != arrays.names.end()) {
    const Index first = twin - arrays.names.begin();
    Check{arrays.origins[first + 1]}.fail("would be called \"", *twin, "\", as would ",
                                          arrays.origins[first],
                                          "; rename or leave out one of them");
  }
  return arrays;
}

/// CDF files name their chip unreliably or not at all, so a difference is no error.
inline void compare_chip_names(Run& run, const std::string& cdf, const std::string& stated,
                               const std::string& scanned) {
  const auto letters = [](const std::string& name) {
    std::string kept = lower_case(name);
    std::erase_if(kept, [](char byte) { return byte == '_' || byte == '-' || byte == ' '; });
    return kept;
  };
  const std::string file = Path(cdf).filename().string();
  if (letters(stated) == letters(scanned) ||
      letters(file.substr(0, file.find('.'))) == letters(scanned))
    return;
  run.warn(text("the scans are of chip \"", scanned, "\", which ", cdf,
                " does not name; check that it is for that chip"));
}

inline Arrays read_scans(Run& run, const ArrayFiles& files, bool with_mismatches) {
  Arrays arrays = list_scans(files.scans);
  run.stage("Reading " + files.cdf);
  arrays.chip = io::read_chip(files.cdf);
  const std::string stated = arrays.chip.type;
  const bool is_cdf = arrays.chip.width > 0;
  arrays.scans = io::read_scans({arrays.origins.begin(), arrays.origins.end()}, arrays.chip,
                                with_mismatches, run.execution("Reading"), files.mix_types);
  stop_if_interrupted();
  if (is_cdf && !arrays.chip.type.empty())
    compare_chip_names(run, files.cdf, stated, arrays.chip.type);
  return arrays;
}

/// A matrix whose rows are probes and bear the names of their sets.
inline Arrays read_intensities(Run& run, const ArrayFiles& files) {
  auto pm = read_matrix(run, "intensities", files.intensities);
  Indices rows;
  const Indices columns = genome::name_order(pm.samples);
  Arrays arrays{pick(pm.samples, columns),
                {},
                genome::group_probes(pm.features, rows),
                {rearranged(std::move(pm.values), rows, columns, run.threads()), {}}};
  if (arrays.chip.sets.size() == rows.size() && rows.size() > 1) {
    Check{files.intensities}.fail(
        "no two rows share an id (", genome::examples(pm.features),
        "); give a row for each probe, with the name of its probe set as the id");
  }
  if (arrays.scans.intensities.maxCoeff<Eigen::PropagateNumbers>() < 20) {
    Check{files.intensities}.fail(
        "has no value above 20, as if it held logarithms; give raw intensities");
  }
  for (const std::string& name : arrays.names)
    arrays.origins.push_back(text(files.intensities, ", array \"", name, '"'));
  if (files.mismatches.empty()) return arrays;
  const auto mm = genome::aligned(read_matrix(run, "mismatches", files.mismatches),
                                  files.mismatches, pm, files.intensities);
  resize_rows(arrays.scans.intensities, 2 * std::ssize(rows));
  arrays.scans.intensities.bottomRows(std::ssize(rows)) = pick(mm.values, rows, columns);
  return arrays;
}

/// Rethrows a fault in one array with its file and its probe.
[[noreturn]] inline void locate(const InvalidSample& fault, const std::string& origin,
                                const genome::Chip& chip) {
  const auto* const in_cell = dynamic_cast<const InvalidCell*>(&fault);
  if (in_cell == nullptr) Check{origin}.fail(fault.cause());
  const Index probes = std::accumulate(chip.sizes.begin(), chip.sizes.end(), Index{0});
  const bool mismatch = in_cell->feature() >= probes;
  Index probe = in_cell->feature() % probes;
  const auto& cells = mismatch ? chip.mm : chip.pm;
  const std::string cell =
      cells.empty() ? "" : text(", cell (", cells[probe].x, ", ", cells[probe].y, ')');
  std::size_t set = 0;
  while (probe >= chip.sizes[set]) probe -= chip.sizes[set++];
  Check{origin}.fail("at ", mismatch ? "mismatch " : "probe ", probe + 1, " of set \"",
                     chip.sets[set], '"', cell, ", ", fault.cause());
}

}  // namespace factome::cli
