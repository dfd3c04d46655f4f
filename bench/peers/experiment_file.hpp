#pragma once
#include <factome/cfa/design.hpp>
#include <filesystem>
#include <fstream>

// Hands an experiment to R as raw doubles, which experiment_file.R reads; text would take minutes.

namespace factome::peers {

/// Writes the values, and then a design whose last coefficient is the first contrast.
inline void write_experiment(const std::filesystem::path& path, const Matrix<double>& values,
                             const cfa::Design& design) {
  using namespace cfa::detail;
  const Model model = orthonormal(model_of(design));
  const Matrix<double> turned = times(model.effects, orthogonal_completion(model.contrasts.col(0)));
  const Matrix<double> columns = side_by_side(model.nuisance, turned.rowwise().reverse());

  std::ofstream file(path, std::ios::binary);
  const auto write = [&](const double* numbers, Index count) {
    file.write(reinterpret_cast<const char*>(numbers), count * Index{sizeof(double)});
  };
  for (const Matrix<double>* matrix : {&values, &columns}) {
    const Eigen::Vector2d size(matrix->rows(), matrix->cols());
    write(size.data(), 2);
    write(matrix->data(), matrix->size());
  }
}

}  // namespace factome::peers
