#pragma once
#include <algorithm>
#include <array>
#include <concepts>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <factome/io/numbers.hpp>
#include <factome/io/rows.hpp>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

// The numbers of a matrix are parsed in parallel, a batch of lines at a time. Meanwhile one thread
// passes on the batch before, in order, and reads the batch after.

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
  constexpr Index parts = 16;
  const Index length = std::clamp((Index{1} << 18) / count, Index{8}, Index{16'384});
  const char separator = rows.separator();
  const auto fetch = [&](RowBatch<Scalar>& batch) {
    rows.take_lines(length, batch.lines);
    batch.values.resize(count, batch.lines.size());
    batch.value_starts.assign(batch.lines.size(), 0);
  };
  std::array<RowBatch<Scalar>, 2> batches;
  fetch(batches[0]);
  Index turn = 0;
  for (; batches.at(turn % 2).lines.size() > 0; ++turn) {
    RowBatch<Scalar>& present = batches.at(turn % 2);
    RowBatch<Scalar>& other = batches.at(1 - turn % 2);
    const auto thousandths = static_cast<Index>(999 * present.lines.share_read);
    if (execution.progress && !execution.progress(thousandths, 1000))
      throw factome::detail::Cancelled();
    const Index size = present.lines.size();
    parallel_for(
        lead > 0 ? 1 + parts : 1, {.threads = execution.threads}, [&](Index item, Monitor&) {
          if (item > 0) {
            for (Index line = (item - 1) * size / parts; line < item * size / parts; ++line)
              present.parse(line, lead, separator);
            return;
          }
          if (turn > 0) use(other);
          fetch(other);
        });
  }
  if (turn > 0) use(batches.at(1 - turn % 2));
  if (execution.progress) execution.progress(1, 1);
}

}  // namespace factome::io::detail
