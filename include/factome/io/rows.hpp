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

/// The rows of a delimited file that hold anything. The separator is taken from the first lines.
class RowReader {
 public:
  RowReader(const Path& path, Shape shape) : RowReader(InputFile(path), shape) {}

  RowReader(InputFile file, Shape shape) : lines_(std::move(file)) {
    for (std::size_t bytes = 0; ahead_.size() < 64 && bytes < LineReader::max_line_bytes;) {
      const auto line = lines_.next();
      if (!line) break;
      if (const char stated = stated_separator(*line); stated != 0 && ahead_.empty()) {
        separator_ = stated;
      } else if (line->find_first_not_of(" \t,;\"") != std::string_view::npos) {
        ahead_.emplace_back(*line, lines_.number());
        bytes += line->size();
      }
    }
    if (ahead_.empty()) Check{name()}.fail("is empty; check that it was saved");
    if (separator_ == 0) separator_ = likeliest_separator(shape);
  }

  /// The first rows, without consuming them. A row with bad quotes has one cell.
  [[nodiscard]] std::vector<Names> preview() const { return preview(separator_); }

  /// Passes over so many rows of the preview.
  void skip(Index rows) { ahead_.erase(ahead_.begin(), ahead_.begin() + rows); }

  /// False at the end. The cells are valid until the next call.
  bool next(Cells& cells) {
    while (next_line()) {
      if (!split(line_, separator_, cells)) {
        fail("a quoted cell does not end where the cell does; close the quote,",
             " double any quote inside it, and remove line breaks from it");
      }
      if (std::any_of(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); }))
        return true;
    }
    return false;
  }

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
  /// Excel's "sep=;" line.
  static char stated_separator(std::string_view line) {
    if (line.size() == 7 && line.starts_with('"')) line = line.substr(1, 5);
    return line.size() == 5 && genome::is_one_of(line.substr(0, 4), {"sep="}) ? line[4] : '\0';
  }

  [[nodiscard]] std::vector<Names> preview(char separator) const {
    std::vector<Names> rows;
    Cells cells;
    for (const auto& entry : ahead_) {
      std::string line = entry.first;
      rows.push_back(split(line, separator, cells) ? Names(cells.begin(), cells.end())
                                                   : Names{entry.first});
    }
    return rows;
  }

  /// How many rows this separator splits alike.
  [[nodiscard]] Index votes_for(char separator, Shape shape) const {
    std::map<std::size_t, Index> votes;
    Index most = 0;
    for (const Names& row : preview(separator)) {
      const std::size_t least = shape == Shape::ragged ? 3 : 2;
      if (row.size() < least || row.front().starts_with('#')) continue;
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

  bool next_line() {
    if (!ahead_.empty()) {
      std::tie(line_, number_) = std::move(ahead_.front());
      ahead_.pop_front();
      return true;
    }
    const auto line = lines_.next();
    if (!line) return false;
    line_ = *line;
    number_ = lines_.number();
    return true;
  }

  LineReader lines_;
  std::deque<std::pair<std::string, Index>> ahead_;  ///< Lines with their numbers.
  char separator_ = 0;
  std::string line_;
  Index number_ = 0;
};

}  // namespace factome::io
