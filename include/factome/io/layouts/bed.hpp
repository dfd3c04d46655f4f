#pragma once
#include <algorithm>
#include <factome/core/text.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/io/annotation_columns.hpp>
#include <optional>
#include <string>
#include <unordered_map>

// BED: a chromosome, a start counting from 0, an exclusive end and perhaps a name; no header.

namespace factome::io::detail {

/// The place of the first interval among the first rows, if the file is BED.
inline std::optional<Index> bed_start(const std::vector<Names>& preview) {
  const auto first = std::find_if(preview.begin(), preview.end(), [](const Names& row) {
    return !row.empty() && !is_comment(row) && !row[0].starts_with("track") &&
           !row[0].starts_with("browser");
  });
  if (first == preview.end() || first->size() < 3 || !is_digits((*first)[1]) ||
      !is_digits((*first)[2]))
    return std::nullopt;
  // A table of ids, chromosomes and positions that has lost its header starts alike.
  const std::string chromosome = genome::chromosome_name(first->front());
  const bool known = first->front().starts_with("chr") || chromosome.size() <= 2;
  if (!known || (first->size() > 3 && is_digits((*first)[3]) && (*first)[1].size() <= 2))
    return std::nullopt;
  return first - preview.begin();
}

/// Every interval. One without a name is called by its position.
inline genome::Annotation read_bed(RowReader rows, Index start) {
  Names header{"chrom", "chromStart", "chromEnd"};
  while (std::ssize(header) < extent(rows.preview()[start]))
    header.push_back(text("column ", header.size() + 1));
  rows.skip(start);
  TableReader table(std::move(rows), header);
  AnnotationReader reader(table, {0, 1, 2}, 0);
  genome::Annotation intervals;
  for (Cells cells; table.next(cells);) {
    reader.add(cells, intervals);
    if (cells.size() > 3 && !cells[3].empty() && cells[3] != "." && cells[3] != "-")
      intervals.ids.back() = cell_text(cells[3]);
  }
  reader.finish();
  return intervals;
}

/// One row for each name, spanning all its intervals; unplaced if they lie on several chromosomes.
inline genome::Annotation spans_of_names(const genome::Annotation& intervals) {
  genome::Annotation spans;
  std::unordered_map<std::string_view, Index> rows;
  for (std::size_t interval = 0; const genome::Locus& locus : intervals.loci) {
    const auto [row, is_new] = rows.try_emplace(intervals.ids[interval++], std::ssize(rows));
    if (is_new) {
      spans.ids.emplace_back(row->first);
      spans.loci.push_back(locus);
    }
    genome::Locus& span = spans.loci[row->second];
    span = span.chromosome == locus.chromosome
               ? genome::Locus{locus.chromosome, std::min(span.start, locus.start),
                               std::max(span.end, locus.end)}
               : genome::Locus{};
  }
  spans.symbols.resize(spans.ids.size());
  return spans;
}

}  // namespace factome::io::detail
