#pragma once
#include <factome/cfa/data.hpp>
#include <factome/cfa/design.hpp>
#include <factome/cfa/gaps.hpp>
#include <factome/cfa/projection.hpp>
#include <factome/cfa/small_matrices.hpp>
#include <factome/stats/variance_prior.hpp>

// The calibrated rule, step 1: fit every gene, given the noise of the arrays.

namespace factome::cfa::detail {

/// Divided by `scales`, a gene's noise has its variance times I + artefacts artefacts'.
struct ArrayNoise {
  Vector<double> scales;
  Matrix<double> artefacts;  ///< Arrays x artefacts.
};

/// Generalised least squares as ordinary least squares: each artefact becomes a column of nuisance,
/// with one more array that measures its loading as zero. Without those arrays each artefact would
/// cost a degree of freedom, which a small experiment cannot spare.
inline Model whitened(const Model& model, const ArrayNoise& noise) {
  Model extended = divide_arrays(model, noise.scales);
  const Index count = noise.artefacts.cols();
  const Index rows = noise.scales.size() + count;
  extended.nuisance = side_by_side(extended.nuisance, noise.artefacts);
  resize_rows(extended.nuisance, rows);
  resize_rows(extended.effects, rows);
  extended.nuisance.bottomRightCorner(count, count).setIdentity();
  return orthonormal(extended);
}

/// One entry for each gene. `squares` and `df` are NaN for one with too few values.
struct GeneFits {
  Matrix<double> estimates;        ///< Genes x contrasts.
  Matrix<double> unit_variances;   ///< Of the estimates, were the gene's variance 1.
  Vector<double> response;         ///< The sum of squares of all effects.
  Vector<double> squares;          ///< That of the residuals.
  Vector<double> df;               ///< Their degrees of freedom.
  stats::VariancePrior prior;      ///< What all genes say about each one's variance.
  Matrix<double> lost_covariance;  ///< See `Imputation`.
  Matrix<double> residual_maker;   ///< See `GapCovariance`.

  [[nodiscard]] tiles::Rows all() const { return {0, df.size()}; }

  /// Of some genes: the residuals and the prior together.
  [[nodiscard]] auto pooled_squares(tiles::Rows genes) const {
    return prior.df * prior.variances.array().segment(genes.first, genes.count) +
           squares.array().segment(genes.first, genes.count);
  }
  [[nodiscard]] auto pooled_df(tiles::Rows genes) const {
    return df.array().segment(genes.first, genes.count) + prior.df;
  }

  /// One over their variances.
  [[nodiscard]] Eigen::ArrayXd precisions(tiles::Rows genes) const {
    return pooled_df(genes) / pooled_squares(genes);
  }
};

/// The sums of squares and the estimates, for values without gaps.
/// @param basis Of the whitened model, for the real arrays.
inline void regress(const Matrix<double>& values, const Model& model, const Matrix<double>& basis,
                    const Vector<double>& scales, int threads, GeneFits& fits) {
  fits.estimates.setZero(values.rows(), model.contrasts.cols());
  fits.response.setZero(values.rows());
  fits.squares.setZero(values.rows());
  const auto add_tile = [&](tiles::Rows rows, const MatrixView<double>& tile,
                            const Matrix<double>& coordinates) {
    auto squares = fits.squares.segment(rows.first, rows.count);
    for (Index array = 0; array < tile.cols(); ++array) {
      squares +=
          tile.col(array).head(rows.count).cwiseAbs2() * (1 / (scales(array) * scales(array)));
    }
    for (Index column = 0; column < basis.cols(); ++column) {
      const auto coordinate = coordinates.col(column).head(rows.count);
      squares -= coordinate.cwiseAbs2();
      const Index effect = column - model.nuisance.cols();
      if (effect < 0) continue;
      fits.response.segment(rows.first, rows.count) += coordinate.cwiseAbs2();
      for (Index contrast = 0; contrast < model.contrasts.cols(); ++contrast) {
        fits.estimates.col(contrast).segment(rows.first, rows.count) +=
            model.contrasts(effect, contrast) * coordinate;
      }
    }
    squares = squares.cwiseMax(0);
  };
  const Matrix<double> directions = divide_rows(basis, scales);
  tiles::for_each_chunk(values.rows(), threads, [&](tiles::Rows chunk) {
    project_tiles(values, chunk, directions, add_tile);
  });
}

/// Also fills the gaps of `data` with fitted values.
/// @param model With at least one contrast.
/// @param fits Earlier ones, if there are any, for their memory.
inline GeneFits fit_genes(Data& data, const Model& model, const ArrayNoise& noise,
                          const stats::Trend& trend, int threads, GeneFits fits = {}) {
  const Index genes = data.values.rows();
  const Index arrays = data.values.cols();
  const Model white = whitened(model, noise);
  const Matrix<double> basis = white.columns().topRows(arrays);
  fits.residual_maker = Matrix<double>::Identity(arrays, arrays) - times_transpose(basis, basis);
  const Imputation imputation =
      fill_gaps(data, fits.residual_maker, white.estimators().topRows(arrays), noise.scales,
                model.residual_df(), threads);
  regress(data.values, white, basis, noise.scales, threads, fits);
  fits.unit_variances.resize(genes, white.contrasts.cols());
  for (Index contrast = 0; contrast < white.contrasts.cols(); ++contrast) {
    fits.unit_variances.col(contrast).setConstant(white.contrasts.col(contrast).squaredNorm());
  }
  fits.df.setConstant(genes, static_cast<double>(model.residual_df()));
  fits.lost_covariance = imputation.lost_covariance;
  for (Index index = 0; const Gap& gap : data.gaps) {
    fits.unit_variances.row(gap.row) += imputation.added_variance.row(index++);
    if (std::isnan(fits.unit_variances(gap.row, 0))) {
      fits.squares(gap.row) = fits.df(gap.row) = missing_value<>;
      fits.estimates.row(gap.row).setConstant(missing_value<>);
    } else {
      fits.df(gap.row) -= static_cast<double>(gap.arrays.size());
    }
  }
  if (const Index usable = genes - fits.squares.array().isNaN().count(); usable < 3) {
    Check{"cfa::fit"}.fail("only ", usable, " genes have enough values to be tested;",
                           " leave out the arrays that lack most");
  }
  fits.prior = stats::variance_prior(fits.squares, fits.df, trend);
  return fits;
}

}  // namespace factome::cfa::detail
