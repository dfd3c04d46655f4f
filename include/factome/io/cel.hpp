#pragma once
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/genome/chip.hpp>
#include <factome/io/affymetrix/cel_binary.hpp>
#include <factome/io/affymetrix/cel_calvin.hpp>
#include <factome/io/affymetrix/cel_text.hpp>
#include <factome/io/file.hpp>
#include <string>
#include <vector>

namespace factome::io {
namespace detail {

/// The largest chips make text files of 250 MB.
inline constexpr std::size_t max_cel_bytes = std::size_t{1} << 30;

/// Fails for anything that is no CEL file, given its first bytes.
inline auto cel_parser(std::string_view start, const Check& check) {
  if (start.starts_with("[CEL]")) return parse_text_cel;
  if (start.starts_with(binary_cel_signature)) return parse_binary_cel;
  if (start.starts_with(calvin_signature)) return parse_calvin_cel;
  if (start.starts_with("BCEL") || start.starts_with("CCEL")) {
    check.fail("is a compact CEL file (", start.substr(0, 4),
               "); convert it to version 4 with apt-cel-convert");
  }
  if (start.starts_with(std::string_view("A\0\0\0", 4)) ||
      start.find("GeneChip Sequence File") < 8) {
    check.fail("is a CHP file, which holds results; give the CEL file of the scan");
  }
  check.fail(start.empty() ? "is empty" : "does not start as a CEL file does",
             "; give CEL files of version 3, version 4 or the Command Console, unpacked from any "
             "zip or tar archive");
}

inline Cel parse_cel(std::string_view bytes, const std::string& name) {
  Cel cel = cel_parser(bytes.substr(0, 64), Check{name})(bytes, name);
  for (Index cell = std::isfinite(cel.intensities.sum()) ? cel.intensities.size() : 0;
       cell < cel.intensities.size(); ++cell) {
    if (std::isfinite(cel.intensities(cell))) continue;
    Check{name}.fail("cell (", cell % cel.width, ", ", cell / cel.width, ") holds ",
                     cel.intensities(cell), "; the file is damaged, so download or copy it again");
  }
  return cel;
}

}  // namespace detail

/// Reads a CEL file of version 3, version 4 or the Command Console, plain or gzipped.
/// @throws InvalidInput naming the file and the cause.
[[nodiscard]] inline Cel read_cel(const Path& path) {
  InputFile file(path);
  detail::cel_parser(file.peek(), Check{file.name()});
  return detail::parse_cel(file.read_all(detail::max_cel_bytes), file.name());
}

/// Writes version 4, which holds intensities as `float`.
inline void write_cel(const Path& path, const Cel& cel) {
  detail::check_cell_count(Check{"io::write_cel"}, cel, cel.intensities.size());
  write_file(path, detail::binary_cel_bytes(cel));
}

/// The same cells of several scans.
struct Scans {
  Matrix<double> intensities;  ///< Cells x files.
  Vector<double> chip_means;   ///< Over all cells of each file.
};

/// Reads scans of one kind of chip, and keeps only the wanted cells.
class CelReader {
 public:
  /// @param like A scan whose type and size all others must have.
  /// @param origin Where `like` comes from, for messages.
  /// @param mix_types Accept other types of the same size.
  CelReader(const Cel& like, std::string origin, const std::vector<genome::Cell>& cells,
            bool mix_types = false)
      : like_{like.chip_type, like.width, like.height},
        origin_(std::move(origin)),
        mix_types_(mix_types) {
    places_.reserve(cells.size());
    for (const auto [x, y] : cells) {
      if (x < 0 || y < 0 || x >= like.width || y >= like.height) {
        Check{origin_}.fail("has ", like.width, " x ", like.height, " cells, but a probe lies at (",
                            x, ", ", y,
                            "), counting from 0; give the CDF or probe map of this chip");
      }
      places_.push_back(x + like.width * y);
    }
  }

  /// In parallel. After cancellation the result is empty.
  /// @param first The first of the files, if it is read already.
  [[nodiscard]] Scans read(const std::vector<Path>& paths, const Execution& execution = {},
                           Cel first = {}) const {
    Scans scans{large_matrix(std::ssize(places_), std::ssize(paths)),
                Vector<double>(std::ssize(paths))};
    const bool finished = parallel_for(std::ssize(paths), execution, [&](Index file, Monitor&) {
      const Cel cel =
          file == 0 && first.width > 0 ? std::exchange(first, {}) : read_cel(paths[file]);
      check_type(cel, paths[file].string());
      for (Index row = 0; const Index place : places_)
        scans.intensities(row++, file) = cel.intensities(place);
      scans.chip_means(file) = cel.intensities.mean();
    });
    if (!finished) return {};
    return scans;
  }

 private:
  void check_type(const Cel& cel, const std::string& name) const {
    const bool same_size = cel.width == like_.width && cel.height == like_.height;
    const bool unnamed = cel.chip_type.empty() || like_.chip_type.empty();
    if (same_size && (mix_types_ || unnamed || cel.chip_type == like_.chip_type)) return;
    Check{name}.fail("is a scan of chip \"", cel.chip_type, "\" (", cel.width, " x ", cel.height,
                     "), but ", origin_, " is of \"", like_.chip_type, "\" (", like_.width, " x ",
                     like_.height, "); process each chip type by itself",
                     same_size ? ", or allow mixed types if their probes are the same" : "");
  }

  Cel like_;
  std::string origin_;
  bool mix_types_;
  Indices places_;
};

/// Reads the chip's PM cells, and its MM cells too if wanted. Notes the scans' size in a chip
/// that lacks one, and their type.
/// @throws InvalidInput if the scans are not all of one type, or not of the chip's size.
[[nodiscard]] inline Scans read_scans(const std::vector<Path>& paths, genome::Chip& chip,
                                      bool with_mismatches = false, const Execution& execution = {},
                                      bool mix_types = false) {
  Check{"io::read_scans"}.at_least("the number of files", std::ssize(paths), 1);
  Cel first = read_cel(paths.front());
  if (chip.width > 0 && (chip.width != first.width || chip.height != first.height)) {
    Check{paths.front().string()}.fail("is a scan of chip \"", first.chip_type, "\" with ",
                                       first.width, " x ", first.height,
                                       " cells, but the CDF is for a chip of ", chip.width, " x ",
                                       chip.height, "; give the CDF of this chip");
  }
  chip.width = first.width;
  chip.height = first.height;
  chip.type = first.chip_type;
  const std::vector<genome::Cell> cells = chip.cells(with_mismatches);
  // The two numbers for each set are those that a summary will need.
  check_memory(Check{"io::read_scans"},
               matrix_bytes(std::ssize(cells) + 2 * std::ssize(chip.sizes), std::ssize(paths)),
               execution, "train a frozen model on some arrays, and apply it to the others");
  const CelReader reader(first, paths.front().string(), cells, mix_types);
  return reader.read(paths, execution, std::move(first));
}

}  // namespace factome::io
