#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/text.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/table_reader.hpp>
#include <optional>
#include <string>

// The columns that describe a row, in a file of annotation, a matrix or a table of segments.

namespace factome::io::detail {

inline bool names_chromosomes(std::string_view name) {
  return is_one_of(name, {"chromosome", "chrom", "chr", "chromosome_name",
                          "chromosome/scaffold name", "seqnames"});
}

inline bool names_starts(std::string_view name) {
  return is_one_of(
      name, {"start", "position", "pos", "maploc", "start_position", "start position", "start_pos",
             "chromstart", "loc.start", "loc_start", "start.bp", "gene start (bp)"});
}

inline bool names_ends(std::string_view name) {
  return is_one_of(name, {"end", "stop", "end_position", "end position", "end_pos", "chromend",
                          "loc.end", "loc_end", "end.bp", "gene end (bp)"});
}

inline bool names_symbols(std::string_view name) {
  return is_one_of(name, {"symbol", "gene_symbol", "gene symbol", "gene.symbol", "hugo_symbol",
                          "hgnc_symbol", "gene_name", "gene name", "pr_gene_symbol"});
}

inline bool names_second_ids(std::string_view name) {
  return is_one_of(name, {"entrez_gene_id", "entrez_id", "entrez", "entrezid", "locus id",
                          "locus.id", "gene id", "gene.id", "gene_id", "pr_gene_id"});
}

/// Entrez ids and positions look like data, so only the name tells that a column is no sample.
inline bool names_annotation(std::string_view name) {
  return names_chromosomes(name) || names_starts(name) || names_ends(name) || names_symbols(name) ||
         names_second_ids(name) ||
         is_one_of(name,
                   {"cytoband", "description", "name", "gene", "strand", "length", "gene_type"});
}

/// Data frames write chromosome 1 as 1.0 once their column has a gap.
inline std::string chromosome_in(std::string_view cell) {
  const auto number = parse_number(cell);
  return genome::chromosome_name(number && *number < 1000 ? text(*number) : cell);
}

struct AnnotationColumns {
  std::optional<Index> chromosome;
  std::optional<Index> start;
  std::optional<Index> end;
  std::optional<Index> symbol = {};
  std::optional<Index> second_id = {};
  bool keep_reversed = false;  ///< Accept an end before its start; such a locus overlaps nothing.

  static AnnotationColumns by_name(const TableReader& table) {
    return {table.find_if(names_chromosomes), table.find_if(names_starts),
            table.find_if(names_ends), table.find_if(names_symbols),
            table.find_if(names_second_ids, 1)};
  }

  [[nodiscard]] bool any() const { return (chromosome && start) || symbol || second_id; }
};

/// Reads those columns, row by row.
class AnnotationReader {
 public:
  /// @param first_base 0 where starts count from 0 and ends are exclusive.
  AnnotationReader(const TableReader& table, const AnnotationColumns& columns, int first_base = 1)
      : table_(table), columns_(columns), first_base_(first_base), numbers_(table) {}

  /// Unplaced if the row has no position, or several, as featureCounts gives for exons.
  genome::Locus locus(const Cells& cells) {
    if (!columns_.chromosome || !columns_.start) return {};
    const std::string_view chromosome = cells[*columns_.chromosome];
    if (is_missing(chromosome) || chromosome.find(';') != std::string_view::npos) return {};
    const double start = position(cells, *columns_.start);
    const double end = position(cells, columns_.end.value_or(*columns_.start));
    if (std::isnan(start)) return {};
    const bool reversed = end > 0 && end < start;
    if (reversed && !columns_.keep_reversed)
      table_.rows().fail("the end lies before the start; swap or correct them");
    if (chromosome != last_cell_) last_name_ = chromosome_in(last_cell_ = chromosome);
    const double first = start + 1 - first_base_;
    return {last_name_, static_cast<std::int64_t>(first),
            static_cast<std::int64_t>(reversed ? end : std::fmax(first, end))};
  }

  /// A row without an id takes its second id, and rows that start with their position take that.
  void add(const Cells& cells, genome::Annotation& annotation) {
    const genome::Locus& place = annotation.loci.emplace_back(locus(cells));
    annotation.symbols.push_back(name_in(cells, columns_.symbol));
    if (columns_.second_id) {
      // cBioPortal and GISTIC write 0 or a negative number for none.
      const bool none = parse_number(cells[*columns_.second_id]).value_or(1) <= 0;
      annotation.second_ids.push_back(none ? "" : name_in(cells, columns_.second_id));
    }
    std::string id = columns_.chromosome == 0
                         ? text(place.chromosome, ':', place.start, '-', place.end)
                         : cell_text(cells[0]);
    if (id.empty() && columns_.second_id) id = annotation.second_ids.back();
    annotation.ids.push_back(std::move(id));
  }

  void finish() const { numbers_.finish(); }

 private:
  static std::string name_in(const Cells& cells, std::optional<Index> column) {
    return column && !is_missing(cells[*column]) ? cell_text(cells[*column]) : "";
  }

  double position(const Cells& cells, Index column) {
    const double value = numbers_.read(cells[column], column);
    if (value < 0 || value > 1e12 || std::abs(value - std::rint(value)) > 0) {
      table_.rows().fail("column \"", table_.header()[column], "\" holds \"", cells[column],
                         "\", which is not a position; give whole base pairs, without separators");
    }
    return value;
  }

  const TableReader& table_;
  AnnotationColumns columns_;
  int first_base_;
  NumberReader numbers_;
  std::string last_cell_;
  std::string last_name_;
};

}  // namespace factome::io::detail
