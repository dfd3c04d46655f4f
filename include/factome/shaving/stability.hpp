#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/pick.hpp>
#include <factome/shaving/sequence.hpp>
#include <factome/shaving/stack.hpp>
#include <vector>

namespace factome::shaving::detail {

/// The members of each cluster of one run, as rows of the input.
using Memberships = std::vector<Indices>;

/// What resamples take over from the analysis of all samples.
struct AllSamples {
  Scaling scaling;      ///< Its means stand in for missing values.
  Matrix<double> gram;  ///< Of the stack; empty if that is not what the loop shaves.
};

/// The Gram matrix of a resample, whose columns are linear in those of all samples. Empty where
/// rounding in the whole would swamp it.
inline Matrix<double> resampled_gram(const AllSamples& all, const Indices& samples,
                                     const Scaling& own) {
  const Vector<double> stretches = all.scaling.scales.cwiseQuotient(own.scales);
  if (all.gram.size() == 0 || stretches.maxCoeff() > 2) return {};
  const Index width = std::ssize(samples);
  Indices columns;
  for (Index block = 0; block < stretches.size(); ++block) {
    for (const Index sample : samples)
      columns.push_back(block * all.gram.cols() / stretches.size() + sample);
  }
  Matrix<double> gram = pick(all.gram, columns, columns);
  for (int side = 0; side < 2; ++side) {
    for (Index block = 0; block < stretches.size(); ++block) {
      auto part = gram.middleCols(block * width, width);
      fill_and_centre<double>(part, row_means<double>(part), own.centred);
      part *= stretches(block);
    }
    if (side == 0) gram.transposeInPlace();
  }
  return gram;
}

/// The whole analysis again on a random subset of the samples. A subset in which a block or the
/// outcome is constant has no clusters.
template <std::floating_point Scalar>
Memberships resample(const Blocks<Scalar>& blocks, const Indices& genes, const AllSamples& whole,
                     const Options& options, Index item, const Execution& execution) {
  const Index all = blocks.front()->cols();
  Indices samples = stream(options, Use::resample, 0, item).permutation(all);
  const Index wanted = std::lround(options.resample_share * static_cast<double>(all));
  samples.resize(std::clamp(wanted, Index{2}, all - 1));
  std::sort(samples.begin(), samples.end());

  Prepared<Scalar> prepared =
      prepare(blocks, genes, samples, options.centre, execution.threads, whole.scaling.means);
  Setting setting{options, {}, item + 1};
  if (options.supervised()) setting.basis = outcome_basis(pick_rows(options.outcome, samples));
  if (prepared.scaling.scales.minCoeff() == 0) return {};
  if (options.supervised() && setting.basis.norm() == 0) return {};

  Memberships found;
  find_clusters<Scalar>(std::move(prepared.stack), resampled_gram(whole, samples, prepared.scaling),
                        setting, execution,
                        [&](const Stack<Scalar>&, const Setting&, const Selection& selection) {
                          found.push_back(pick(genes, selection.members));
                        });
  return found;
}

/// For each gene, the share of runs whose counterpart of the cluster holds it. Clusters may come
/// in another order, so the counterpart is that with most members in common.
inline Vector<double> stability(const Indices& members, Index cluster,
                                const std::vector<Memberships>& runs, Index genes) {
  std::vector<bool> is_member(genes);
  for (const Index gene : members) is_member[gene] = true;
  const auto in_common = [&](const Indices& others) {
    return std::count_if(others.begin(), others.end(), [&](Index gene) { return is_member[gene]; });
  };
  Vector<double> counts = Vector<double>::Zero(genes);
  for (const Memberships& run : runs) {
    if (run.empty()) continue;
    const Indices* counterpart = &run[std::min(cluster, std::ssize(run) - 1)];
    for (const Indices& other : run) {
      if (in_common(other) > in_common(*counterpart)) counterpart = &other;
    }
    for (const Index gene : *counterpart) counts(gene) += 1;
  }
  return counts / static_cast<double>(runs.size());
}

}  // namespace factome::shaving::detail
