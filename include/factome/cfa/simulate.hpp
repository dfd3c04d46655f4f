#pragma once
#include <cmath>
#include <cstdint>
#include <factome/cfa/small_matrices.hpp>
#include <factome/cfa/targets.hpp>
#include <factome/core/memory.hpp>
#include <factome/core/random.hpp>
#include <string>

namespace factome::cfa {

/// By default the paper's experiment: three resistant cell lines against their parent, in both dyes
/// and three cultures, and four self-self arrays.
struct SimulationOptions {
  Index genes = 18'000;
  Index lines = 3;       ///< Samples besides the reference.
  Index replicates = 3;  ///< Of each line in each dye.
  Index self_self = 4;

  // Changes are of 2 to 8 standard errors of a gene of unit variance, in either direction.
  double changed = 0.05;  ///< Share of genes that change alike in all lines.
  double graded = 0.03;   ///< Share of genes that change from the first line to the last.

  double noise = 0.2;       ///< The unit of all that follows, in log2 ratios.
  double noise_df = 0;      ///< Of Student's t for the noise; 0 for normal noise.
  double variance_df = 4;   ///< Gene variances are this over a chi-squared variate; 0 for all 1.
  double dye_bias = 0;      ///< Sd of each gene's offset on all arrays.
  double array_spread = 0;  ///< Sd of the log of the arrays' noise.
  double batch = 0;         ///< Sd of half the genes' loadings on a hidden pattern.
  double batch_correlation = 0;  ///< Of that pattern with the mean of the lines.
  double missing = 0;            ///< Share of spots without a value.
  std::uint64_t seed = 1;
};

struct Simulation {
  Names cy5;  ///< The sample in each array's red channel.
  Names cy3;
  std::string reference;
  Design design;              ///< Its one contrast is the mean of the lines, less the reference.
  Matrix<double> log_ratios;  ///< Genes x arrays.
  Vector<double> effects;     ///< The truth of that contrast.
  Vector<double> gradients;   ///< The truth of the last line less the first.
  Vector<double> batch;       ///< The hidden pattern.
};

struct Intensities {
  Matrix<double> red;
  Matrix<double> green;
};

namespace detail {

inline void check_simulation(const SimulationOptions& options) {
  const Check check{"cfa::simulate"};
  check.in_range("genes", options.genes, 1, 100'000'000);
  check.in_range("lines", options.lines, 1, 1000);
  check.in_range("replicates", options.replicates, 1, 10'000);
  check.in_range("self_self", options.self_self, 0, 10'000);
  check.proportion("changed", options.changed);
  check.proportion("graded", options.graded);
  check.positive("noise", options.noise);
  check.non_negative("noise", options.noise);
  check.non_negative("noise_df", options.noise_df);
  check.non_negative("variance_df", options.variance_df);
  check.non_negative("dye_bias", options.dye_bias);
  check.non_negative("array_spread", options.array_spread);
  check.non_negative("batch", options.batch);
  check.proportion("batch_correlation", options.batch_correlation);
  check.proportion("missing", options.missing);
  const Index arrays = 2 * options.lines * options.replicates + options.self_self;
  check_memory(check, 3 * matrix_bytes(options.genes, arrays), {}, "simulate less");
}

/// Returns each array's sign times its line's grade, from -1/2 for the first to 1/2 for the last.
inline Vector<double> lay_out_arrays(const SimulationOptions& options, Simulation& truth) {
  const bool papers = options.lines == 3;
  Names lines{"CP70", "C30", "C200"};
  lines.resize(options.lines);
  for (Index line = 0; !papers && line < options.lines; ++line)
    lines[line] = text("line", line + 1);
  truth.reference = papers ? "A2780" : "parent";

  const Index pairs = options.lines * options.replicates;
  Vector<double> grades = Vector<double>::Zero(2 * pairs + options.self_self);
  truth.cy5 = truth.cy3 = Names(grades.size(), truth.reference);
  for (Index pair = 0; pair < pairs; ++pair) {
    const Index line = pair % options.lines;
    truth.cy5[2 * pair] = truth.cy3[2 * pair + 1] = lines[line];
    if (options.lines == 1) continue;
    grades(2 * pair) = static_cast<double>(line) / static_cast<double>(options.lines - 1) - 0.5;
    grades(2 * pair + 1) = -grades(2 * pair);
  }
  std::string sum = lines.front();
  for (Index line = 1; line < options.lines; ++line) sum += " + " + lines[line];
  truth.design = hybridisation_design(
      truth.cy5, truth.cy3,
      {.reference = truth.reference,
       .contrasts = {text("resistant = (", sum, ") / ", options.lines, " - ", truth.reference)}});
  return grades;
}

/// Of root mean square 1, and outside the design but for its correlation with `signs`.
inline Vector<double> hidden_pattern(const Design& design, const Vector<double>& signs,
                                     double correlation, Random& random) {
  const Matrix<double> free =
      outside(orthonormal(model_of(design)).columns(), random.normals(signs.size(), 1));
  const Vector<double> pattern = std::sqrt(1 - correlation * correlation) * free.normalized() +
                                 correlation * signs.normalized();
  return pattern * std::sqrt(static_cast<double>(signs.size()));
}

/// With chance `share`, 2 to 8 standard errors of the coefficient of `pattern`.
inline double planted_change(double share, const Vector<double>& pattern, Random& random) {
  const double size = (random.uniform() < 0.5 ? -1 : 1) * (2 + 6 * random.uniform());
  return random.uniform() < share && pattern.norm() > 0 ? size / pattern.norm() : 0;
}

/// The root of df over a chi-squared variate; 1 for df = 0.
inline double random_sd(double df, Random& random) {
  return df > 0 ? std::sqrt(df / 2 / random.gamma(df / 2)) : 1;
}

}  // namespace detail

/// Log ratios of a reference design with dye swaps, and the truth.
[[nodiscard]] inline Simulation simulate(const SimulationOptions& options = {}) {
  detail::check_simulation(options);
  Simulation truth;
  const Vector<double> grades = detail::lay_out_arrays(options, truth);
  const Vector<double> signs = truth.design.effects.rowwise().sum();
  Random shared(options.seed, 0, 1);
  truth.batch = detail::hidden_pattern(truth.design, signs, options.batch_correlation, shared);
  const Vector<double> scales =
      (options.array_spread * shared.normals(signs.size(), 1)).array().exp();

  const double to_unit_variance = options.noise_df > 2 ? std::sqrt(1 - 2 / options.noise_df) : 1;

  truth.log_ratios.resize(options.genes, signs.size());
  truth.effects.resize(options.genes);
  truth.gradients.resize(options.genes);
  for (Index gene = 0; gene < options.genes; ++gene) {
    Random random(options.seed, gene);
    const double effect = detail::planted_change(options.changed, signs, random);
    const double gradient = detail::planted_change(options.graded, grades, random);
    const double sd = detail::random_sd(options.variance_df, random);
    const double bias = options.dye_bias * random.normal();
    const double loading = random.uniform() < 0.5 ? options.batch * random.normal() : 0;
    for (Index array = 0; array < signs.size(); ++array) {
      double value = sd * scales(array) * random.normal();
      value *= to_unit_variance * detail::random_sd(options.noise_df, random);
      value +=
          effect * signs(array) + gradient * grades(array) + bias + loading * truth.batch(array);
      const bool lost = options.missing > 0 && random.uniform() < options.missing;
      truth.log_ratios(gene, array) = lost ? missing_value<> : options.noise * value;
    }
    truth.effects(gene) = options.noise * effect;
    truth.gradients(gene) = options.noise * gradient;
  }
  return truth;
}

/// What a scanner would measure for these ratios: genes differ in abundance, printed spots in
/// yield, and each channel of each array in gain.
[[nodiscard]] inline Intensities simulate_intensities(const Matrix<double>& log_ratios,
                                                      std::uint64_t seed = 1) {
  const Matrix<double> gains = 0.3 * Random(seed, 0, 2).normals(log_ratios.cols(), 2);
  Intensities scan{log_ratios, log_ratios};
  for (Index gene = 0; gene < log_ratios.rows(); ++gene) {
    Random random(seed, gene, 3);
    const double abundance = 10 + 1.7 * random.normal();
    for (Index array = 0; array < log_ratios.cols(); ++array) {
      const double spot = abundance + 0.3 * random.normal();
      scan.red(gene, array) = std::exp2(spot + gains(array, 0) + log_ratios(gene, array) / 2);
      scan.green(gene, array) = std::exp2(spot + gains(array, 1) - log_ratios(gene, array) / 2);
    }
  }
  return scan;
}

}  // namespace factome::cfa
