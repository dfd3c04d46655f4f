#pragma once
#include <fast_float/fast_float.h>

#include <algorithm>
#include <factome/core/text.hpp>
#include <factome/io/limits.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What one line and one cell of delimited text mean.

namespace factome::io {

using Cells = std::vector<std::string_view>;

[[nodiscard]] inline std::string_view trim(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t'; };
  while (!cell.empty() && (is_blank(cell.front()) || cell.starts_with(no_break_space))) {
    cell.remove_prefix(is_blank(cell.front()) ? 1 : 2);
  }
  while (!cell.empty() && (is_blank(cell.back()) || cell.ends_with(no_break_space))) {
    cell.remove_suffix(is_blank(cell.back()) ? 1 : 2);
  }
  return cell;
}

namespace detail {

/// Undoubles the quotes of the cell that opens at `at`, in place, and moves `at` past its end.
inline std::optional<std::string_view> unquote(std::string& line, std::size_t& at) {
  const std::size_t first = ++at;
  for (std::size_t written = first; at < line.size(); line[written++] = line[at++]) {
    if (line[at] != '"') continue;
    if (line[++at] != '"') return std::string_view(&line[first], written - first);
  }
  return std::nullopt;
}

}  // namespace detail

/// Splits a line into trimmed, unquoted cells, which point into it. The separator ' ' stands for
/// any run of spaces. Returns false if a quote is left open, text follows a closing one, or there
/// are too many cells.
[[nodiscard]] inline bool split(std::string& line, char separator, Cells& cells) {
  cells.clear();
  const auto cell_end = [&](std::size_t from) {
    while (from < line.size() && line[from] != separator) ++from;
    return from;
  };
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (line[at] == ' ') ++at;
    if (separator == ' ' && at == line.size()) break;
    if (cells.size() == max_columns) return false;
    const bool opens = line[at] == '"';
    const auto quoted = opens ? detail::unquote(line, at) : std::nullopt;
    if (opens && !quoted) return false;
    const std::size_t end = cell_end(at);
    const std::string_view plain = trim({line.data() + at, end - at});
    if (quoted && !plain.empty()) return false;
    cells.push_back(quoted ? trim(*quoted) : plain);
    at = end;
  }
  return true;
}

[[nodiscard]] inline bool is_missing(std::string_view cell) {
  return cell.empty() || cell == "NA" ||
         is_one_of(cell, {"na", "nan", "n/a", "#n/a", "null", "[not available]"});
}

/// The number that fills the cell, in any locale.
[[nodiscard]] inline std::optional<double> parse_number(std::string_view cell,
                                                        char decimal_mark = '.') {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const char* const first = cell.data();
  const char* const end = first + cell.size();
  const auto parsed = fast_float::from_chars_advanced(
      first, end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return value;
}

[[nodiscard]] inline bool names_total(std::string_view cell) {
  return is_one_of(cell, {"total", "totals", "grand total"});
}

[[nodiscard]] inline bool is_number(std::string_view cell) {
  return parse_number(cell).has_value() || parse_number(cell, ',').has_value();
}

/// Whether a spreadsheet would run the cell as a formula, once leading apostrophes are gone.
[[nodiscard]] inline bool is_formula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
  return cell.find_first_of("=+-@") == 0 && !parse_number(cell);
}

/// The text of a cell, less the apostrophe with which `TableWriter` disarms a formula.
[[nodiscard]] inline std::string cell_text(std::string_view cell) {
  return std::string(cell.starts_with('\'') && is_formula(cell) ? cell.substr(1) : cell);
}

}  // namespace factome::io
