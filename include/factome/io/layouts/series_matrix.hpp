#pragma once
#include <algorithm>
#include <factome/core/text.hpp>
#include <factome/io/matrix_file.hpp>
#include <string>
#include <vector>

// The series matrix of the Gene Expression Omnibus.

namespace factome::io::detail {

inline bool is_series_matrix(const RowReader& rows) {
  const std::string start = lower_case(rows.first_line().substr(0, 9));
  return start.find("!series_") < 2 || start.find("!sample_") < 2;
}

/// Moves past the start of the table, and returns the "!Sample_" lines above it as cells.
inline std::vector<Names> read_series_notes(RowReader& rows) {
  std::vector<Names> notes;
  std::string line;
  for (Cells cells; rows.next_line();) {
    if (rows.text().find("!series_matrix_table_begin") < 2) {
      rows.look_ahead(Shape::rectangular);
      return notes;
    }
    // Quoted text may hold line breaks, so a line is joined to the last unless it starts afresh.
    if (rows.text().find('!') < 2) line.clear();
    if (line.size() > max_line_bytes) break;
    line.append(line.empty() ? "" : " ").append(rows.text());
    if (line.find("!Sample_") >= 2 || std::count(line.begin(), line.end(), '"') % 2 == 1) continue;
    if (split(line, '\t', cells)) notes.emplace_back(cells.begin(), cells.end());
    line.clear();
  }
  rows.fail("the file ends before !series_matrix_table_begin; download it again");
}

template <std::floating_point Scalar>
MatrixFile<Scalar> read_series_matrix(RowReader rows, const Execution& execution) {
  read_series_notes(rows);
  rows.end_at("!series_matrix_table_end");
  TableReader table(std::move(rows), Header::first_row);
  MatrixFile<Scalar> matrix = read_annotated_body<Scalar>(table, execution);
  if (!table.rows().reached_end_line())
    table.rows().fail(
        "the file ends before !series_matrix_table_end, so it is cut short; download it again");
  if (matrix.features.empty()) {
    table.rows().fail(
        "the table is empty, as in all sequencing series; take the values from the series' "
        "supplementary files");
  }
  matrix.layout = "GEO series matrix";
  return matrix;
}

}  // namespace factome::io::detail
