#pragma once
#include <cmath>
#include <concepts>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/text.hpp>
#include <factome/io/cells.hpp>
#include <factome/io/file.hpp>
#include <string>
#include <string_view>

namespace factome::io {

/// One cell, or several.
template <class Type>
concept Writable = Printable<Type> || std::same_as<Type, Names> || RealMatrix<Type>;

/// Writes tab-separated text: numbers with 10 significant digits, NaN as NA. Text stays text:
/// it is quoted where needed, and what a spreadsheet would run gets a leading apostrophe.
class TableWriter {
 public:
  explicit TableWriter(const Path& path) : file_(path) {}

  template <Writable... Parts>
  void row(const Parts&... parts) {
    (add(parts), ...);
    buffer_.back() = '\n';
    if (buffer_.size() > std::size_t{1} << 16) flush();
  }

  /// Without this call the file is incomplete.
  void close() {
    flush();
    file_.close();
  }

 private:
  void add(std::string_view cell) {
    const bool quoted = cell.find_first_of("\t\n\r\"") != std::string_view::npos;
    if (quoted) buffer_ += '"';
    if (is_formula(cell)) buffer_ += '\'';
    for (const char byte : cell) buffer_.append(byte == '"' ? 2 : 1, byte);
    buffer_ += quoted ? "\"\t" : "\t";
  }

  void add(const Names& cells) {
    for (const std::string& cell : cells) add(cell);
  }

  template <std::integral Number>
  void add(Number value) {
    append(buffer_, value);
    buffer_ += '\t';
  }

  void add(double value) {
    if (std::isnan(value)) {
      buffer_ += "NA";
    } else {
      append_number(buffer_, value + 0, 10);  // Adding 0 turns -0 into 0.
    }
    buffer_ += '\t';
  }

  template <RealMatrix Values>
  void add(const Values& values) {
    for (Index index = 0; index < values.size(); ++index) add(values(index));
  }

  void flush() {
    file_.write(buffer_);
    buffer_.clear();
  }

  OutputFile file_;
  std::string buffer_;
};

}  // namespace factome::io
