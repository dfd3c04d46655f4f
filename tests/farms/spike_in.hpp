#pragma once
#include <algorithm>
#include <factome/core/median.hpp>
#include <factome/io.hpp>

using namespace factome;

/// Six arrays of Affymetrix's Latin square: three each of two mixtures of 16 added transcripts.
struct SpikeIn {
  io::MatrixFile<> concentrations;
  genome::Chip chip;
  io::Scans scans;

  explicit SpikeIn(const io::Path& folder)
      : concentrations(io::read_matrix(folder / "concentrations.tsv")),
        chip(io::read_chip(folder / "probe_map.tsv.gz")) {
    std::vector<io::Path> files;
    for (const std::string& array : concentrations.samples)
      files.push_back(folder / (array + ".CEL.gz"));
    scans = io::read_scans(files, chip, true, {.threads = 2});
  }

  [[nodiscard]] Indices spiked_sets() const {
    const genome::NameIndex index(chip.sets);
    Indices rows;
    for (const std::string& id : concentrations.features) rows.push_back(index.rows(id).at(0));
    return rows;
  }

  struct Score {
    std::array<double, 3> by_level{};  ///< Low, medium and high concentrations.
    double weighted = 0;
    double mean_ratio = 0;  ///< Of the doubled transcripts, in log2.
  };

  /// The fold-change AUC of affycomp (Cope et al. 2004), up to 100 false positives.
  [[nodiscard]] Score score(const Matrix<double>& expression) const {
    const Indices spiked = spiked_sets();
    const auto change = [&](Index set, Index pair) {
      return expression(set, 3 + pair / 3) - expression(set, pair % 3);
    };
    Indices others = all_indices(expression.rows());
    std::erase_if(others, [&](Index set) {
      return std::find(spiked.begin(), spiked.end(), set) != spiked.end();
    });
    Matrix<double> sorted(std::ssize(others), 9);
    for (Index pair = 0; pair < 9; ++pair) {
      std::transform(others.begin(), others.end(), sorted.col(pair).data(),
                     [&](Index set) { return change(set, pair); });
      std::sort(sorted.col(pair).data(), sorted.col(pair).data() + sorted.rows());
    }
    Eigen::ArrayXd null(sorted.rows());
    for (Index rank = 0; rank < null.size(); ++rank)
      null(rank) = std::abs(median({sorted.row(rank).begin(), sorted.row(rank).end()}));

    Score result;
    std::array<double, 3> positives{};
    for (Index transcript = 0; transcript < std::ssize(spiked); ++transcript) {
      const double before = concentrations.values(transcript, 0);
      if (before == 0 || concentrations.values(transcript, 3) != 2 * before) continue;
      const int level = (before >= 4 ? 1 : 0) + (before >= 64 ? 1 : 0);
      for (Index pair = 0; pair < 9; ++pair) {
        const Index false_positives = (null >= std::abs(change(spiked[transcript], pair))).count();
        result.by_level[level] +=
            false_positives > 99 ? 0 : static_cast<double>(101 - false_positives) / 101;
        result.mean_ratio += change(spiked[transcript], pair);
        positives[level] += 1;
      }
    }
    for (int level = 0; level < 3; ++level) result.by_level[level] /= positives[level];
    result.mean_ratio /= positives[0] + positives[1] + positives[2];
    result.weighted =
        0.75 * result.by_level[0] + 0.24 * result.by_level[1] + 0.01 * result.by_level[2];
    return result;
  }
};
