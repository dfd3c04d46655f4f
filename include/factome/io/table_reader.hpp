#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/text.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/rows.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace factome::io {
namespace detail {

inline Index filled_cells(const Names& row) {
  return std::count_if(row.begin(), row.end(), [](const auto& cell) { return !cell.empty(); });
}

inline Index first_filled(const Names& row) {
  const auto filled = [](const auto& cell) { return !cell.empty(); };
  return std::find_if(row.begin(), row.end(), filled) - row.begin();
}

/// One past the last cell that holds anything.
inline Index extent(const Names& row) {
  return row.rend() -
         std::find_if(row.rbegin(), row.rend(), [](const auto& cell) { return !cell.empty(); });
}

inline bool is_comment(const Names& row) { return !row.empty() && row.front().starts_with('#'); }

/// Whether a row that starts with # is a comment: shorter than the table's, or with only its text.
inline bool is_padded_comment(const Cells& row, Index last_column) {
  return std::ssize(row) <= last_column ||
         (row.size() > 2 &&
          std::all_of(row.begin() + 1, row.end(), [](auto cell) { return cell.empty(); }));
}

inline bool has_number(const Names& row) {
  return std::any_of(row.begin(), row.end(), [](const auto& cell) { return is_number(cell); });
}

/// The first row about as full as the table's; what stands above it is titles and comments.
inline Index header_row(const std::vector<Names>& rows) {
  Indices fills;
  for (const Names& row : rows) {
    if (!is_comment(row) && filled_cells(row) > 1) fills.push_back(filled_cells(row));
  }
  if (fills.empty()) return 0;
  std::sort(fills.begin(), fills.end());
  const Index typical = fills[(fills.size() - 1) / 2];
  for (Index row = 0; row + 1 < std::ssize(rows); ++row) {
    const Index filled = filled_cells(rows[row]);
    const bool data_follows = !is_comment(rows[row + 1]) && has_number(rows[row + 1]);
    const bool doubtful = is_comment(rows[row]) || filled == 1;

    if (filled >= typical - 1 && (data_follows || !doubtful)) return row;
  }
  return std::ssize(rows) - 1;
}

inline bool names_ids(std::string_view header) {
  return is_one_of(header, {"id", "id_ref", "name", "gene", "gene_id", "symbol", "hugo_symbol",
                            "probe", "probe_id", "probeset", "entrez_gene_id", "clone", "feature",
                            "sample", "sample_id"});
}

}  // namespace detail

enum class Header : std::uint8_t { below_titles, first_row };

/// A table with a header and ids in the column "id", or else in the first. Titles, comments, empty
/// rows and empty columns are passed over.
class TableReader {
 public:
  explicit TableReader(const Path& path) : TableReader(RowReader(path, Shape::rectangular)) {}

  explicit TableReader(RowReader rows, Header place = Header::below_titles)
      : rows_(std::move(rows)) {
    titles_ = place == Header::first_row ? 0 : detail::header_row(rows_.preview());
    rows_.skip(titles_);
    if (!rows_.next(raw_))
      rows_.fail("the file ends before the header of its table; check that it is whole");
    header_line_ = rows_.line();
    Names header;
    for (const std::string_view cell : raw_) header.push_back(cell_text(cell));
    choose_columns(std::move(header), rows_.preview());
  }

  /// For a file that has no header.
  TableReader(RowReader rows, Names header)
      : rows_(std::move(rows)),
        header_(std::move(header)),
        columns_(all_indices(std::ssize(header_))) {}

  /// The first name is that of the ids, and may be empty.
  [[nodiscard]] const Names& header() const { return header_; }
  [[nodiscard]] Index header_line() const { return header_line_; }
  [[nodiscard]] Index title_lines() const { return titles_; }
  [[nodiscard]] const RowReader& rows() const { return rows_; }
  [[nodiscard]] RowReader& rows() { return rows_; }

