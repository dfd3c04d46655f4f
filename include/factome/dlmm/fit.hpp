#pragma once
#include <factome/core/matrix.hpp>
#include <factome/dlmm/associate.hpp>
#include <factome/dlmm/segment.hpp>

namespace factome::dlmm {

template <std::floating_point Scalar>
struct Result {
  Segmentation<Scalar> copy_number;
  Association<Scalar> expression;
};

/// Both layers of the model of Choi, Qin and Ghosh (2010): `segment`, then `associate`.
template <RealMatrix CopyNumber, RealMatrix Expression>
[[nodiscard]] Result<typename CopyNumber::Scalar> fit(const CopyNumber& copy_number,
                                                      const Indices& chromosomes,
                                                      const Expression& expression,
                                                      const Indices& probes,
                                                      const Options& options = {}) {
  const MatrixView<typename CopyNumber::Scalar> view(expression);
  // Layer 2 is checked first, so that a mistake there does not cost the time of layer 1.
  const Check check{"dlmm::fit"};
  detail::check_genes(check, copy_number.rows(), copy_number.cols(), view, probes);
  check.at_least("draws", options.draws, 1);
  check_size<typename CopyNumber::Scalar>(copy_number.rows(), view.rows(), view.cols(), options);

  Result<typename CopyNumber::Scalar> result{segment(copy_number, chromosomes, options), {}};
  if (result.copy_number.diagnostics.stop != Stop::cancelled) {
    result.expression = associate(result.copy_number, view, probes, options);
  }
  return result;
}

}  // namespace factome::dlmm
