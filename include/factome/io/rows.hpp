#pragma once
#include <algorithm>
#include <cstdint>
#include <deque>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/lines.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace factome::io {

enum class Shape : std::uint8_t { rectangular, ragged };

/// Lines that were taken from a reader, to be worked on away from it.
struct LineBatch {
  std::string bytes;
  std::vector<std::size_t> starts;  ///< Of each line, and last the end.
  Indices numbers;
  double share_read = 0;  ///< Of the file, by the end of the batch.

  [[nodiscard]] Index size() const { return std::ssize(numbers); }

  [[nodiscard]] std::string_view operator[](Index line) const {
    return {bytes.data() + starts[line], starts[line + 1] - starts[line]};
  }
};

/// The rows of a delimited file that hold anything. The separator is taken from the first lines.
class RowReader {
 public:
  RowReader(const Path& path, Shape shape) : RowReader(InputFile(path), shape) {}

  RowReader(InputFile file, Shape shape) : lines_(std::move(file)) { look_ahead(shape); }

  /// Takes the separator from the next lines, as where a table follows other text.
  void look_ahead(Shape shape) {
    separator_ = 0;
    for (std::size_t bytes = 0;
         ahead_.size() < 64 && (bytes < std::size_t{1} << 20 || ahead_.size() < 3);) {
      const auto line = lines_.next();
      if (!line) break;
      if (const char stated = stated_separator(*line); stated != 0 && ahead_.empty()) {
        separator_ = stated;
      } else if (!is_blank(*line)) {
        ahead_.emplace_back(*line, lines_.number());
        bytes += line->size();
      }
    }
    if (ahead_.empty())
      Check{name()}.fail(number_ == 0 ? "is empty; check that it was saved"
                                      : "is cut short; download or copy it again");
    if (separator_ == 0) separator_ = likeliest_separator(shape);
  }

  /// Of the preview.
  [[nodiscard]] std::string_view first_line() const {
    return ahead_.empty() ? "" : std::string_view(ahead_.front().first);
  }
  [[nodiscard]] std::string first_place() const {
    return lines_.place(ahead_.empty() ? number_ : ahead_.front().second);
  }

  /// A line that starts so, perhaps after a quote, ends the rows.
  void end_at(std::string_view line) { end_line_ = line; }
  [[nodiscard]] bool reached_end_line() const { return reached_end_line_; }

  /// The first rows, without consuming them. A row with bad quotes has one cell.
  [[nodiscard]] std::vector<Names> preview() const {
    std::vector<Names> rows;
    Cells cells;
    for (const auto& entry : ahead_) {
      std::string line = entry.first;
      rows.push_back(split(line, separator_, cells) ? Names(cells.begin(), cells.end())
                                                    : Names{entry.first});
    }
    return rows;
  }

  /// Passes over so many rows of the preview.
  void skip(Index rows) { ahead_.erase(ahead_.begin(), ahead_.begin() + rows); }

  /// False at the end. The cells are valid until the next call.
  bool next(Cells& cells) {
    while (next_line()) {
      if (split_line(cells)) return true;
    }
    return false;
  }

  /// Moves to the next line without splitting it; false at the end.
  bool next_line() {
    const std::optional<NumberedLine> line = reached_end_line_ ? std::nullopt : pull();
    return line && move_to(line->first, line->second);
  }

  /// Takes up to `count` lines, or a few megabytes. `move_to` makes one of them the present line.
  /// One thread may take lines while another moves to those taken before, and splits them.
  void take_lines(Index count, LineBatch& batch) {
    batch.bytes.clear();
    batch.starts.assign(1, 0);
    batch.numbers.clear();
    while (batch.size() < count && batch.bytes.size() < std::size_t{16} << 20) {
      const std::optional<NumberedLine> line = pull();
      if (!line) break;
      batch.bytes += line->first;
      batch.starts.push_back(batch.bytes.size());
      batch.numbers.push_back(line->second);
    }
    batch.share_read = share_read();
  }

