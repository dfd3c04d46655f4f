#pragma once
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <string>
#include <vector>

namespace factome {

using Names = std::vector<std::string>;

/// A matrix with the names that travel beside it. Models take `values` and know no names.
template <std::floating_point Scalar = double>
struct LabelledMatrix {
  Matrix<Scalar> values;  ///< Features x samples; NaN for missing.
  Names features;
  Names samples;
};

/// The chosen features and samples, in the given order.
template <std::floating_point Scalar>
[[nodiscard]] LabelledMatrix<Scalar> pick(const LabelledMatrix<Scalar>& matrix,
                                          const Indices& features, const Indices& samples) {
  return {matrix.values(features, samples), pick(matrix.features, features),
          pick(matrix.samples, samples)};
}

}  // namespace factome
