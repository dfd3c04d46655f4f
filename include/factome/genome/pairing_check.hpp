#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
#include <factome/core/row_means.hpp>
#include <factome/core/tiles.hpp>
#include <string_view>
#include <vector>

// Expression follows copy number in thousands of genes, so the data show whose they are.

namespace factome::genome {

/// With fewer genes a stranger often fits best by chance.
inline constexpr Index genes_to_judge = 1000;

enum class Pairing : std::uint8_t {
  confirmed,  ///< No other sample's expression fits the copy number better.
  flat,       ///< Too few genes are altered to tell.
  doubtful,   ///< Another sample fits better.
  swapped,    ///< Two samples each fit the other best.
};

[[nodiscard]] constexpr std::string_view name(Pairing pairing) {
  switch (pairing) {
    case Pairing::confirmed: return "confirmed";
    case Pairing::flat: return "flat";
    case Pairing::doubtful: return "doubtful";
    case Pairing::swapped: break;
  }
  return "swapped";
}

struct SamplePairing {
  Pairing verdict = Pairing::flat;
  double altered = 0;      ///< The share of genes more than 0.2 from the sample's median.
  double correlation = 0;  ///< With its own expression, across standardised genes.
  Index best = 0;          ///< The sample whose expression fits best.
  double best_correlation = 0;
};

struct PairingCheck {
  std::vector<SamplePairing> samples;
  /// The median over genes of their correlation across samples: near 0 if the pairing is wrong.
  double gene_correlation = missing_value<>;
};

namespace detail {

/// Each row with mean 0 and length 1; missing values and constant rows become 0.
inline tiles::Padded<float> unit_rows(const MatrixView<double>& values, int threads) {
  const Index height = round_up(values.rows(), tiles::strip_rows<float>);
  tiles::Padded<float> unit{large_matrix<float>(height, values.cols(), threads), values.rows()};
  unit.values.bottomRows(height - values.rows()).setZero();
  const auto standardise = [&](tiles::Rows rows) {
    Matrix<double> block = values.middleRows(rows.first, rows.count);
    fill_and_centre<double>(block, row_means<double>(block), true);
    Vector<double> scales = Vector<double>::Zero(rows.count);
    for (const auto& column : block.colwise()) scales += column.cwiseAbs2();
    for (double& scale : scales) scale = scale > 1e-18 ? 1 / std::sqrt(scale) : 0;
    unit.values.middleRows(rows.first, rows.count) = (scales.asDiagonal() * block).cast<float>();
  };
  tiles::for_each_chunk(values.rows(), threads, standardise, tiles::tile_rows<double>);
  return unit;
}

/// The median over the genes that vary in both.
inline double median_row_product(const tiles::Padded<float>& a, const tiles::Padded<float>& b,
                                 int threads) {
  Vector<float> products = Vector<float>::Zero(a.values.rows());
  tiles::for_each_chunk(a.rows, threads, [&](tiles::Rows rows) {
    const MatrixView<float> left = a.tile(rows);
    const MatrixView<float> right = b.tile(rows);
    for (Index sample = 0; sample < left.cols(); ++sample)
      products.segment(rows.first, left.rows()) += left.col(sample).cwiseProduct(right.col(sample));
  });
  std::vector<double> correlations(products.begin(), products.end());
  std::erase(correlations, 0.0);
  return median(std::move(correlations));
}

/// Of each column of `a` with each of `b`. Standardises the columns on the way.
inline Matrix<double> column_correlations(tiles::Padded<float>& a, tiles::Padded<float>& b,
                                          int threads) {
  const Index samples = a.values.cols();
  parallel_each(samples, threads, [&](Index sample) {
    for (auto column : {a.values.col(sample).head(a.rows), b.values.col(sample).head(b.rows)}) {
      column.array() -= column.mean();
      column.normalize();
    }
  });
  const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
    for (const tiles::Rows rows : tiles::split(chunk, tiles::tile_rows<float>))
      tiles::add_inner_products<float>(a.tile(rows), b.tile(rows), sum, tiles::Part::whole,
                                       threads);
  };
  return tiles::sum_over_chunks(a.rows, Matrix<double>::Zero(samples, samples), threads, add_chunk);
}

inline double altered_share(const VectorView<double>& ratios) {
  const double centre = median({ratios.begin(), ratios.end()});
  return static_cast<double>(((ratios.array() - centre).abs() > 0.2).count()) /
         static_cast<double>(std::max(Index{1}, ratios.size() - ratios.array().isNaN().count()));
}

}  // namespace detail

/// Tests whether each column of expression belongs to the same column of copy number.
/// Both are log2, and have the same genes in their rows. Takes O(genes * samples^2).
[[nodiscard]] inline PairingCheck check_pairing(const MatrixView<double>& copy_number,
                                                const MatrixView<double>& expression,
                                                int threads = 1) {
  if (copy_number.rows() != expression.rows() || copy_number.cols() != expression.cols()) {
    Check{"genome::check_pairing"}.fail(
        "the matrices differ in shape; give the same genes and samples");
  }
  tiles::Padded<float> dna = detail::unit_rows(copy_number, threads);
  tiles::Padded<float> rna = detail::unit_rows(expression, threads);
  PairingCheck check{std::vector<SamplePairing>(copy_number.cols()),
                     detail::median_row_product(dna, rna, threads)};
  const Matrix<double> fits = detail::column_correlations(rna, dna, threads);
  parallel_each(fits.cols(), threads, [&](Index sample) {
    SamplePairing& pairing = check.samples[sample];
    pairing.altered = detail::altered_share(copy_number.col(sample));
    pairing.correlation = fits(sample, sample);
    pairing.best_correlation = fits.col(sample).maxCoeff(&pairing.best);
    if (pairing.correlation == pairing.best_correlation) pairing.best = sample;
    if (pairing.altered > 0.1)
      pairing.verdict = pairing.best == sample ? Pairing::confirmed : Pairing::doubtful;
  });
  for (Index sample = 0; SamplePairing & pairing : check.samples) {
    if (pairing.verdict == Pairing::doubtful && check.samples[pairing.best].best == sample)
      pairing.verdict = Pairing::swapped;
    ++sample;
  }
  return check;
}

}  // namespace factome::genome