  /// False at or after the line that ends the rows.
  bool move_to(std::string_view line, Index number) {
    if (reached_end_line_) return false;
    text_ = line;
    number_ = number;
    reached_end_line_ =
        !end_line_.empty() && text_.substr(0, end_line_.size() + 1).find(end_line_) < 2;
    return !reached_end_line_;
  }

  /// The line that `next_line` moved to; valid until the reader is used or moved.
  [[nodiscard]] std::string_view text() const { return text_; }

  /// Returns whether any cell of that line holds anything.
  bool split_line(Cells& cells) {
    line_ = text_;
    if (!split(line_, separator_, cells)) {
      if (cells.size() == max_columns)
        fail(
            "the row has over 2 million cells; check that this is a table, with the samples in its "
            "columns");
      fail("a quoted cell does not end where the cell does; close the quote,",
           " double any quote inside it, and remove line breaks from it");
    }
    return std::any_of(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); });
  }

  /// Splits only the first `length` bytes of that line; false if their quotes are bad.
  bool split_start(std::size_t length, Cells& cells) {
    line_ = text_.substr(0, length);
    return split(line_, separator_, cells);
  }

  [[nodiscard]] double share_read() const { return lines_.share_read(); }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] Index line() const { return number_; }

  template <Printable... Parts>
  [[noreturn]] void fail_on(Index line, const Parts&... parts) const {
    Check{lines_.place(line)}.fail(parts...);
  }

  template <Printable... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    fail_on(number_, parts...);
  }

 private:
  using NumberedLine = std::pair<std::string_view, Index>;

  std::optional<NumberedLine> pull() {
    if (ahead_.empty()) {
      const auto line = lines_.next();
      return line ? std::optional(NumberedLine{*line, lines_.number()}) : std::nullopt;
    }
    const Index number = ahead_.front().second;
    held_ = std::move(ahead_.front().first);
    ahead_.pop_front();
    return NumberedLine{held_, number};
  }

  static bool is_blank(std::string_view line) {
    return line.find_first_not_of(" \t,;\"") == std::string_view::npos;
  }

  /// Excel's "sep=;" line.
  static char stated_separator(std::string_view line) {
    if (line.size() == 7 && line.starts_with('"')) line = line.substr(1, 5);
    return line.size() == 5 && is_one_of(line.substr(0, 4), {"sep="}) ? line[4] : '\0';
  }

  /// How many rows this separator splits alike.
  [[nodiscard]] Index votes_for(char separator, Shape shape) const {
    std::map<std::size_t, Index> votes;
    Index most = 0;
    Cells row;
    for (const auto& entry : ahead_) {
      std::string line = entry.first;
      const std::size_t least = shape == Shape::ragged ? 3 : 2;
      if (!split(line, separator, row) || row.size() < least || row.front().starts_with('#'))
        continue;
      most = std::max(most, ++votes[shape == Shape::ragged ? least : row.size()]);
    }
    return most;
  }

  /// The first separator that splits most rows alike; titles and comments are outvoted.
  [[nodiscard]] char likeliest_separator(Shape shape) const {
    char best = '\t';
    Index most_votes = 0;
    for (const char candidate : {'\t', ';', ',', ' ', '|'}) {
      if (most_votes == std::ssize(ahead_)) break;
      // Spaces occur in any prose, so they need twice the votes.
      const Index votes = votes_for(candidate, shape);
      if (votes > (candidate == ' ' ? 2 : 1) * most_votes) {
        best = candidate;
        most_votes = votes;
      }
    }
    return best;
  }

  LineReader lines_;
  std::deque<std::pair<std::string, Index>> ahead_;  ///< Lines with their numbers.
  char separator_ = 0;
  std::string held_;  ///< The present line, if it came from `ahead_`.
  std::string_view text_;
  std::string line_;  ///< The copy of it that the cells point into.
  Index number_ = 0;
  std::string end_line_;
  bool reached_end_line_ = false;
};

}  // namespace factome::io
