#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/text.hpp>
#include <factome/io/agilent.hpp>
#include <factome/io/gal.hpp>
#include <factome/io/genepix.hpp>
#include <factome/io/imagene.hpp>
#include <factome/io/spot.hpp>
#include <string>
#include <vector>

// The scanner files of a whole experiment, in any of the formats.

namespace factome::io {

/// The file of one array, or with ImaGene, of each of its dyes.
struct ArrayFiles {
  Path file;  ///< With ImaGene, that of Cy5.
  Path cy3 = {};
};

struct ScanOptions {
  Path layout = {};  ///< A GAL file, whose ids and names are then used.
  bool subtract_background = false;
  bool keep_flagged = false;  ///< Otherwise a spot flagged in either dye is NaN in both.
  Execution execution = {};   ///< Files are read in parallel; if cancelled, the result is empty.
};

struct ScannedArrays {
  Layout layout;       ///< In the order of the positions, whatever that of the files.
  Matrix<double> red;  ///< Spots x arrays.
  Matrix<double> green;
  Indices flagged;  ///< How many spots of each array.
  Names warnings;
};

/// Reads one array, in the format that its content shows.
[[nodiscard]] inline Scan read_scan(const ArrayFiles& files) {
  if (!files.cy3.empty()) return read_imagene(files.file, files.cy3);
  LineReader lines(files.file);
  const Check check{lines.name()};
  while (const auto line = lines.next()) {
    const std::string lower = lower_case(*line);
    const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
    if (has("featurenum") || has("feparams")) return read_agilent(files.file);
    if (has("grid.r") && has("spot.r")) return read_spot(files.file);
    if (has("block") && has("column") && has("row")) return read_genepix(files.file);
    if (has("begin header") || has("begin raw data")) {
      check.fail("is from ImaGene, which writes a file for each dye; name both, in the columns",
                 " FileNameCy3 and FileNameCy5 of the targets");
    }
    if (lines.number() > 1000) break;
  }
  check.fail("is not a whole file from GenePix, Agilent Feature Extraction, ImaGene or Spot;",
             " copy it again, or give the intensities as two matrices");
}

namespace detail {

inline Layout in_position_order(const Layout& layout) {
  const Indices order = position_order(layout);
  return {layout.origin, pick(layout.positions, order), pick(layout.ids, order),
          pick(layout.names, order)};
}

inline void place_scan(const Scan& scan, Index array, const ScanOptions& options,
                       ScannedArrays& scans) {
  const auto value = [&](const Signal& signal, Index spot) {
    return signal.foreground[spot] - (options.subtract_background ? signal.background[spot] : 0);
  };
  for (Index row = 0; const Index spot : align_spots(scan.layout, scans.layout)) {
    const bool flagged = scan.red.flagged[spot] || scan.green.flagged[spot];
    const bool dropped = flagged && !options.keep_flagged;
    scans.flagged[array] += flagged ? 1 : 0;
    scans.red(row, array) = dropped ? missing_value<> : value(scan.red, spot);
    scans.green(row++, array) = dropped ? missing_value<> : value(scan.green, spot);
  }
}

/// The array list may well correct the ids that the scanner had, so only positions must agree.
inline void rename_spots(Layout& layout, const Layout& list) {
  layout.ids.assign(layout.ids.size(), "");
  const Indices places = align_spots(list, layout);
  layout.ids = pick(list.ids, places);
  layout.names = pick(list.names, places);
}

}  // namespace detail

/// Reads the arrays of an experiment, and aligns their spots by position.
/// @throws InvalidInput if a file is cut short or has other spots, wherever it stands in the list.
[[nodiscard]] inline ScannedArrays read_arrays(const std::vector<ArrayFiles>& files,
                                               const ScanOptions& options = {}) {
  const Index arrays = std::ssize(files);
  Check{"io::read_arrays"}.at_least("the number of files", arrays, 1);
  const Scan first = read_scan(files.front());
  const Index spots = first.layout.size();
  ScannedArrays scans{detail::in_position_order(first.layout),
                      Matrix<double>(spots, arrays),
                      Matrix<double>(spots, arrays),
                      Indices(arrays),
                      {}};
  const auto read = [&](Index array, Monitor&) {
    if (array == 0) {
      detail::place_scan(first, array, options, scans);
    } else {
      detail::place_scan(read_scan(files[array]), array, options, scans);
    }
  };
  if (!parallel_for(arrays, options.execution, read)) return {};
  if (!options.layout.empty()) detail::rename_spots(scans.layout, read_gal(options.layout));
  if (spots < first.announced_spots) {
    scans.warnings.push_back(text(first.layout.origin, " announces ", first.announced_spots,
                                  " spots, but every file holds ", spots));
  }
  return scans;
}

}  // namespace factome::io
