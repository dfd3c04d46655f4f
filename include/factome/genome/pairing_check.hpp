#pragma once
#include <cmath>
#include <cstdint>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/median.hpp>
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
inline Matrix<float> unit_rows(const MatrixView<double>& values) {
  const auto observed = (values.array() == values.array());
  const Eigen::ArrayXd means = observed.select(values.array(), 0).rowwise().sum() /
                               observed.cast<double>().rowwise().sum().max(1);
  Matrix<float> unit = observed.select(values.array().colwise() - means, 0).cast<float>();
  const Eigen::ArrayXf lengths = unit.rowwise().norm();
  unit.array().colwise() *= (lengths > 1e-9F).select(lengths.inverse(), 0).eval();
  return unit;
}

inline void standardise_columns(Matrix<float>& values) {
  for (auto column : values.colwise()) {
    column.array() -= column.mean();
    column.normalize();
  }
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
                                                const MatrixView<double>& expression) {
  if (copy_number.rows() != expression.rows() || copy_number.cols() != expression.cols()) {
    Check{"genome::check_pairing"}.fail(
        "the matrices differ in shape; give the same genes and samples");
  }
  Matrix<float> dna = detail::unit_rows(copy_number);
  Matrix<float> rna = detail::unit_rows(expression);
  const Vector<float> by_gene = dna.cwiseProduct(rna).rowwise().sum();
  std::vector<double> correlations(by_gene.begin(), by_gene.end());
  std::erase(correlations, 0.0);
  PairingCheck check{std::vector<SamplePairing>(copy_number.cols()),
                     median(std::move(correlations))};

  detail::standardise_columns(dna);
  detail::standardise_columns(rna);
  const Matrix<float> fits = rna.transpose() * dna;
  for (Index sample = 0; SamplePairing & pairing : check.samples) {
    pairing.altered = detail::altered_share(copy_number.col(sample));
    pairing.correlation = fits(sample, sample);
    pairing.best_correlation = fits.col(sample).maxCoeff(&pairing.best);
    if (pairing.correlation == pairing.best_correlation) pairing.best = sample;
    if (pairing.altered > 0.1)
      pairing.verdict = pairing.best == sample ? Pairing::confirmed : Pairing::doubtful;
    ++sample;
  }
  for (Index sample = 0; SamplePairing & pairing : check.samples) {
    if (pairing.verdict == Pairing::doubtful && check.samples[pairing.best].best == sample)
      pairing.verdict = Pairing::swapped;
    ++sample;
  }
  return check;
}

}  // namespace factome::genome
