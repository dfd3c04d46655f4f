#pragma once
#include <factome/farms.hpp>
#include <factome/io.hpp>
#include <functional>
#include <string>
#include <vector>

#include "common/run.hpp"
#include "farms/input.hpp"
#include "farms/processed.hpp"

namespace factome::cli {

/// Sets the inspections of single arrays side by side.
inline farms::Inspection joined(const std::vector<farms::Inspection>& parts) {
  const auto join = [&](const auto& column_of) {
    Matrix<double> whole(column_of(parts.front()).rows(), std::ssize(parts));
    for (Index array = 0; array < whole.cols(); ++array)
      std::copy_n(column_of(parts[array]).data(), whole.rows(), whole.col(array).data());
    return whole;
  };
  farms::Inspection all{join(std::mem_fn(&farms::Inspection::raw)),
                        join(std::mem_fn(&farms::Inspection::prepared)), parts.front().examples};
  for (std::size_t example = 0; example < all.examples.size(); ++example) {
    all.examples[example].logs =
        join([&](const farms::Inspection& part) { return part.examples[example].logs; });
  }
  return all;
}

inline void check_same_probes(const genome::Chip& given, const std::string& origin,
                              const genome::Chip& trained) {
  if (given.sets != trained.sets || given.sizes != trained.sizes ||
      (!given.pm.empty() && given.pm != trained.pm)) {
    Check{origin}.fail(
        "lists other probe sets than the model, or in another order; give the probes that the "
        "model was trained on");
  }
}

/// Reads and treats one array at a time, so the memory holds only the results.
inline Processed apply_model(Run& run, const ArrayFiles& files, const farms::FrozenModel& model,
                             const std::string& origin, bool with_detection, Arrays& arrays) {
  const genome::Chip& chip = model.chip;
  const bool from_scans = files.intensities.empty();
  if (from_scans && chip.pm.empty())
    Check{origin}.fail("was trained on a matrix and knows no cells; give --intensities");
  arrays = from_scans ? list_scans(files.scans) : read_intensities(run, files);
  if (!from_scans) check_same_probes(arrays.chip, files.intensities, chip);
  if (!files.cdf.empty()) check_same_probes(io::read_chip(files.cdf), files.cdf, chip);
  arrays.chip = chip;
  const io::CelReader reader({chip.type, chip.width, chip.height}, origin,
                             chip.cells(with_detection || model.chain.uses_mismatches()),
                             files.mix_types);

  const Index count = std::ssize(arrays.names);
  const auto rows_if = [&](bool wanted) { return wanted ? std::ssize(chip.sets) : 0; };
  const Execution execution = run.execution("Processing");
  check_memory(Check{"farms::apply"},
               matrix_bytes(rows_if(true) + 2 * rows_if(with_detection), count), execution,
               "process the arrays in smaller groups, which gives the same results");
  Processed all{{}, Matrix<double>(rows_if(with_detection), count)};
  all.result.expression.resize(rows_if(true), count);
  all.result.signal.resize(rows_if(model.chain.summary >= farms::Summary::biweight), count);
  all.result.sets = model.sets;
  all.result.diagnostics.stop = Stop::converged;
  std::vector<farms::Inspection> inspections(count);
  parallel_for(count, execution, [&](Index array, Monitor&) {
    io::Scans scan = from_scans ? reader.read({arrays.origins[array]})
                                : io::Scans{arrays.scans.intensities.col(array), {}};
    try {
      if (with_detection) all.detection.col(array) = detect(scan.intensities, chip, {});
      const farms::Result one = farms::apply(model, std::move(scan.intensities), {},
                                             scan.chip_means, probes_to_inspect(run, arrays));
      inspections[array] = one.inspection;
      all.result.expression.col(array) = one.expression;
      if (one.signal.size() > 0) all.result.signal.col(array) = one.signal;
    } catch (const InvalidSample& fault) {
      locate(fault, arrays.origins[array], chip);
    }
  });
  stop_if_interrupted();
  all.result.inspection = joined(inspections);
  return all;
}

}  // namespace factome::cli
