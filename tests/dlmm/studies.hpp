#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/median.hpp>
#include <factome/dlmm.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/io.hpp>
#include <factome/stats/ranks.hpp>
#include <map>
#include <vector>

// The data sets and scores by which DLMM is judged, for the benchmarks and the tests.

namespace studies {

using namespace factome;

/// The chance that a positive scores above a negative; NaN scores are left out.
inline double auc(const std::vector<double>& scores, const std::vector<bool>& positive) {
  Indices known = all_indices(std::ssize(scores));
  std::erase_if(known, [&](Index index) { return std::isnan(scores[index]); });
  const Vector<double> ranks =
      stats::ranks(pick_rows(Vector<double>::Map(scores.data(), std::ssize(scores)), known));
  double positives = 0;
  double sum = 0;
  for (Index place = 0; place < ranks.size(); ++place) {
    positives += positive[known[place]] ? 1 : 0;
    sum += positive[known[place]] ? ranks(place) : 0;
  }
  return (sum / positives - (positives + 1) / 2) / (static_cast<double>(ranks.size()) - positives);
}

inline dlmm::Result<double> fit(const dlmm::Simulation<double>& data,
                                const dlmm::Options& options) {
  return dlmm::fit(data.copy_number, data.chromosomes, data.expression, data.probes, options);
}

/// How well the signed score finds the aberrant cells of the paper's simulation.
inline double cell_auc(const dlmm::SimulationOptions& design) {
  const auto data = dlmm::simulate(design);
  const Matrix<double> scores = fit(data, {.permutations = 0}).expression.scores;
  const Matrix<double> states = pick_rows(data.states, data.probes);
  return auc({scores.data(), scores.data() + scores.size()},
             std::vector<bool>(states.data(), states.data() + states.size()));
}

/// How well the sum of signed scores finds the responding genes among those in windows.
inline double gene_auc(const dlmm::SimulationOptions& design) {
  const auto data = dlmm::simulate(design);
  const Matrix<double> scores = fit(data, {.permutations = 0}).expression.scores;
  std::vector<double> sums;
  sums.reserve(scores.rows());
  for (Index gene = 0; gene < scores.rows(); ++gene) {
    sums.push_back(data.states.row(data.probes[gene]).isZero() ? missing_value<>
                                                               : scores.row(gene).sum());
  }
  return auc(sums, data.responds);
}

/// The mean of `gene_auc` over 20 draws of the harder design.
inline double harder_auc(const Execution& execution) {
  Vector<double> areas(20);
  parallel_for(areas.size(), execution, [&](Index repeat, Monitor&) {
    dlmm::SimulationOptions design = dlmm::harder_design;
    design.seed = repeat + 1;
    areas(repeat) = gene_auc(design);
  });
  return areas.mean();
}

struct Cohort {
  LabelledMatrix<> copy_number;
  genome::Annotation probes;
  Indices chromosomes;
  Matrix<double> expression = {};
};

inline Indices chromosome_numbers(const genome::Annotation& probes) {
  Indices numbers;
  for (const auto& locus : probes.loci)
    numbers.push_back(locus.chromosome == "X" ? 23 : std::stol(locus.chromosome));
  return numbers;
}

inline Cohort read_cohort(const io::Path& folder, const std::string& file) {
  const auto probes = io::read_annotation(folder / "probes.tsv");
  return {io::read_matrix(folder / file), probes, chromosome_numbers(probes)};
}

/// As in the paper: the 37 tumours, rows with at most 30% missing, columns centred on their
/// medians, and copy number scaled to the median standard deviation.
inline Cohort pollack_tumours(const io::Path& folder) {
  const Cohort all = read_cohort(folder, "copy_number.tsv.gz");
  const auto expression = io::read_matrix(folder / "expression.tsv.gz");
  Indices tumours = all_indices(41);
  tumours.erase(tumours.begin(), tumours.begin() + 4);
  Indices rows = all_indices(expression.values.rows());
  std::erase_if(rows, [&](Index row) {
    const auto missing = [&](const auto& matrix) {
      return matrix.values.row(row).tail(37).array().isNaN().count();
    };
    return std::max(missing(all.copy_number), missing(expression)) > 11;
  });
  Cohort cohort{pick(all.copy_number, rows, tumours), genome::pick(all.probes, rows),
                pick(all.chromosomes, rows), pick(expression, rows, tumours).values};

  std::vector<double> deviations;
  for (Index sample = 0; sample < 37; ++sample) {
    for (Matrix<double>* matrix : {&cohort.copy_number.values, &cohort.expression}) {
      matrix->col(sample).array() -=
          median({matrix->col(sample).begin(), matrix->col(sample).end()});
    }
    const Eigen::ArrayXd observed =
        pick_rows(cohort.copy_number.values.col(sample),
                  dlmm::detail::observed_probes(cohort.copy_number.values.col(sample),
                                                {0, std::ssize(rows)}));
    deviations.push_back(std::sqrt((observed - observed.mean()).square().mean()));
  }
  for (Index sample = 0; sample < 37; ++sample)
    cohort.copy_number.values.col(sample) *= median(deviations) / deviations[sample];
  return cohort;
}

struct CloneScore {
  double auc = 0;
  Index false_calls = 0;
  Index missed_calls = 0;
};

/// Against the karyotypes of the Coriell strains, on the clones that have a value and a truth.
inline CloneScore score_coriell(const io::Path& folder, const dlmm::Options& options) {
  const Cohort cohort = read_cohort(folder, "copy_number.tsv");
  const Matrix<double> truth = io::read_matrix(folder / "truth.tsv").values;
  const auto fit = dlmm::segment(cohort.copy_number.values, cohort.chromosomes, options);
  CloneScore score;
  std::vector<double> chances;
  std::vector<bool> aberrant;
  for (Index cell = 0; cell < truth.size(); ++cell) {
    if (std::isnan(truth(cell) + cohort.copy_number.values(cell))) continue;
    chances.push_back(1 - fit.normal(cell));
    aberrant.push_back(truth(cell) != 0);
    if (fit.calls(cell) != truth(cell))
      ++(truth(cell) == 0 ? score.false_calls : score.missed_calls);
  }
  score.auc = auc(chances, aberrant);
  return score;
}

/// For each sample, the first probes of all its segments but the first, counting from 0.
using Cuts = std::map<std::string, Indices>;

/// From a table with the columns sample and first.
inline Cuts read_cuts(const io::Path& path) {
  io::TableReader table(path);
  const Index column = table.find({"first"}).value_or(1);
  Cuts cuts;
  for (io::Cells cells; table.next(cells);) {
    const Index first = std::stol(std::string(cells[column])) - 1;
    if (first > 0) cuts[std::string(cells[0])].push_back(first);
  }
  return cuts;
}

inline Cuts h1395_cuts(const io::Path& folder, const dlmm::Options& options) {
  const auto profiles = io::read_matrix(folder / "copy_number.tsv.gz");
  const auto fit = dlmm::segment(profiles.values, {}, options);
  Cuts cuts;
  for (std::size_t sample = 0; sample < profiles.samples.size(); ++sample) {
    for (const dlmm::Segment& segment : fit.samples[sample].segments) {
      if (segment.probes.begin > 0) cuts[profiles.samples[sample]].push_back(segment.probes.begin);
    }
  }
  return cuts;
}

/// Pooled over the samples whose names start with `prefix`; a cut is found within ten probes.
inline double breakpoint_f1(const Cuts& truth, Cuts reported, const std::string& prefix) {
  double found = 0;
  double listed = 0;
  for (const auto& [sample, cuts] : truth) {
    if (!sample.starts_with(prefix)) continue;
    const Indices& own = reported[sample];
    listed += static_cast<double>(cuts.size() + own.size());
    for (const Index cut : cuts) {
      found += std::any_of(own.begin(), own.end(),
                           [&](Index other) { return std::abs(other - cut) <= 10; })
                   ? 1
                   : 0;
    }
  }
  return 2 * found / listed;
}

/// One sample of a SNP array: about 50 events of 10 to 3,000 probes, one and a half noise
/// deviations high.
inline constexpr dlmm::SimulationOptions dense_array{.probes = 440'000,
                                                     .samples = 1,
                                                     .chromosomes = 22,
                                                     .period = 8000,
                                                     .frequency = 1,
                                                     .shift = 0.3,
                                                     .irregular = true,
                                                     .gene_spacing = 440'000};

/// Of P(aberrant), against two chains of 5,000 sweeps.
inline double sampling_error(const Matrix<double>& copy_number, const Indices& chromosomes,
                             const dlmm::Options& options) {
  const auto reference =
      dlmm::segment(copy_number, chromosomes,
                    {.burn_in = 1000, .sweeps = 5000, .seed = 99, .execution = {.threads = 0}});
  const Eigen::ArrayXXd errors =
      dlmm::segment(copy_number, chromosomes, options).normal - reference.normal;
  return std::sqrt(errors.isNaN().select(0, errors).square().sum() /
                   static_cast<double>((!errors.isNaN()).count()));
}

}  // namespace studies
