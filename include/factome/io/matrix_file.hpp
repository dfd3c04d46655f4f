#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/text.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <factome/io/annotation_columns.hpp>
#include <factome/io/limits.hpp>
#include <factome/io/matrix_builder.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/row_batches.hpp>
#include <factome/io/table_reader.hpp>
#include <string>
#include <unordered_set>
#include <utility>

// The body of a matrix, which all layouts but the long one share.

namespace factome::io {

/// A matrix, and what else its file said.
template <std::floating_point Scalar = double>
struct MatrixFile : LabelledMatrix<Scalar> {
  Indices lines;                  ///< Of each feature, counting from 1.
  Index title_lines = 0;          ///< Passed over above the header.
  genome::Annotation annotation;  ///< From columns of the file itself; empty if it has none.
  std::string_view layout = "table";

  /// The features, with whatever the file says of them.
  [[nodiscard]] genome::Annotation described() const {
    return annotation.ids.empty() ? genome::unannotated(this->features) : annotation;
  }
};

namespace detail {

inline bool is_value(const std::string& cell) { return is_number(cell) || is_missing(cell); }
inline bool is_fraction(const std::string& cell) {
  return cell.find_first_of("-.,") != std::string::npos;
}

inline Names sample_names(const TableReader& table, const Indices& columns) {
  Names samples = pick(table.header(), columns);
  if (samples.empty()) {
    table.rows().fail(
        table.header().size() == 1 ? "found only one column" : "found only annotation",
        "; give ids and then a column for each sample, separated by tabs, commas or semicolons");
  }
  const genome::NameIndex index(samples);
  const auto repeated = std::find_if(samples.begin(), samples.end(), [&](const std::string& name) {
    return index.rows(name).size() > 1;
  });
  if (!names_ids(table.header().front()) && !table.header().front().empty() &&
      std::all_of(samples.begin(), samples.end(), is_value) &&
      (repeated != samples.end() || std::any_of(samples.begin(), samples.end(), is_fraction))) {
    table.rows().fail(
        R"(found values where the header should be; put a line with "id" and the name of every sample above them)");
  }
  if (repeated != samples.end())
    table.rows().fail("sample \"", *repeated, "\" occurs twice; rename or remove one of them");
  for (const std::string& name : samples) {
    if (names_total(name))
      table.rows().fail('"', name, "\" looks like a column of totals; remove or rename it");
  }
  return samples;
}

/// Ids may be numbers, but not fractions and not a few numbers over and over.
inline void check_ids(const TableReader& table, const Names& ids) {
  if (!std::all_of(ids.begin(), ids.end(), is_value) || ids.empty()) return;
  const bool named = names_ids(table.header().front());
  if (named && table.header().front().size() > 2) return;
  const std::unordered_set<std::string_view> distinct(ids.begin(), ids.end());
  if (2 * distinct.size() <= ids.size() ||
      (!named && std::any_of(ids.begin(), ids.end(), is_fraction))) {
    table.rows().fail_on(table.header_line(), "the first column, \"", table.header().front(),
                         "\", holds values (", genome::examples(ids),
                         ") and not ids; put a column of ids before it");
  }
}

/// The rows that are left in a table, of which there may be none.
template <std::floating_point Scalar>
class BodyReader {
 public:
  /// @param columns Those that hold samples, ascending.
  BodyReader(TableReader& table, const Indices& columns, const AnnotationColumns& described,
             const Execution& execution)
      : table_(table),
        columns_(columns),
        annotated_(described.any()),
        execution_(execution),
        builder_(std::ssize(columns), execution.threads),
        numbers_(table),
        annotation_(table, described) {
    matrix_.samples = sample_names(table, columns);
    matrix_.title_lines = table.title_lines();
  }

