#pragma once
#include <concepts>
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/shaving/result.hpp>
#include <factome/shaving/stack.hpp>
#include <vector>

namespace factome::shaving {

/// The profiles of new samples in one block: samples x clusters. The samples of the fit get their
/// `Cluster::profiles` again. The blocks need not come together, so expression alone will do.
/// @param data The genes of the fit, in its order, x any samples; NaN counts as the gene's mean.
/// @param block 0 for copy number or the only matrix, and 1 for expression.
template <RealMatrix Data>
[[nodiscard]] Matrix<double> score(const Result& fit, const Data& data, Index block) {
  using Scalar = typename Data::Scalar;
  const Check check{"shaving::score"};
  const Scaling& scaling = fit.scaling;
  check.in_range("block", block, 0, scaling.scales.size() - 1);
  if (data.rows() != scaling.means.rows()) {
    check.fail("data has ", data.rows(), " genes, but the fit had ", scaling.means.rows(),
               "; give the same genes, with NaN for those that are absent");
  }
  Matrix<Scalar> values = data;
  check.no_infinity<Scalar>("data", values);
  fill_and_centre<Scalar>(values, scaling.means.col(block), scaling.centred);

  Matrix<double> profiles = Matrix<double>::Zero(data.cols(), std::ssize(fit.clusters));
  for (Index number = 0; number < profiles.cols(); ++number) {
    const Cluster& cluster = fit.clusters[number];
    for (Index place = 0; place < cluster.signs.size(); ++place) {
      const Index gene = cluster.members[place];
      const double weight = cluster.signs(place) / static_cast<double>(cluster.signs.size());
      for (Index sample = 0; sample < profiles.rows(); ++sample) {
        double rest = values(gene, sample) / scaling.scales(block);
        for (Index before = 0; before < number; ++before) {
          rest -= fit.clusters[before].loadings(gene, block) * profiles(sample, before);
        }
        profiles(sample, number) += weight * rest;
      }
    }
  }
  return profiles;
}

}  // namespace factome::shaving
