#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/core/whitening.hpp>
#include <numbers>

namespace factome {

/// A = U1 diag(alpha) F' and B = U2 diag(beta) F', with orthonormal U1 and U2. There is one
/// component for each direction in which A or B varies, from most specific to A to least.
struct Gsvd {
  Vector<double> alpha;
  Vector<double> beta;      ///< alpha^2 + beta^2 = 1.
  Vector<double> theta;     ///< atan2(alpha, beta) - pi / 4; 0 where both have an equal share.
  Matrix<double> patterns;  ///< F. In each column the entry of largest magnitude is positive.
  Matrix<double> weights;   ///< A * weights = U1 diag(alpha), and B * weights = U2 diag(beta).
};

/// From A'A and B'B. Directions with under `tolerance` of the largest variance are left out.
[[nodiscard]] inline Gsvd gsvd_of_grams(const Matrix<double>& a, const Matrix<double>& b,
                                        double tolerance) {
  // On equal scales, neither matrix is lost in the rounding of the other.
  const auto size_of = [](const Matrix<double>& gram) {
    return gram.trace() > 0 ? gram.trace() : 1;
  };
  const Whitening both = whitening(a / size_of(a) + b / size_of(b), a.rows(), tolerance);
  const auto [shares, turn] =
      symmetric_eigen(transpose_times_thin(both.whiten, times_thin(a / size_of(a), both.whiten)));

  Gsvd result{shares, shares, shares, times_thin(both.colour, turn), times_thin(both.whiten, turn)};
  for (Index component = 0; component < both.rank(); ++component) {
    const double share = std::clamp(shares(component), 0.0, 1.0);
    const double alpha = std::sqrt(share * a.trace());
    const double beta = std::sqrt((1 - share) * b.trace());
    const double length = std::hypot(alpha, beta);
    result.alpha(component) = alpha / length;
    result.beta(component) = beta / length;
    result.theta(component) = std::atan2(alpha, beta) - std::numbers::pi / 4;

    auto pattern = result.patterns.col(component);
    const double signed_length = peak_sign(pattern) * length;
    pattern *= signed_length;
    result.weights.col(component) /= signed_length;
  }
  return result;
}

/// The generalised singular value decomposition of two tall matrices with the same columns.
/// It works on Gram matrices, so an alpha or beta near 0 has half of the usual digits.
template <RealMatrix A, RealMatrix B>
  requires std::same_as<typename A::Scalar, typename B::Scalar>
[[nodiscard]] Gsvd gsvd(const A& a, const B& b) {
  const Check check{"gsvd"};
  if (a.cols() != b.cols()) {
    check.fail("a has ", a.cols(), " columns and b has ", b.cols(), "; give both the same columns");
  }
  const Matrix<double> gram_a = gram(a);
  const Matrix<double> gram_b = gram(b);
  check.finite("a, or its square,", gram_a);
  check.finite("b, or its square,", gram_b);
  return gsvd_of_grams(gram_a, gram_b, rank_tolerance<typename A::Scalar>);
}

}  // namespace factome
