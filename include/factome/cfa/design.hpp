#pragma once
#include <factome/cfa/small_matrices.hpp>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/subspace.hpp>

namespace factome::cfa {

/// What was done to each array. `hybridisation_design` and `group_design` build one from names.
struct Design {
  Matrix<double> effects;         ///< Arrays x effects of interest; columns may be redundant.
  Matrix<double> contrasts = {};  ///< Effects x contrasts; if empty, confirmed factors are tested.
  Matrix<double> nuisance = {};   ///< Arrays x batches and covariates.
  bool intercept = true;          ///< Each gene has its own level, or its own dye bias.

  /// Arrays with the same label are technical replicates, and are averaged; empty for none.
  Indices replicates = {};

  // For those who print the result; `fit` needs no names.
  Names effect_names = {};
  Names contrast_names = {};
};

namespace detail {

/// A linear model of one gene. Contrast c is the sum of c[j] times the coefficient of effect j.
struct Model {
  Matrix<double> nuisance;
  Matrix<double> effects;
  Matrix<double> contrasts;

  [[nodiscard]] Index residual_df() const {
    return effects.rows() - nuisance.cols() - effects.cols();
  }

  /// For an orthonormal model, the weights of the arrays in each contrast's estimate.
  [[nodiscard]] Matrix<double> estimators() const { return times(effects, contrasts); }

  [[nodiscard]] Matrix<double> columns() const { return side_by_side(nuisance, effects); }
};

/// The same model on orthonormal columns, without the redundant ones.
inline Model orthonormal(const Model& model) {
  const Matrix<double> basis = orthonormalise(model.columns());
  const auto independent = [&](Index first, Index count) {
    Indices columns = all_indices(count);
    std::erase_if(columns, [&](Index column) { return basis.col(first + column).norm() == 0; });
    return columns;
  };
  const Indices kept = independent(model.nuisance.cols(), model.effects.cols());
  Model result{pick_columns(basis, independent(0, model.nuisance.cols())),
               pick_columns(basis.rightCols(model.effects.cols()), kept),
               pick_rows(model.contrasts, kept)};

  // The old effects are the new ones times an upper triangle; contrasts follow by substitution.
  const Matrix<double> triangle =
      transpose_times(result.effects, pick_columns(model.effects, kept));
  for (Index effect = 0; effect < triangle.cols(); ++effect) {
    for (Index before = 0; before < effect; ++before) {
      result.contrasts.row(effect) -= triangle(before, effect) * result.contrasts.row(before);
    }
    result.contrasts.row(effect) /= triangle(effect, effect);
  }
  return result;
}

/// The model of arrays that are divided by their scales.
inline Model divide_arrays(const Model& model, const Vector<double>& scales) {
  return {divide_rows(model.nuisance, scales), divide_rows(model.effects, scales), model.contrasts};
}

/// The contrasts that no weighting of the arrays estimates without bias.
inline Indices inestimable_contrasts(const Model& model) {
  const Matrix<double> bias =
      transpose_times(model.effects, orthonormal(model).estimators()) - model.contrasts;
  Indices contrasts = all_indices(bias.cols());
  std::erase_if(contrasts, [&](Index contrast) {
    return bias.col(contrast).norm() < 1e-7 * model.contrasts.col(contrast).norm();
  });
  return contrasts;
}

inline Model model_of(const Design& design) {
  const Matrix<double> ones = Matrix<double>::Ones(design.effects.rows(), design.intercept ? 1 : 0);
  return {
      side_by_side(ones, design.nuisance), design.effects,
      design.contrasts.size() > 0 ? design.contrasts : Matrix<double>(design.effects.cols(), 0)};
}

inline void check_design(const Check& check, const Design& design, Index arrays) {
  check.one_each("each effect", design.effects.rows(), arrays, "arrays");
  if (design.nuisance.cols() > 0)
    check.one_each("each nuisance", design.nuisance.rows(), arrays, "arrays");
  check.none_or_one_each("replicates", std::ssize(design.replicates), arrays, "arrays");
  if (design.contrasts.size() > 0 && design.contrasts.rows() != design.effects.cols()) {
    check.fail("the contrasts have ", design.contrasts.rows(), " rows for ", design.effects.cols(),
               " effects; give each contrast as a column with a weight for each effect");
  }
  check.finite("effects", design.effects);
  check.finite("nuisance", design.nuisance);
  check.finite("contrasts", design.contrasts);
}

/// The orthonormal model, if it leaves something to test and noise to test it against.
inline Model testable(const Check& check, const Model& model) {
  if (const Indices bad = inestimable_contrasts(model); !bad.empty()) {
    check.fail("contrast ", bad.front() + 1,
               " cannot be estimated: it is zero, or cannot be told from the intercept,"
               " the nuisance or another effect; drop it, or add arrays that separate them");
  }
  Model result = orthonormal(model);
  if (result.effects.cols() == 0) {
    check.fail("no effect can be told from the intercept and the nuisance; add arrays that differ");
  }
  if (result.residual_df() < 2) {
    check.fail("the design spends ", result.columns().cols(), " of its ", result.effects.rows(),
               " independent arrays on effects, batches and the intercept, and 2 must be left to"
               " measure noise; add replicates, or adjust for less");
  }
  return result;
}

}  // namespace detail
}  // namespace factome::cfa
