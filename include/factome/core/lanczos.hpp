#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/eigenpairs.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/random.hpp>
#include <factome/core/symmetric_product.hpp>
#include <factome/core/thin_product.hpp>
#include <optional>

// A few eigenpairs of a large symmetric matrix, to full precision, in O(size^2 * steps).

namespace factome::detail {

/// Lanczos's recurrence, with every new vector made orthogonal to all before it.
class Lanczos {
 public:
  /// @param matrix By its lower triangle, with entries of about 1 at most.
  /// @param excluded Orthonormal eigenvectors, outside of which the search runs.
  Lanczos(const Matrix<double>& matrix, const Matrix<double>& excluded, Index most_steps,
          int threads)
      : matrix_(matrix),
        product_(matrix.rows(), threads),
        basis_(matrix.rows(), excluded.cols() + most_steps + 1),
        excluded_(excluded.cols()),
        reduced_{Vector<double>(most_steps), Vector<double>(most_steps)} {
    basis_.leftCols(excluded_) = excluded;
    append(Random(0, excluded_).normals(matrix.rows(), 1), excluded_);
  }

  /// False if the vectors span an invariant subspace, beyond which the recurrence cannot see.
  bool advance_to(Index steps) {
    for (; steps_ < steps; ++steps_) {
      const Vector<double> last = basis_.col(excluded_ + steps_);
      Vector<double> image = product_(matrix_, last.data());
      reduced_.diagonal(steps_) = image.dot(last);
      reduced_.beside(steps_) = append(std::move(image), excluded_ + steps_ + 1);
      if (!(reduced_.beside(steps_) > 1e-12)) return false;
    }
    return true;
  }

  /// The best approximations so far, with the vectors in terms of the basis.
  [[nodiscard]] Eigenpairs ritz_pairs(Index count) const {
    return tridiagonal_eigen({reduced_.diagonal.head(steps_), reduced_.beside.head(steps_ - 1)},
                             count);
  }

  /// The largest length of matrix * vector - value * vector.
  [[nodiscard]] double residual(const Eigenpairs& ritz) const {
    return reduced_.beside(steps_ - 1) * ritz.vectors.row(steps_ - 1).cwiseAbs().maxCoeff();
  }

  [[nodiscard]] Matrix<double> vectors(const Eigenpairs& ritz) const {
    return times_thin(basis_.middleCols(excluded_, steps_), ritz.vectors);
  }

 private:
  /// Returns the length of the vector's new part.
  double append(Vector<double> vector, Index known) {
    for (int pass = 0; pass < 2; ++pass) {
      vector -=
          times_thin(basis_.leftCols(known), transpose_times_thin(basis_.leftCols(known), vector));
    }
    const double length = vector.norm();
    basis_.col(known) = vector / length;
    return length;
  }

  const Matrix<double>& matrix_;
  SymmetricProduct product_;
  Matrix<double> basis_;
  Index excluded_;
  Tridiagonal reduced_;
  Index steps_ = 0;
};

/// Nothing where a full decomposition is the cheaper or the safer way.
inline std::optional<Eigenpairs> lanczos_eigen(const Matrix<double>& matrix, Index count,
                                               int threads) {
  const Index size = matrix.rows();
  if (size < 200 || count < 1 || 8 * count > size) return std::nullopt;
  const Crew crew;
  Lanczos search(matrix, Matrix<double>(size, 0), size / 2, threads);
  for (Index steps = count + 16; steps <= size / 2; steps += std::max(Index{16}, steps / 4)) {
    if (!search.advance_to(steps)) return std::nullopt;
    const Eigenpairs ritz = search.ritz_pairs(count);
    if (search.residual(ritz) > 1e-14 * std::abs(ritz.values(0))) continue;

    // One recurrence sees a repeated eigenvalue only once, so a second looks for what was missed.
    Eigenpairs pairs{ritz.values, search.vectors(ritz)};
    const Index second_steps = std::max(Index{16}, (steps - count) / 3);
    Lanczos second(matrix, pairs.vectors, second_steps, threads);
    if (!second.advance_to(second_steps) ||
        second.ritz_pairs(1).values(0) > pairs.values(count - 1))
      return std::nullopt;
    return pairs;
  }
  return std::nullopt;
}

}  // namespace factome::detail
