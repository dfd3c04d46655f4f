#pragma once
#include <algorithm>
#include <charconv>
#include <factome/core/check.hpp>
#include <factome/io/cells.hpp>
#include <string>
#include <string_view>

namespace factome::io::detail {

/// The text of a CEL or CDF file: [sections] of "Key=Value" lines and of tab-separated rows.
class SectionReader {
 public:
  SectionReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  /// Moves to the next line that holds anything; false at the end.
  bool next() {
    do {
      if (rest_.empty()) return false;
      const std::size_t end = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
      line_ = rest_.substr(0, end);
      rest_.remove_prefix(end);
      while (!line_.empty() && (line_.back() == '\n' || line_.back() == '\r'))
        line_.remove_suffix(1);
      ++number_;
    } while (line_.empty());
    return true;
  }

  /// Moves to the next line, which must exist.
  std::string_view expect(std::string_view what) {
    if (!next()) fail("the file ends before ", what, "; download or copy it again");
    return line_;
  }

  /// Moves to the line that starts so, and returns the rest. A key is sought in this section only.
  std::string_view find(std::string_view start) {
    while (!expect(start).starts_with(start)) {
      if (line_.starts_with('[') && !start.starts_with('['))
        fail("the section before this one lacks ", start, "; download or copy the file again");
    }
    return line_.substr(start.size());
  }

  /// Takes a whole number from 0 to `most` off the front of `cells`.
  Index take_count(std::string_view& cells, std::string_view what, Index most) const {
    skip_blanks(cells);
    Index value = -1;
    const char* const first = cells.data();
    cells.remove_prefix(std::from_chars(first, first + cells.size(), value).ptr - first);
    if (value < 0 || value > most) {
      fail(what, " in \"", line_.substr(0, 60), "\" is not a whole number from 0 to ", most,
           "; the file is damaged, so download or copy it again");
    }
    return value;
  }

  [[nodiscard]] Index count(std::string_view cell, std::string_view what, Index most) const {
    return take_count(cell, what, most);
  }

  Index count_of(std::string_view key, Index most) { return count(find(key), "the value", most); }

  /// The number of lines that a key announces; each needs bytes of the file.
  Index find_count(std::string_view key) {
    const Index lines = count_of(key, std::numeric_limits<Index>::max());
    if (lines > std::ssize(rest_))
      fail(key, lines,
           " exceeds the file, which is cut short or damaged; download or copy it again");
    return lines;
  }

  static void skip_blanks(std::string_view& cells) {
    while (!cells.empty() && (cells.front() == ' ' || cells.front() == '\t'))
      cells.remove_prefix(1);
  }

  [[nodiscard]] std::string_view line() const { return line_; }

  template <Printable... Parts>
  [[noreturn, gnu::noinline]] void fail(const Parts&... parts) const {
    Check{text(name_, ':', number_)}.fail(parts...);
  }

 private:
  std::string_view rest_;
  std::string_view name_;
  std::string_view line_;
  Index number_ = 0;
};

/// Text up to its first NUL.
inline std::string before_padding(std::string_view bytes) {
  return std::string(bytes.substr(0, bytes.find('\0')));
}

/// The largest chips have sides of under 3,000 cells.
inline constexpr Index max_chip_side = 32'767;

}  // namespace factome::io::detail
