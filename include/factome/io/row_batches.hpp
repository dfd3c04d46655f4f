#pragma once
#include <algorithm>
#include <atomic>
#include <concepts>
#include <exception>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/io/limits.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/rows.hpp>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

// The numbers of a matrix are parsed in parallel, a batch of lines at a time. In its turn a thread
// passes on its batch and reads its next, so that the text stays in that thread's cache.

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
  const Index length = std::clamp((Index{1} << 17) / count, Index{8}, Index{8192});
  const char separator = rows.separator();
  // Threads read ahead, but a fault in the lines before must be the one that is reported.
  std::exception_ptr unreadable;
  const auto fetch = [&](RowBatch<Scalar>& batch) {
    try {
      if (!unreadable) rows.take_lines(length, batch.lines);
    } catch (const InvalidInput&) {
      unreadable = std::current_exception();
    }
    if (unreadable) batch.lines = {};
    batch.values.resize(count, batch.lines.size());
    batch.value_starts.assign(batch.lines.size(), 0);
  };
  std::vector<RowBatch<Scalar>> batches(lead > 0 ? thread_count(execution) : 1);
  Index under_way = 0;
  for (RowBatch<Scalar>& batch : batches) {
    fetch(batch);
    under_way += batch.lines.size() > 0 ? 1 : 0;
  }
  const Index most_batches = under_way < std::ssize(batches) ? under_way : max_lines;

  std::atomic<Index> thousandths = 0;
  const auto report = [&](Index, Index) {
    return !execution.progress || execution.progress(thousandths, 1000);
  };
  const auto parse = [&](Index, Index slot) {
    for (Index line = 0; lead > 0 && line < batches[slot].lines.size(); ++line)
      batches[slot].parse(line, lead, separator);
  };
  const auto pass_on = [&](Index slot) {
    RowBatch<Scalar>& batch = batches[slot];
    use(batch);
    thousandths = static_cast<Index>(999 * batch.lines.share_read);
    fetch(batch);
    under_way -= batch.lines.size() > 0 ? 0 : 1;
    return under_way > 0;
  };
  parallel_in_order(most_batches, {static_cast<int>(batches.size()), report}, parse, pass_on);
  if (under_way > 0) throw factome::detail::Cancelled();
  if (unreadable) std::rethrow_exception(unreadable);
  if (execution.progress) execution.progress(1, 1);
}

}  // namespace factome::io::detail
