#pragma once
#include <factome/core/text.hpp>
#include <factome/genome/chromosomes.hpp>
#include <factome/genome/segments.hpp>
#include <factome/io/layouts/seg.hpp>
#include <factome/io/table_writer.hpp>
#include <string>

namespace factome::io {

/// Whether an opened file holds segments, and not a matrix.
[[nodiscard]] inline bool holds_segments(const RowReader& rows) { return detail::is_seg(rows); }

/// Reads SEG in any dialect, or one sample's .cnr or .cns from CNVkit, which the file's name names.
/// @throws InvalidInput naming the file, the line, the cause and the remedy.
[[nodiscard]] inline genome::Segments read_segments(
    RowReader rows, genome::Numbering numbering = genome::Numbering::human) {
  Path name = Path(rows.name()).filename();
  while (is_one_of(name.extension().string(),
                   {".gz", ".txt", ".tsv", ".seg", ".cnr", ".cns", ".call"}))
    name = name.stem();
  genome::Segments segments = detail::read_seg(std::move(rows), name.string());
  genome::name_numbered(segments.rows, numbering, &genome::Segment::locus);
  return segments;
}

[[nodiscard]] inline genome::Segments read_segments(
    const Path& path, genome::Numbering numbering = genome::Numbering::human) {
  return read_segments(RowReader(path, Shape::rectangular), numbering);
}

inline void write_segments(const Path& path, const genome::Segments& segments) {
  TableWriter table(path);
  table.row("ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean");
  for (const auto& [sample, locus, value, markers] : segments.rows) {
    table.row(segments.samples[sample], locus.chromosome, locus.start, locus.end, markers, value);
  }
  table.close();
}

}  // namespace factome::io
