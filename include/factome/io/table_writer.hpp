#pragma once
#include <algorithm>
#include <factome/core/execution.hpp>
#include <factome/core/in_order.hpp>
#include <factome/io/file.hpp>
#include <factome/io/table_text.hpp>
#include <functional>
#include <vector>

namespace factome::io {

/// Writes a `TableText` to a file as it grows.
class TableWriter {
 public:
  explicit TableWriter(const Path& path) : file_(path) {}

  template <Writable... Parts>
  void row(const Parts&... parts) {
    text_.row(parts...);
    if (text_.bytes().size() > std::size_t{1} << 16) flush();
  }

  /// Calls `add_rows(part, text)` for each part in parallel, and writes the parts in their order.
  /// After cancellation the file is incomplete.
  void parts(Index count, const Execution& execution,
             const std::function<void(Index, TableText&)>& add_rows) {
    flush();
    std::vector<TableText> texts(slot_count(execution.threads));
    const auto format = [&](Index part, Index slot) {
      texts[slot].clear();
      add_rows(part, texts[slot]);
    };
    const auto write = [&](Index slot) {
      file_.write(texts[slot].bytes());
      return true;
    };
    parallel_in_order(count, execution, {.work = format, .finish = write});
  }

  /// As `parts`, for `count` rows: `add_rows(first, end, text)` gets `step` of them at most.
  void row_ranges(Index count, Index step, const Execution& execution,
                  const std::function<void(Index, Index, TableText&)>& add_rows) {
    parts((count + step - 1) / step, execution, [&](Index part, TableText& text) {
      add_rows(part * step, std::min(count, (part + 1) * step), text);
    });
  }

  /// A row for each id, with its row of values.
  template <std::floating_point Scalar>
  void rows(const Names& ids, const MatrixView<Scalar>& values, const Execution& execution = {}) {
    const Index step = std::max(Index{8}, 65'536 / (values.cols() + 1));
    row_ranges(values.rows(), step, execution, [&](Index first, Index end, TableText& text) {
      const Matrix<Scalar> tile = values.middleRows(first, end - first);
      for (Index row = 0; row < tile.rows(); ++row) text.row(ids[first + row], tile.row(row));
    });
  }

  /// Without this call the file is incomplete.
  void close() {
    flush();
    file_.close();
  }

 private:
  void flush() {
    file_.write(text_.bytes());
    text_.clear();
  }

  OutputFile file_;
  TableText text_;
};

}  // namespace factome::io
