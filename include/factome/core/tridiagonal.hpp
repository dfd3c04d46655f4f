#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/matrix.hpp>
#include <limits>
#include <vector>

// Eigen's solver turns all eigenvectors at every step, on one thread. Here the steps are recorded,
// and replayed on only the wanted vectors, a strip at a time, which stays in the cache.

namespace factome::detail {

/// Symmetric, and scaled so that its norm is neither tiny nor huge.
struct Tridiagonal {
  Vector<double> diagonal;
  Vector<double> beside;  ///< One entry fewer.

  [[nodiscard]] Index size() const { return diagonal.size(); }
};

/// Several vectors of one length, one in each lane.
inline constexpr Index strip_width = 16;
using StripEntry = Eigen::Array<double, strip_width, 1>;
using Strip = std::vector<StripEntry>;

/// The implicit QR algorithm with Wilkinson's shift.
class TridiagonalQr {
 public:
  explicit TridiagonalQr(Tridiagonal matrix) : matrix_(std::move(matrix)) {
    if (matrix_.size() < 2) return;
    // Below the rounding of the diagonal a shift has no effect, and the sweeps would never end.
    const double negligible =
        std::numeric_limits<double>::epsilon() *
        (matrix_.diagonal.lpNorm<Eigen::Infinity>() + 2 * matrix_.beside.lpNorm<Eigen::Infinity>());
    turns_.reserve(matrix_.size() * matrix_.size());
    for (Index last = matrix_.size() - 1; last > 0;) {
      Index first = last;
      while (first > 0 && std::abs(matrix_.beside(first - 1)) > negligible) --first;
      if (first == last) {
        --last;
      } else {
        sweep(first, last);
      }
    }
  }

  /// In no particular order.
  [[nodiscard]] const Vector<double>& eigenvalues() const { return matrix_.diagonal; }

  /// Replaces unit vector k by the eigenvector of eigenvalue k, in each lane.
  void to_eigenvectors(Strip& strip) const {
    const Turn* turn = turns_.data() + turns_.size();
    for (auto done = sweeps_.rbegin(); done != sweeps_.rend(); ++done) {
      StripEntry* const first = &strip[done->first];
      StripEntry* entry = &strip[done->last];
      StripEntry carried = *entry;
      for (; entry != first; --entry) {
        const auto [cosine, sine] = *--turn;
        const StripEntry& before = entry[-1];  // GCC would copy it by halves, and stall.
        *entry = sine * before + cosine * carried;
        carried = cosine * before - sine * carried;
      }
      *first = carried;
    }
  }

 private:
  struct Turn {
    double cosine;
    double sine;
  };

  struct Sweep {
    Index first;
    Index last;
  };

  /// Chases the bulge that the shift makes from the top of an unreduced block to its bottom.
  void sweep(Index first, Index last) {
    Vector<double>& diagonal = matrix_.diagonal;
    Vector<double>& beside = matrix_.beside;
    const double half = (diagonal(last - 1) - diagonal(last)) / 2;
    const double square = beside(last - 1) * beside(last - 1);
    const double shift =
        diagonal(last) - square / (half + std::copysign(std::sqrt(half * half + square), half));
    double pivot = diagonal(first) - shift;
    double bulge = beside(first);
    double own = diagonal(first);
    double link = beside(first);
    for (Index row = first; row < last; ++row) {
      const double length = std::sqrt(pivot * pivot + bulge * bulge);
      const Turn turn = length > 1e-150 ? Turn{pivot / length, bulge / length} : Turn{1, 0};
      turns_.push_back(turn);
      if (row > first) beside(row - 1) = length;
      const double lean = turn.sine * (diagonal(row + 1) - own) + 2 * turn.cosine * link;
      diagonal(row) = own + turn.sine * lean;
      own = diagonal(row + 1) - turn.sine * lean;
      pivot = turn.cosine * lean - link;
      const double next = row + 1 < last ? beside(row + 1) : 0;
      bulge = turn.sine * next;
      link = turn.cosine * next;
    }
    diagonal(last) = own;
    beside(last - 1) = pivot;
    sweeps_.push_back({first, last});
  }

  Tridiagonal matrix_;
  std::vector<Sweep> sweeps_;
  std::vector<Turn> turns_;
};

}  // namespace factome::detail
