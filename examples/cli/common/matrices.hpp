#pragma once
#include <factome/io/matrix.hpp>
#include <string>
#include <vector>

#include "common/run.hpp"

namespace factome::cli {

struct MatrixTable {
  std::string file;
  const Matrix<double>& values;
  const Names& ids;
};

/// In parallel, since formatting numbers can take as long as fitting a model.
inline void write_matrices(Run& run, const std::vector<MatrixTable>& tables, const Names& samples) {
  std::vector<Path> paths;
  paths.reserve(tables.size());
  for (const MatrixTable& table : tables) paths.push_back(run.file(table.file));
  parallel_for(std::ssize(tables), run.execution("Writing"), [&](Index table, Monitor&) {
    io::write_matrix(paths[table], tables[table].values, tables[table].ids, samples);
  });
}

}  // namespace factome::cli
