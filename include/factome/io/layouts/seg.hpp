#pragma once
#include <algorithm>
#include <factome/core/text.hpp>
#include <factome/genome/names.hpp>
#include <factome/genome/segments.hpp>
#include <factome/io/annotation_columns.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

// SEG in its dialects, and CNVkit's .cnr and .cns, which hold one sample and count from 0.

namespace factome::io::detail {

inline bool names_segment_values(std::string_view name) {
  return is_one_of(name,
                   {"seg.mean", "seg_mean", "segmean", "seg.cn", "segment_mean", "segment.mean",
                    "segment mean", "log2.ratio", "log2ratio", "log2", "mean", "copy_number"});
}

inline bool names_markers(std::string_view name) {
  return is_one_of(name, {"num.mark", "num_mark", "num_probes", "num.probes", "num.markers",
                          "num_markers", "num markers", "markers", "nbrofloci", "probes"});
}

inline bool names_segment_samples(std::string_view name) {
  return is_one_of(name, {"id", "sample", "sample_id", "samplename", "sample_name", "gdc_aliquot",
                          "gdc_aliquot_id"});
}

/// A sample, a chromosome, two positions, perhaps a count of markers, and a value.
inline bool is_segment_row(const Names& row) {
  const Index size = extent(row);
  return (size == 5 || size == 6) && row[1].size() < 32 && is_digits(row[2]) &&
         parse_number(row[3]) >= parse_number(row[2]) && is_number(row[size - 1]);
}

/// By the names in its header, or else by rows that look like segments of one sample.
inline bool is_seg(const RowReader& rows) {
  const std::vector<Names> preview = rows.preview();
  const auto top = preview.begin() + header_row(preview);
  const auto names = [&](auto known) { return std::any_of(top->begin(), top->end(), known); };
  const bool placed = names(names_chromosomes) && names(names_starts) && names(names_ends);
  if (placed && names(names_segment_values)) return true;
  const auto first = top + (placed ? 1 : 0);
  return preview.end() - first >= 2 && std::all_of(first, first + 2, is_segment_row) &&
         first[0].front() == first[1].front();
}

struct SegColumns {
  std::optional<Index> sample;
  AnnotationColumns place;
  std::optional<Index> markers;
  Index value = 0;
};

/// Known names first, and else the usual order, with the value last.
inline SegColumns seg_columns(const TableReader& table) {
  const Index count = std::ssize(table.header());
  SegColumns columns{table.find_if(names_segment_samples), AnnotationColumns::by_name(table),
                     table.find_if(names_markers),
                     table.find_if(names_segment_values).value_or(count - 1)};
  if (!columns.place.chromosome || !columns.place.start || !columns.place.end) {
    if (count != 5 && count != 6) {
      table.rows().fail(
          "the columns are ", genome::examples(table.header()),
          "; name those of segments ID, chrom, loc.start, loc.end, num.mark and seg.mean");
    }
    columns.place = {1, 2, 3};
  }
  if (!columns.sample && columns.place.chromosome > 0)
    columns.sample = columns.place.chromosome.value_or(1) - 1;
  if (!columns.markers && count == 6 && columns.place.end == 3 && columns.value == 5)
    columns.markers = 4;
  return columns;
}

/// Neighbours may share one base.
inline void check_overlaps(const genome::Segments& segments, const Indices& lines,
                           const RowReader& rows) {
  std::vector<std::tuple<Index, std::size_t, std::int64_t, std::int64_t>> keys;
  keys.reserve(lines.size());
  for (const auto& [sample, locus, value, markers] : segments.rows) {
    keys.emplace_back(sample, std::hash<std::string>()(locus.chromosome), locus.start, locus.end);
  }
  const Indices order =
      sorted_indices(std::ssize(keys), [&](Index a, Index b) { return keys[a] < keys[b]; });
  for (std::size_t place = 1; place < order.size(); ++place) {
    const genome::Segment& before = segments.rows[order[place - 1]];
    const genome::Segment& segment = segments.rows[order[place]];
    if (segment.sample != before.sample || segment.locus.chromosome != before.locus.chromosome ||
        segment.locus.start >= before.locus.end)
      continue;
    rows.fail_on(lines[order[place]], "this segment of \"", segments.samples[segment.sample],
                 "\" overlaps that on line ", lines[order[place - 1]],
                 "; keep one segmentation for each sample");
  }
}

inline TableReader open_seg(RowReader rows) {
  const std::vector<Names> preview = rows.preview();
  const Index top = header_row(preview);
  if (top + 1 < std::ssize(preview) && extent(preview[top + 1]) == extent(preview[top]) + 1) {
    Names header = preview[top];  // R numbers the rows, and gives that column no name.
    header.insert(header.begin(), "");
    rows.skip(top + 1);
    return {std::move(rows), header};
  }
  if (!is_segment_row(preview[top])) return TableReader(std::move(rows));
  rows.skip(top);
  Names header{"ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"};
  if (extent(preview[top]) == 5) header.erase(header.begin() + 4);
  return {std::move(rows), header};
}

/// @param only_sample For a file without a column of samples.
inline genome::Segments read_seg(RowReader rows, const std::string& only_sample) {
  TableReader table = open_seg(std::move(rows));
  SegColumns columns = seg_columns(table);
  const bool cnvkit = !columns.sample && is_one_of(table.header()[columns.value], {"log2"});
  columns.place.keep_reversed = cnvkit;  // It writes such segments for sparse panels.
  AnnotationReader places(table, columns.place, cnvkit ? 0 : 1);
  NumberReader numbers(table);
  genome::Segments segments;
  segments.bins = cnvkit && !columns.markers;
  std::unordered_map<std::string, Index> samples;
  Indices lines;
  for (Cells cells; table.next(cells);) {
    const auto [sample, is_new] = samples.try_emplace(
        columns.sample ? cell_text(cells[*columns.sample]) : only_sample, std::ssize(samples));
    if (is_new) segments.samples.push_back(sample->first);
    genome::Locus locus = places.locus(cells);
    if (!locus.placed() || sample->first.empty())
      table.rows().fail(
          "the segment lacks its sample or its position; give them, or remove the row");
    segments.rows.push_back(
        {sample->second, std::move(locus), numbers.read(cells[columns.value], columns.value),
         columns.markers ? numbers.read(cells[*columns.markers], *columns.markers)
                         : missing_value<>});
    lines.push_back(table.rows().line());
  }
  places.finish();
  numbers.finish();
  if (lines.empty()) table.rows().fail("no rows follow the header; check that the file is whole");
  if (!cnvkit) check_overlaps(segments, lines, table.rows());
  return segments;
}

}  // namespace factome::io::detail
