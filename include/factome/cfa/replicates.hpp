#pragma once
#include <algorithm>
#include <cmath>
#include <factome/cfa/data.hpp>
#include <factome/cfa/design.hpp>
#include <map>
#include <vector>

// Technical replicates are averaged, or their agreement would pass for biological evidence.

namespace factome::cfa::detail {

/// The arrays of each label, in the order of their first.
inline std::vector<Indices> replicate_sets(const Indices& labels) {
  std::map<Index, Index> places;
  std::vector<Indices> sets;
  for (Index array = 0; array < std::ssize(labels); ++array) {
    const auto [entry, is_new] = places.try_emplace(labels[array], std::ssize(sets));
    if (is_new) sets.emplace_back();
    sets[entry->second].push_back(array);
  }
  return sets;
}

/// For each array, 1 if it repeats the first of its set, and -1 if it swaps that one's dyes.
inline Vector<double> orientations(const Matrix<double>& effects,
                                   const std::vector<Indices>& sets) {
  Vector<double> signs = Vector<double>::Ones(effects.rows());
  for (const Indices& set : sets) {
    for (const Index array : set) {
      if (effects.row(array) == effects.row(set.front())) continue;
      if (effects.row(array) != -effects.row(set.front())) {
        Check{"cfa"}.fail_in(array,
                             "holds other samples than its technical replicate; give one label "
                             "only to arrays of the same RNA");
      }
      signs(array) = -1;
    }
  }
  return signs;
}

/// The mean over a set of the columns of `values`, each with its sign. NaN is passed over.
inline Vector<double> signed_mean(const Matrix<double>& values, const Indices& set,
                                  const Vector<double>& signs, bool needs_all) {
  Vector<double> means(values.rows());
  for (Index row = 0; row < values.rows(); ++row) {
    double sum = 0;
    double count = 0;
    for (const Index array : set) {
      if (!needs_all && std::isnan(values(row, array))) continue;
      sum += signs(array) * values(row, array);
      count += 1;
    }
    means(row) = sum / count;
  }
  return means;
}

/// Replaces the arrays of `data` and `model` by one for each set.
inline void average_replicates(const Check& check, const std::vector<Indices>& sets, Data& data,
                               Model& model, int threads) {
  const Vector<double> signs = orientations(model.effects, sets);
  const Matrix<double> rows = model.columns().transpose();
  Matrix<double> averaged_rows(rows.rows(), std::ssize(sets));
  Matrix<double> averaged(data.values.rows(), std::ssize(sets));
  set_gaps(data.values, data.gaps, missing_value<>);
  for (Index unit = 0; const Indices& set : sets) {
    // Where dyes or batches differ within a set, only its whole mean follows the averaged model.
    const bool mixed = std::any_of(set.begin(), set.end(), [&](Index array) {
      return signs(array) * rows.col(array) != rows.col(set.front());
    });
    averaged_rows.col(unit) = signed_mean(rows, set, signs, true);
    averaged.col(unit) = signed_mean(data.values, set, signs, mixed);
    if (averaged.col(unit++).array().isNaN().all()) {
      Check{"cfa"}.fail_in(set.front(),
                           "shares no gene with its technical replicates; leave it out");
    }
  }
  model.nuisance = averaged_rows.topRows(model.nuisance.cols()).transpose();
  model.effects = averaged_rows.bottomRows(model.effects.cols()).transpose();
  data.values = std::move(averaged);

  keep_varying_rows(check, data, threads);
}

}  // namespace factome::cfa::detail
