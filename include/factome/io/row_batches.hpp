#pragma once
#include <algorithm>
#include <atomic>
#include <concepts>
#include <factome/core/execution.hpp>
#include <factome/core/in_order.hpp>
#include <factome/core/matrix.hpp>
#include <factome/io/limits.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/rows.hpp>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

// The numbers of a matrix are parsed in parallel, a batch of lines at a time. While one thread
// takes lines from the file, another may pass on a batch.

namespace factome::io::detail {

template <std::floating_point Scalar>
struct RowBatch {
  LineBatch lines;
  Matrix<Scalar> values;  ///< One line a column.
  /// For each line, where its values start; 0 unless they are all plain numbers, and parsed.
  std::vector<std::size_t> value_starts;

  /// @param lead The cells before the values.
  void parse(Index line, Index lead, char separator) {
    const std::string_view cells = lines[line];
    std::size_t start = 0;
    for (Index cell = 0; cell < lead; ++cell) {
      start = cells.find(separator, start) + 1;
      if (start == 0) return;
    }
    if (read_plain_numbers(cells.substr(start), separator,
                           std::span(values.col(line).data(), values.rows())))
      value_starts[line] = start;
  }
};

/// Calls `use` for all remaining lines, batch by batch, and never twice at once.
/// @param lead The cells before the `count` values that end each line; 0 to parse nothing.
/// @throws Cancelled
template <std::floating_point Scalar>
void for_each_batch(RowReader& rows, Index lead, Index count, const Execution& execution,
                    const std::function<void(RowBatch<Scalar>&)>& use) {
  const Index length = std::clamp((Index{1} << 16) / count, Index{8}, Index{8192});
  const char separator = rows.separator();
  // A file that is read already is too small to repay starting a thread.
  const int threads = lead > 0 && rows.share_read() < 1 ? execution.threads : 1;
  std::vector<RowBatch<Scalar>> batches(slot_count(threads));
  std::atomic<Index> thousandths = 0;
  bool ended = false;

  const auto report = [&](Index, Index) {
    return !execution.progress || execution.progress(thousandths, 1000);
  };
  const auto fetch = [&](Index slot) { rows.take_lines(length, batches[slot].lines); };
  const auto parse = [&](Index, Index slot) {
    RowBatch<Scalar>& batch = batches[slot];
    batch.values.resize(count, batch.lines.size());
    batch.value_starts.assign(batch.lines.size(), 0);
    for (Index line = 0; lead > 0 && line < batch.lines.size(); ++line)
      batch.parse(line, lead, separator);
  };
  const auto pass_on = [&](Index slot) {
    RowBatch<Scalar>& batch = batches[slot];
    if (batch.lines.size() > 0) use(batch);
    thousandths = static_cast<Index>(999 * batch.lines.share_read);
    ended = batch.lines.size() == 0 || rows.reached_end_line();
    return !ended;
  };
  parallel_in_order(max_lines, {threads, report}, {fetch, parse, pass_on});
  if (!ended) throw factome::detail::Cancelled();
  if (execution.progress) execution.progress(1, 1);
}

}  // namespace factome::io::detail
