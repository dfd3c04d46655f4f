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

inline void write_matrices(Run& run, const std::vector<MatrixTable>& tables, const Names& samples) {
  for (const MatrixTable& table : tables) {
    io::write_matrix(run.file(table.file), table.values, table.ids, samples,
                     run.execution("Writing " + table.file));
  }
}

}  // namespace factome::cli
