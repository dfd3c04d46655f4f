#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <factome/core/median.hpp>
#include <factome/farms/set_block.hpp>
#include <vector>

// Li and Wong's (2001) model of a probe set: intensity = theta (array) * phi (probe).

namespace factome::farms {

enum class Outliers : std::uint8_t { remove, keep };

namespace detail {

/// One set, with the rules for outlying cells, arrays and probes that affy applies.
class LiWongSet {
 public:
  explicit LiWongSet(const MatrixView<double>& values)
      : original_(values),
        working_(values),
        marks_(Mask::Zero(values.rows(), values.cols())),
        probes_(Vector<double>::Ones(values.rows())),
        arrays_(Vector<double>::Ones(values.cols())) {}

  Vector<double> run(Outliers outliers) {
    if (!fit() || outliers == Outliers::keep || too_few()) return theta_;
    Mask first_marks = marks_;
    bool arrays_changed = true;
    bool probes_changed = true;
    for (int step = 0; step < max_rounds; ++step) {
      const int kind = step % 3;
      if (kind == 0) {
        if (step > 0 && probes_changed && !fit()) break;
        mark_cells();
      } else if (kind == 1) {
        arrays_changed = exclude_arrays();
      } else {
        if (arrays_changed && !fit()) break;
        probes_changed = exclude_probes();
      }
      working_ = marks_.select(fitted_, original_);
      const bool settled = !arrays_changed && !probes_changed && (marks_ == first_marks).all();
      if (settled || too_few()) break;
      if (kind == 0) first_marks = marks_;
    }
    return theta_;
  }

 private:
  static constexpr int max_rounds = 50;

  [[nodiscard]] bool too_few() const { return probes_.sum() < 3 || arrays_.sum() < 3; }

  /// The leading singular pair of the included cells. False if it does not converge.
  bool fit() {
    const double count = probes_.sum();
    phi_ = working_.rowwise().mean();

    Vector<double> included;
    Vector<double> last;
    update_theta(count, included);
    int rounds = 0;
    for (double change = infinity; change > 1e-6 && rounds < max_rounds; ++rounds) {
      phi_.noalias() = working_ * (included = theta_.cwiseProduct(arrays_));
      last = theta_;
      update_theta(count, included);
      change = (theta_ - last).cwiseProduct(arrays_).lpNorm<Eigen::Infinity>();
    }
    if (2 * static_cast<double>((phi_.cwiseProduct(probes_).array() < 0).count()) > count) {
      phi_ = -phi_;
      theta_ = -theta_;
    }
    fitted_.noalias() = phi_ * theta_.transpose();
    residuals_ = working_ - fitted_;
    return rounds < max_rounds;
  }

  void update_theta(double count, Vector<double>& included) {
    const double squares = phi_.cwiseAbs2().dot(probes_);
    if (squares > 0) phi_ *= std::sqrt(count / squares);
    included = phi_.cwiseProduct(probes_) / count;
    theta_.noalias() = working_.transpose() * included;
  }

  void mark_cells() {
    std::vector<double> sizes(residuals_.size());
    for (Index cell = 0; cell < residuals_.size(); ++cell) sizes[cell] = std::abs(residuals_(cell));
    marks_ = residuals_.array() > 3 * quantile_in_place(sizes, 0.9);
    for (auto array : marks_.colwise()) {
      if (static_cast<double>(array.count()) > 0.14 * probes_.sum()) array.setZero();
    }
    for (auto probe : marks_.rowwise()) {
      if (static_cast<double>(probe.count()) > 0.14 * arrays_.sum()) probe.setZero();
    }
  }

  /// 1 for those that fit, and that do not carry the fit alone.
  static Vector<double> well_behaved(const Vector<double>& squared_errors,
                                     const Vector<double>& effects) {
    const Vector<double> errors = squared_errors.cwiseSqrt();
    const double limit = 3 * median({errors.begin(), errors.end()});
    return (errors.array() <= limit && effects.array().square() <= 0.8 * effects.squaredNorm())
        .cast<double>();
  }

  bool exclude_arrays() {
    const Matrix<double> squares = residuals_.cwiseAbs2();
    const Vector<double> before =
        std::exchange(arrays_, well_behaved(squares.transpose() * probes_, theta_));
    for (Index array = 0; array < arrays_.size(); ++array) {
      if (arrays_(array) == 0) marks_.col(array).setZero();
    }
    return before != arrays_;
  }

  bool exclude_probes() {
    const Matrix<double> squares = residuals_.cwiseAbs2();
    const Vector<double> before = std::exchange(probes_, well_behaved(squares * arrays_, phi_));
    for (Index probe = 0; probe < probes_.size(); ++probe) {
      if (phi_(probe) < 0) probes_(probe) = 0;
      if (probes_(probe) == 0) marks_.row(probe).setZero();
    }
    return before != probes_;
  }

  Matrix<double> original_;
  Matrix<double> working_;  ///< With fitted values in the marked cells.
  Mask marks_;
  Vector<double> probes_;  ///< 1 if included, as for the arrays.
  Vector<double> arrays_;
  Vector<double> phi_;
  Vector<double> theta_;
  Matrix<double> fitted_;
  Matrix<double> residuals_;
};

}  // namespace detail

/// The model-based expression index of each set in each array: sets x arrays.
/// @param values Intensities or PM - MM, not logged.
[[nodiscard]] inline Matrix<double> li_wong(const MatrixView<double>& values, const Indices& sizes,
                                            Outliers outliers = Outliers::remove,
                                            const Execution& execution = {}) {
  const Check check{"farms::li_wong"};
  detail::check_intensities(check, values, detail::Sign::any, execution.threads);
  const Indices starts = detail::set_starts(check, sizes, values.rows());
  Matrix<double> indices(std::ssize(sizes), values.cols());
  parallel_for(indices.rows(), execution, [&](Index set, Monitor&) {
    indices.row(set) = detail::LiWongSet(values.middleRows(starts[set], sizes[set])).run(outliers);
  });
  return indices;
}

}  // namespace factome::farms
