#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/chromosomes.hpp>
#include <utility>
#include <vector>

namespace factome::genome {

struct Segment {
  Index sample = 0;
  Locus locus;
  double value = 0;
  double markers = missing_value<>;

  /// CNVkit marks bins without reads by -20 or less.
  [[nodiscard]] bool measured() const { return value > -15 && locus.start <= locus.end; }
};

struct Segments {
  Names samples;
  std::vector<Segment> rows;
  bool bins = false;  ///< The rows are measurements, not yet segmented.

  /// The rows of each sample.
  [[nodiscard]] std::vector<Indices> by_sample() const {
    std::vector<Indices> lists(samples.size());
    for (Index row = 0; const Segment& segment : rows) lists.at(segment.sample).push_back(row++);
    return lists;
  }
};

/// Takes from each sample its autosomal median, weighted by markers, or by bases where some
/// segment lacks a count. Returns those medians.
inline Vector<double> centre(Segments& segments) {
  Vector<double> medians = Vector<double>::Zero(std::ssize(segments.samples));
  for (Index sample = 0; const Indices& rows : segments.by_sample()) {
    const bool counted = std::all_of(rows.begin(), rows.end(),
                                     [&](Index row) { return segments.rows[row].markers >= 0; });
    std::vector<std::pair<double, double>> weighted;
    double total = 0;
    for (const Index row : rows) {
      const Segment& segment = segments.rows[row];
      if (!segment.measured() || is_sex_or_organelle(segment.locus.chromosome)) continue;
      const auto bases = static_cast<double>(segment.locus.end - segment.locus.start + 1);
      total += weighted.emplace_back(segment.value, counted ? segment.markers : bases).second;
    }
    std::sort(weighted.begin(), weighted.end());
    for (double below = 0; const auto& [value, weight] : weighted) {
      medians(sample) = value;
      below += weight;
      if (below >= total / 2) break;
    }
    for (const Index row : rows) segments.rows[row].value -= medians(sample);
    ++sample;
  }
  return medians;
}

}  // namespace factome::genome
