#pragma once
#include <factome/genome/annotation.hpp>
#include <factome/genome/chromosomes.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/annotation_columns.hpp>
#include <factome/io/layouts/bed.hpp>
#include <factome/io/table_writer.hpp>
#include <utility>

namespace factome::io {
namespace detail {

inline genome::Annotation read_annotation_table(RowReader rows) {
  TableReader table(std::move(rows));
  const auto columns = AnnotationColumns::by_name(table);
  if (columns.chromosome.has_value() != columns.start.has_value() || !columns.any()) {
    table.rows().fail("the columns are ", genome::examples(table.header()),
                      "; name them id, chromosome, start, end and, if you have it, symbol");
  }
  AnnotationReader reader(table, columns);
  // A table that starts with its positions may still name its rows.
  const auto name = columns.chromosome == 0
                        ? table.find({"name", "gene", "gene_id", "probe", "symbol", "gene_name"})
                        : std::nullopt;
  genome::Annotation annotation;
  for (Cells cells; table.next(cells);) {
    reader.add(cells, annotation);
    if (name) annotation.ids.back() = cell_text(cells[*name]);
  }
  reader.finish();
  return annotation;
}

}  // namespace detail

/// Reads every interval of a BED file, counting from 1 as all loci do.
[[nodiscard]] inline genome::Annotation read_bed(const Path& path) {
  RowReader rows(path, Shape::rectangular);
  const auto start = detail::bed_start(rows.preview());
  if (!start)
    Check{rows.first_place()}.fail(
        "this is no BED file; give a chromosome, a start and an end on each line, without a "
        "header");
  return detail::read_bed(std::move(rows), *start);
}

/// Reads probe or gene annotation: ids, and chromosome, start and end, or symbols, or both.
/// Columns are known by name, and others are ignored. A row without a position stays unplaced.
/// In a BED file, the intervals of one name become their span.
[[nodiscard]] inline genome::Annotation read_annotation(
    const Path& path, genome::Numbering numbering = genome::Numbering::human) {
  RowReader rows(path, Shape::rectangular);
  const auto bed = detail::bed_start(rows.preview());
  genome::Annotation annotation =
      bed ? detail::spans_of_names(detail::read_bed(std::move(rows), *bed))
          : detail::read_annotation_table(std::move(rows));
  genome::name_numbered(annotation.loci, numbering);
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
