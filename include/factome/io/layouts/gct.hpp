#pragma once
#include <factome/io/matrix_file.hpp>

// GenePattern's GCT 1.2 and CMap's GCT 1.3.

namespace factome::io::detail {

inline bool is_gct(const RowReader& rows) {
  const std::string_view version =
      trim(rows.first_line().substr(0, rows.first_line().find_first_of("\t,;")));
  return version == "#1.2" || version == "#1.3" || version == "\"#1.2\"" || version == "\"#1.3\"";
}

template <std::floating_point Scalar>
MatrixFile<Scalar> read_gct(RowReader rows, const Execution& execution) {
  Cells cells;
  rows.next(cells);
  const bool annotated = cells.front() == "#1.3";
  // Rows, samples, columns of row annotation, and rows of sample annotation.
  std::array<Index, 4> counts{0, 0, 1, 0};
  rows.next(cells);
  for (std::size_t place = 0; place < (annotated ? 4U : 2U); ++place) {
    const double count = place < cells.size() ? parse_number(cells[place]).value_or(-1) : -1;
    if (std::isnan(count) || count < 0 || count > max_lines) {
      rows.fail("a GCT file gives its numbers of rows and samples here",
                annotated ? ", and of their annotations" : "", "; correct the line");
    }
    counts.at(place) = static_cast<Index>(count);
  }
  const Index counts_line = rows.line();
  const auto [features, samples, row_notes, sample_notes] = counts;

  TableReader table(std::move(rows), Header::first_row);
  const auto compare = [&](Index stated, Index found, const char* what) {
    if (stated == found) return;
    table.rows().fail_on(counts_line, "this announces ", stated, ' ', what, ", but the table has ",
                         found,
                         "; check that the file is whole, and correct the number if you edited it");
  };
  compare(samples, std::max(Index{0}, std::ssize(table.header()) - 1 - row_notes), "samples");
  Indices columns = all_indices(samples);
  for (Index& column : columns) column += 1 + row_notes;
  for (Index note = 0; note < sample_notes && table.next(cells);) ++note;

  AnnotationColumns described = AnnotationColumns::by_name(table);
  for (auto* column : {&described.chromosome, &described.start, &described.end, &described.symbol,
                       &described.second_id}) {
    if (*column > row_notes) column->reset();
  }
  if (!annotated && !described.symbol) described.symbol = 1;  // Most files describe by the symbol.
  MatrixFile<Scalar> matrix = BodyReader<Scalar>(table, columns, described, execution).read();
  compare(features, matrix.values.rows(), "rows");
  for (std::string& symbol : matrix.annotation.symbols) {
    if (symbol.find(' ') != std::string::npos) symbol.clear();
  }
  matrix.layout = "GCT";
  return matrix;
}

}  // namespace factome::io::detail