  /// The first column, from `first` on, whose name is wanted.
  template <std::predicate<std::string_view> Wanted>
  [[nodiscard]] std::optional<Index> find_if(const Wanted& wanted, Index first = 0) const {
    const auto found = std::find_if(header_.begin() + first, header_.end(), wanted);
    return found == header_.end() ? std::nullopt : std::optional(found - header_.begin());
  }

  /// The first column with one of these lower-case names.
  [[nodiscard]] std::optional<Index> find(std::initializer_list<std::string_view> names) const {
    return find_if([&](std::string_view name) { return is_one_of(name, names); });
  }

  /// One cell for each name of the header, valid until the next call; false at the end.
  bool next(Cells& cells) {
    while (rows_.next_line()) {
      if (split_row(cells)) return true;
    }
    return false;
  }

  /// The same for the present line of `rows()`; false if that is empty or a comment.
  bool split_row(Cells& cells) {
    if (!rows_.split_line(raw_) ||
        (raw_.front().starts_with('#') && detail::is_padded_comment(raw_, columns_.back())))
      return false;
    arrange(cells);
    return true;
  }

  /// Whether the cells of a row stand as the names of the header do, with none to pass over.
  [[nodiscard]] bool is_regular() const {
    return id_place_ == 0 && columns_.back() + 1 == std::ssize(columns_);
  }

 private:
  void arrange(Cells& cells) const {
    if (std::ssize(raw_) <= columns_.back()) {
      rows_.fail("the row has ", raw_.size(), " cells, but the header (line ", header_line_,
                 ") calls for ", columns_.back() + 1,
                 "; complete the row with NA for missing values, or remove it");
    }
    cells.clear();
    for (Index column = 0; column < std::ssize(raw_); ++column) {
      if (cells.size() < columns_.size() && columns_[cells.size()] == column) {
        cells.push_back(raw_[column]);
      } else if (!raw_[column].empty()) {
        rows_.fail("cell ", column + 1, " holds \"", raw_[column], "\", but the header (line ",
                   header_line_, ") has no name for it; name the column or remove the cell");
      }
    }
    std::rotate(cells.begin(), cells.begin() + id_place_, cells.begin() + id_place_ + 1);
  }
  /// R writes no name above its row names, so its rows are one cell longer than its header.
  [[nodiscard]] bool lacks_id_name(const Names& header, Index id_column,
                                   const std::vector<Names>& body) const {
    if (header[id_column].empty() || detail::names_ids(header[id_column])) return false;
    Index longer = 0;
    Index filled = 0;
    for (const Names& row : body) {
      longer += row.size() == header.size() + 1 ? 1 : 0;
      filled += detail::extent(row) == detail::extent(header) + 1 ? 1 : 0;
    }
    if (2 * std::max(longer, filled) <= std::ssize(body)) return false;
    if (filled == 0) {
      rows_.fail("the rows end with an empty cell that the header lacks, so \"", header[id_column],
                 R"(" may head the ids or the first values; write "id" above the ids)");
    }
    return true;
  }

  void choose_columns(Names header, const std::vector<Names>& body) {
    Index id_column = detail::first_filled(header);
    for (const Names& row : body) id_column = std::min(id_column, detail::first_filled(row));
    if (lacks_id_name(header, id_column, body)) header.insert(header.begin() + id_column, "");
    if (header[id_column].starts_with('#')) header[id_column] = trim(header[id_column].substr(1));
    for (Index column = id_column; column < std::ssize(header); ++column) {
      if (column > id_column && header[column].empty()) continue;
      columns_.push_back(column);
      header_.push_back(std::move(header[column]));
    }
    id_place_ = find({"id"}).value_or(0);
    std::rotate(header_.begin(), header_.begin() + id_place_, header_.begin() + id_place_ + 1);
  }

  RowReader rows_;
  Index titles_ = 0;
  Index header_line_ = 0;
  Names header_;
  Indices columns_;     ///< Where each name of the header stands in a row.
  Index id_place_ = 0;  ///< Among those columns; callers see it first.
  Cells raw_;
};

}  // namespace factome::io
