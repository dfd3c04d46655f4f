#pragma once
#include <cmath>
#include <cstdint>
#include <factome/genome/annotation.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/table_reader.hpp>
#include <factome/io/table_writer.hpp>
#include <optional>

namespace factome::io {
namespace detail {

struct AnnotationColumns {
  std::optional<Index> chromosome;
  std::optional<Index> start;
  std::optional<Index> end;
  std::optional<Index> symbol;
};

inline AnnotationColumns annotation_columns(const TableReader& table) {
  const AnnotationColumns columns{
      table.find({"chromosome", "chrom", "chr", "chromosome_name", "seqnames"}),
      table.find({"start", "position", "pos", "start_position", "chromstart"}),
      table.find({"end", "stop", "end_position", "chromend"}),
      table.find(
          {"symbol", "gene_symbol", "gene symbol", "hugo_symbol", "hgnc_symbol", "gene_name"})};
  if (columns.chromosome.has_value() != columns.start.has_value() ||
      (!columns.chromosome && !columns.symbol) || columns.chromosome == 0) {
    table.rows().fail("the columns are ", genome::examples(table.header()),
                      "; name them id, chromosome, start, end and, if you have it, symbol");
  }
  return columns;
}

/// Data frames write chromosome 1 as 1.0 once their column has a gap.
inline std::string chromosome_in(std::string_view cell) {
  const auto number = parse_number(cell);
  return genome::chromosome_name(number && *number < 1000 ? text(*number) : cell);
}

}  // namespace detail

/// Reads probe or gene annotation: ids, and chromosome, start and end, or symbols, or both.
/// Columns are known by name, and others are ignored. A row without a position stays unplaced.
[[nodiscard]] inline genome::Annotation read_annotation(const Path& path) {
  TableReader table(path);
  const auto columns = detail::annotation_columns(table);
  NumberReader numbers(table);
  Cells cells;
  const auto position = [&](Index column) {
    const double value = numbers.read(cells[column], column);
    if (value < 0 || value > 1e12 || std::abs(value - std::rint(value)) > 0) {
      table.rows().fail("column \"", table.header()[column], "\" holds \"", cells[column],
                        "\", which is not a position; give whole base pairs, without separators");
    }
    return value;
  };

  genome::Annotation annotation;
  while (table.next(cells)) {
    annotation.ids.push_back(cell_text(cells[0]));
    const bool has_symbol = columns.symbol && !is_missing(cells[*columns.symbol]);
    annotation.symbols.push_back(has_symbol ? cell_text(cells[*columns.symbol]) : "");
    genome::Locus& locus = annotation.loci.emplace_back();
    if (!columns.chromosome || !columns.start || is_missing(cells[*columns.chromosome])) continue;
    const double start = position(*columns.start);
    const double end = std::fmax(position(columns.end.value_or(*columns.start)), 0);
    if (std::isnan(start)) continue;
    if (end > 0 && end < start)
      table.rows().fail("the end lies before the start; swap or correct them");
    locus = {detail::chromosome_in(cells[*columns.chromosome]), static_cast<std::int64_t>(start),
             static_cast<std::int64_t>(std::max(start, end))};
  }
  numbers.finish();
  return annotation;
}

inline void write_annotation(const Path& path, const genome::Annotation& annotation) {
  TableWriter table(path);
  table.row("id", "chromosome", "start", "end", "symbol");
  for (std::size_t row = 0; row < annotation.ids.size(); ++row) {
    const genome::Locus& locus = annotation.loci[row];
    const std::string symbol = annotation.symbols[row].empty() ? "NA" : annotation.symbols[row];
    if (locus.placed()) {
      table.row(annotation.ids[row], locus.chromosome, locus.start, locus.end, symbol);
    } else {
      table.row(annotation.ids[row], "NA", "NA", "NA", symbol);
    }
  }
  table.close();
}

}  // namespace factome::io