  MatrixFile<Scalar> read() && {
    const Index count = std::ssize(columns_);
    const bool trailing =
        table_.is_regular() && columns_.front() + count == std::ssize(table_.header());
    for_each_batch<Scalar>(table_.rows(), trailing ? columns_.front() : 0, count, execution_,
                           [&](RowBatch<Scalar>& batch) { add_batch(batch); });
    numbers_.finish();
    annotation_.finish();
    check_ids(table_, matrix_.features);
    matrix_.values = std::move(builder_).finish();
    if (may_hide_thousands(std::span<const Scalar>(matrix_.values.data(), matrix_.values.size())))
      Check{table_.rows().name()}.fail(hidden_thousands);
    return std::move(matrix_);
  }

 private:
  void add_batch(RowBatch<Scalar>& batch) {
    Index kept = 0;
    for (Index line = 0; line < batch.lines.size(); ++line) {
      if (!table_.rows().move_to(batch.lines[line], batch.lines.numbers[line])) break;
      const bool parsed = split_lead(batch.value_starts[line]);
      if ((!parsed && !table_.split_row(cells_)) || is_second_header()) continue;
      add_feature();
      for (Index sample = 0; !parsed && sample < batch.values.rows(); ++sample) {
        batch.values(sample, line) =
            static_cast<Scalar>(numbers_.read(cells_[columns_[sample]], columns_[sample]));
      }
      if (kept < line) batch.values.col(kept) = batch.values.col(line);
      ++kept;
    }
    const double share = batch.lines.share_read;
    const Index rows = std::ssize(matrix_.features);
    const Index expected = share > 0 ? static_cast<Index>(static_cast<double>(rows) / share) : 0;
    // The guess needs a fair part of the file behind it.
    const bool trusted =
        matrix_bytes<Scalar>(rows, batch.values.rows()) > memory_limit(execution_) / 64;
    check_memory(Check{table_.rows().name()},
                 matrix_bytes<Scalar>(std::max(rows, trusted ? expected : 0), batch.values.rows()),
                 execution_, "split the file by samples");
    builder_.append(batch.values.leftCols(kept), expected);
  }

  /// Splits the cells before values that are parsed already. False if the line needs a closer look.
  bool split_lead(std::size_t value_start) {
    RowReader& rows = table_.rows();
    return value_start > 0 && numbers_.may_bypass(rows.text().substr(value_start)) &&
           rows.split_start(value_start - 1, cells_) && std::ssize(cells_) == columns_.front() &&
           !cells_.front().empty() && !cells_.front().starts_with('#');
  }

  /// TCGA's level 3 files have one.
  bool is_second_header() {
    return std::exchange(is_first_row_, false) &&
           is_one_of(cells_.front(), {"composite element ref", "compositeelement ref", "gene_id"});
  }

  void add_feature() {
    const RowReader& rows = table_.rows();
    if (annotated_) annotation_.add(cells_, matrix_.annotation);
    const std::string& id = matrix_.features.emplace_back(annotated_ ? matrix_.annotation.ids.back()
                                                                     : cell_text(cells_.front()));
    if (id.empty()) rows.fail("the row has no id; give it one, or remove it");
    if (names_total(id)) rows.fail('"', id, "\" looks like a row of totals; remove or rename it");
    if (std::ssize(matrix_.features) > max_cells / std::ssize(columns_))
      rows.fail("the matrix has over 4 billion cells; split it by samples");
    matrix_.lines.push_back(rows.line());
  }

  TableReader& table_;
  const Indices& columns_;
  bool annotated_;
  const Execution& execution_;
  MatrixFile<Scalar> matrix_;
  MatrixBuilder<Scalar> builder_;
  NumberReader numbers_;
  AnnotationReader annotation_;
  Cells cells_;
  bool is_first_row_ = true;
};

/// Ids, columns of annotation that are known by their names, and samples.
template <std::floating_point Scalar>
MatrixFile<Scalar> read_annotated_body(TableReader& table, const Execution& execution) {
  Indices columns = all_indices(std::ssize(table.header()));
  std::erase_if(columns, [&](Index column) {
    return column == 0 || names_annotation(table.header()[column]);
  });
  return BodyReader<Scalar>(table, columns, AnnotationColumns::by_name(table), execution).read();
}

}  // namespace detail
}  // namespace factome::io
