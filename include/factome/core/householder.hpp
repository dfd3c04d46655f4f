#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/crew.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/symmetric_product.hpp>
#include <factome/core/tridiagonal.hpp>
#include <utility>

namespace factome::detail {

/// Reduces a symmetric matrix to tridiagonal form by reflections. Eigen's reduction passes twice
/// over the matrix for each, on one thread; here one shared pass ends a step and begins the next.
class Householder {
 public:
  /// @param lower A lower triangle whose norm is neither tiny nor huge.
  Householder(Matrix<double> lower, int threads)
      : mirrors_(std::move(lower)),
        reduced_{Vector<double>(size()), Vector<double>(std::max(Index{0}, size() - 1))} {
    const Crew crew;
    SymmetricProduct product(size(), threads);
    // The rest of the matrix has yet to lose m w' + w m', where m is the last mirror.
    Vector<double> partner = Vector<double>::Zero(size());
    for (Index step = 0; step < size(); ++step) {
      const auto update = [&](Index column) {
        if (step == 0) return;
        const auto mirror = mirrors_.col(step - 1).tail(size() - column);
        mirrors_.col(column).tail(mirror.size()) -=
            partner(column) * mirror + mirror(0) * partner.tail(mirror.size());
      };
      update(step);
      reduced_.diagonal(step) = mirrors_(step, step);
      const Index rest = size() - 1 - step;
      if (rest == 0) break;
      auto mirror = mirrors_.col(step).tail(rest);
      reduced_.beside(step) = make_mirror(mirror);
      const auto image = product(mirrors_.bottomRightCorner(rest, rest), mirror.data(),
                                 [&](Index column) { update(step + 1 + column); });
      partner.tail(rest) = image - image.dot(mirror) / 2 * mirror;
    }
  }

  [[nodiscard]] const Tridiagonal& reduced() const { return reduced_; }

  /// From the basis of the tridiagonal form to that of the matrix.
  void reflect(Strip& vectors) const {
    StripEntry* const strip = vectors.data();
    const Index rows = size();
    for (Index first = rows - 1; first > 0; --first) {
      const double* const mirror = mirrors_.col(first - 1).data();
      StripEntry along = StripEntry::Zero();
      for (Index row = first; row < rows; ++row) along += mirror[row] * strip[row];
      for (Index row = first; row < rows; ++row) strip[row] -= mirror[row] * along;
    }
  }

 private:
  [[nodiscard]] Index size() const { return mirrors_.rows(); }

  /// Replaces x by the m for which (I - m m') x has only a first entry, and returns that entry.
  static double make_mirror(Eigen::Ref<Vector<double>> x) {
    const double head = x(0);
    const double others = x.tail(x.size() - 1).squaredNorm();
    if (others < 1e-280) {
      x.setZero();
      return head;
    }
    const double length = std::copysign(std::sqrt(head * head + others), head);
    x(0) += length;
    x *= 1 / std::sqrt(length * x(0));
    return -length;
  }

  Matrix<double> mirrors_;  ///< Below the diagonal, one a column.
  Tridiagonal reduced_;
};

}  // namespace factome::detail
