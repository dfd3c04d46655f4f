#pragma once
#include <factome/cfa.hpp>
#include <factome/io/matrix.hpp>
#include <string>
#include <vector>

// Experiments with a known truth, for the tests and for bench/cfa_accuracy.cpp.

namespace studies {

using namespace factome;

struct Experiment {
  Matrix<double> values;
  Vector<double> intensity;
  cfa::Design design;
  Vector<double> truth;  ///< Of the one contrast.

  [[nodiscard]] cfa::Data data() const { return cfa::ratios(values, intensity); }
};

struct Score {
  double false_share = 0;
  double power = 0;
};

inline Score score(const Indices& selected, const Vector<double>& truth) {
  double found = 0;
  for (const Index gene : selected) found += truth(gene) != 0 ? 1 : 0;
  const auto size = static_cast<double>(selected.size());
  return {(size - found) / std::max(size, 1.0),
          found / std::max(1.0, static_cast<double>((truth.array() != 0).count()))};
}

inline Indices selected_by(const Vector<double>& q) {
  Indices genes = all_indices(q.size());
  std::erase_if(genes, [&](Index gene) { return !(q(gene) <= 0.05); });
  return genes;
}

/// With these the t statistics are limma's.
inline const cfa::Options like_limma{.array_scales = false, .artefacts = false, .trend = false};

/// limma's default answer: Benjamini and Hochberg on the moderated t.
inline Vector<double> limma_q(const cfa::Data& data, const cfa::Design& design) {
  const cfa::Tests tests = cfa::fit(data, design, like_limma).tests;
  Vector<double> p(tests.df.size());
  for (Index gene = 0; gene < p.size(); ++gene) {
    p(gene) = f_tail(std::pow(tests.t(gene, 0), 2), 1, tests.df(gene));
  }
  return stats::benjamini_hochberg(p);
}

struct Case {
  std::string name;
  cfa::SimulationOptions options;
};

inline std::vector<Case> simulated_cases() {
  return {{"Gaussian", {.variance_df = 0}},
          {"t, 3 df", {.noise_df = 3, .variance_df = 0}},
          {"gene variances", {}},
          {"those, t noise and dye bias", {.noise_df = 3, .dye_bias = 1}},
          {"unequal arrays", {.array_spread = 0.4}},
          {"hidden batch", {.batch = 1.5}},
          {"batch correlated 0.5 with the design", {.batch = 1.5, .batch_correlation = 0.5}},
          {"4 arrays", {.lines = 1, .replicates = 2, .self_self = 0}},
          {"10% missing", {.missing = 0.1}},
          {"10 arrays, 10% missing", {.replicates = 1, .missing = 0.1}}};
}

inline Experiment simulated(cfa::SimulationOptions options, Index run) {
  options.genes = 10'000;
  options.graded = 0;
  options.seed = run + 1001;
  cfa::Simulation truth = cfa::simulate(options);
  return {std::move(truth.log_ratios), {}, truth.design, truth.effects};
}

/// Shifts 5% of at most 6,000 genes of a real experiment by 1.3 to 6.5 median standard errors,
/// along a random even split of some of its arrays. Its own design becomes nuisance.
inline Experiment spiked(const Experiment& real, Index arrays, Index run) {
  Random random(run + 1001, arrays);
  Indices genes = random.permutation(real.values.rows());
  genes.resize(std::min(genes.size(), std::size_t{6000}));
  Indices chosen = random.permutation(real.values.cols());
  chosen.resize(arrays);
  Experiment result{pick_columns(pick_rows(real.values, genes), chosen),
                    pick_rows(real.intensity, genes),
                    {Matrix<double>::Constant(arrays, 1, 0.5), Matrix<double>::Ones(1, 1),
                     pick_rows(real.design.effects, chosen)},
                    Vector<double>::Zero(std::ssize(genes))};
  result.design.effects.topRows(arrays / 2) *= -1;

  const cfa::Tests before = cfa::fit(result.data(), result.design, like_limma).tests;
  const Vector<double> errors = before.effects.cwiseQuotient(before.t);
  const double error = median({errors.begin(), errors.end()});
  for (Index gene = 0; gene < result.truth.size() / 20; ++gene) {
    result.truth(gene) = (gene % 2 == 0 ? error : -error) * (1.3 + 5.2 * random.uniform());
    result.values.row(gene) += result.truth(gene) * result.design.effects.transpose();
  }
  return result;
}

inline Experiment from_data(cfa::Data data, const cfa::Design& design) {
  cfa::detail::set_gaps(data.values, data.gaps, missing_value<>);
  return {data.values, data.intensity, design, {}};
}

inline cfa::TwoColour read_two_colour(const io::Path& folder) {
  return cfa::two_colour(io::read_matrix(folder / "R.tsv.gz").values,
                         io::read_matrix(folder / "G.tsv.gz").values);
}

}  // namespace studies
