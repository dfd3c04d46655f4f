#pragma once
#include <algorithm>
#include <factome/io/matrix.hpp>
#include <span>
#include <string>
#include <vector>

#include "common/run.hpp"

namespace factome::cli {

struct MatrixTable {
  std::string file;
  const Matrix<double>& values;
  const Names& ids;
};

/// The system writes to a file on one thread only, so tables of one size get a thread each.
inline void write_alike(Run& run, std::span<const MatrixTable> tables, const Names& samples) {
  const Index count = std::ssize(tables);
  const Execution execution = run.execution(
      text("Writing ", tables.front().file, count > 1 ? text(" and ", count - 1, " more") : ""));
  std::vector<Path> paths;
  for (const MatrixTable& table : tables) paths.push_back(run.file(table.file));
  parallel_for(count, execution, [&](Index item, Monitor& monitor) {
    io::write_matrix(paths[item], tables[item].values, tables[item].ids, samples,
                     count == 1 ? execution : monitor.nested());
  });
}

inline void write_matrices(Run& run, const std::vector<MatrixTable>& tables, const Names& samples) {
  for (auto first = tables.begin(), last = first; first != tables.end(); first = last) {
    last = std::find_if(first, tables.end(), [&](const MatrixTable& table) {
      return table.values.size() != first->values.size();
    });
    write_alike(run, {first, last}, samples);
  }
}

}  // namespace factome::cli
