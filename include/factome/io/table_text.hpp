#pragma once
#include <algorithm>
#include <concepts>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/text.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/format_number.hpp>
#include <string>
#include <string_view>

namespace factome::io {

/// One cell, or several.
template <class Type>
concept Writable = Printable<Type> || std::same_as<Type, Names> || RealMatrix<Type>;

/// Rows of tab-separated text: numbers with 10 significant digits, NaN as NA. Text stays text:
/// it is quoted where needed, and what a spreadsheet would run gets a leading apostrophe.
/// Threads fill neighbouring ones, which therefore share no cache line.
class alignas(128) TableText {
 public:
  template <Writable... Parts>
  void row(const Parts&... parts) {
    (add(parts), ...);
    if (size_ > 0) buffer_[size_ - 1] = '\n';
  }

  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  char* room(std::size_t bytes) {
    if (size_ + bytes > buffer_.size()) buffer_.resize(2 * (size_ + bytes));
    return &buffer_[size_];
  }

  void end_cell(char* end) {
    *end = '\t';
    size_ = end + 1 - buffer_.data();
  }

  void add(std::string_view cell) {
    const bool quoted = std::any_of(cell.begin(), cell.end(), [](char byte) {
      return byte == '"' || byte == '\t' || byte == '\n' || byte == '\r';
    });
    char* out = room(2 * cell.size() + 4);
    if (quoted) *out++ = '"';
    if (is_formula(cell)) *out++ = '\'';
    for (const char byte : cell) {
      if (byte == '"') *out++ = byte;
      *out++ = byte;
    }
    if (quoted) *out++ = '"';
    end_cell(out);
  }

  void add(const Names& cells) {
    for (const std::string& cell : cells) add(cell);
  }

  template <std::integral Whole>
  void add(Whole value) {
    char* const out = room(number_room);
    end_cell(std::to_chars(out, out + number_room, +value).ptr);
  }

  void add(double value) { end_cell(decimals_.format(value, room(number_room))); }

  template <RealMatrix Values>
  void add(const Values& values) {
    if (values.size() == 0) return;
    char* out = room(values.size() * number_room);
    for (Index first = 0; first < values.size(); first += Decimals::capacity) {
      const Index count = std::min(Decimals::capacity, values.size() - first);
      for (Index place = 0; place < count; ++place) decimals_.round(place, values(first + place));
      decimals_.spell(count);
      for (Index place = 0; place < count; ++place) {
        out = decimals_.write(place, out);
        *out++ = '\t';
      }
    }
    end_cell(out - 1);
  }

  Decimals decimals_;
  std::string buffer_;
  std::size_t size_ = 0;
};

}  // namespace factome::io
