#pragma once
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <factome/core/execution.hpp>
#include <factome/core/log2.hpp>
#include <factome/core/minimiser.hpp>
#include <factome/core/tiles.hpp>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

// VSN (Huber et al. 2002): Y = a + exp(beta) I for each array, and asinh(Y) = the probe's mean +
// noise.

namespace factome::farms::detail {

/// Some probes under given parameters.
struct VsnTile {
  Eigen::ArrayXXd y;
  Eigen::ArrayXXd slope;  ///< A = 1 / sqrt(1 + Y^2), the derivative of asinh.
  Eigen::ArrayXXd residuals;
  Eigen::ArrayXd means;

  VsnTile(const MatrixView<double>& values, std::span<const Index> rows,
          const Vector<double>& offsets, const Vector<double>& scales)
      : y(std::ssize(rows), values.cols()) {
    const Index ahead = std::min(values.rows(), rows.back() + y.rows());
    for (Index array = 0; array < y.cols(); ++array) {
      // The processor does not follow so many arrays to the next tile by itself.
      for (Index row = rows.back(); row < ahead; row += 8)
        __builtin_prefetch(values.col(array).data() + row);
      for (Index row = 0; row < y.rows(); ++row)
        y(row, array) = offsets(array) + scales(array) * values(rows[row], array);
    }
    slope = (1 + y.square()).sqrt();
    residuals = y.abs() + slope;
    take_log2({residuals.data(), static_cast<std::size_t>(residuals.size())});
    for (Index cell = 0; cell < y.size(); ++cell)
      residuals(cell) = std::copysign(std::numbers::ln2 * residuals(cell), y(cell));
    slope = slope.inverse();
    means = residuals.rowwise().mean();
    residuals.colwise() -= means;
  }

  /// The sum of log A; one logarithm serves the product of many arrays.
  [[nodiscard]] double log_jacobian() const {
    Eigen::ArrayXd product = Eigen::ArrayXd::Ones(slope.rows());
    double sum = 0;
    for (Index array = 0; array < slope.cols(); ++array) {
      product *= slope.col(array);
      if (array + 1 < slope.cols() && product.minCoeff() > 1e-150) continue;
      sum += product.log().sum();
      product.setOnes();
    }
    return sum;
  }
};

inline constexpr Index vsn_tile_rows = 96;

inline std::span<const Index> part_of(const Indices& rows, tiles::Rows part) {
  return std::span(rows).subspan(part.first, part.count);
}

/// The negative profile log-likelihood of the chosen rows. Its arguments are first, for each array,
/// a / exp(beta) in units of the array's typical intensity, and then beta. In these the long, flat
/// valley along a common beta is straight.
class VsnLikelihood {
 public:
  VsnLikelihood(const MatrixView<double>& values, const Indices& rows, const Vector<double>& units,
                int threads)
      : values_(values), rows_(rows), units_(units), arrays_(values.cols()), threads_(threads) {}

  [[nodiscard]] Vector<double> scales(const Vector<double>& x) const {
    return x.tail(arrays_).array().exp();
  }
  [[nodiscard]] Vector<double> offsets(const Vector<double>& x) const {
    return x.head(arrays_).cwiseProduct(units_).cwiseProduct(scales(x));
  }
  [[nodiscard]] double cells() const { return static_cast<double>(std::ssize(rows_) * arrays_); }
  [[nodiscard]] double variance() const { return variance_; }

  Point evaluate(const Vector<double>& x) {
    const Vector<double> a = offsets(x);
    const Vector<double> b = scales(x);
    // The squares, the log Jacobian, and both parts of both gradients.
    const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
      for (const tiles::Rows rows : tiles::split(chunk, vsn_tile_rows)) {
        const VsnTile tile(values_, part_of(rows_, rows), a, b);
        sum(0) += tile.residuals.square().sum();
        sum(1) += tile.log_jacobian();
        for (Index array = 0; array < arrays_; ++array) {
          const auto y = tile.y.col(array);
          const auto fit = tile.slope.col(array) * tile.residuals.col(array);
          const auto jacobian = tile.slope.col(array).square() * y;
          sum.col(0).segment<4>(2 + 4 * array) +=
              Eigen::Vector4d(fit.sum(), jacobian.sum(), (fit * y).sum(), (jacobian * y).sum());
        }
      }
    };
    const Vector<double> sums =
        tiles::sum_over_chunks(std::ssize(rows_), Matrix<double>::Zero(2 + 4 * arrays_, 1),
                               threads_, add_chunk, 20 * vsn_tile_rows);
    const auto probes = static_cast<double>(rows_.size());
    variance_ = sums(0) / cells();
    last_ = {x,
             cells() / 2 * (1 + std::log(2 * std::numbers::pi * variance_)) - sums(1) -
                 probes * x.tail(arrays_).sum(),
             Vector<double>(x.size())};
    for (Index array = 0; array < arrays_; ++array) {
      const auto parts = sums.segment(2 + 4 * array, 4);
      last_.gradient(array) = units_(array) * b(array) * (parts(0) / variance_ + parts(1));
      last_.gradient(arrays_ + array) = parts(2) / variance_ + parts(3) - probes;
    }
    return last_;
  }

  /// By the Hessian of a sample of the rows, damped until it is positive definite.
  Vector<double> precondition(const Vector<double>& gradient) {
    if (factored_at_.size() == 0 || (factored_at_ - last_.x).lpNorm<Eigen::Infinity>() > 0.02) {
      factored_at_ = last_.x;
      Matrix<double> curvature = hessian();
      const Vector<double> diagonal = curvature.diagonal().cwiseAbs().array() + 1;
      for (int step = 0; step < 20 && factor_.compute(curvature).info() != Eigen::Success; ++step) {
        curvature.diagonal() += std::ldexp(1e-6, 2 * step) * diagonal;
      }
    }
    return factor_.solve(gradient);
  }

  static bool refine() { return false; }

 private:
  [[nodiscard]] Matrix<double> hessian() const {
    const Index count = std::min(std::ssize(rows_), Index{4096});
    Indices sample(count);
    for (Index step = 0; step < count; ++step)
      sample[step] = rows_[step * std::ssize(rows_) / count];
    const Index size = 2 * arrays_;
    const Matrix<double> sums = tiles::sum_over_chunks(
        count, Matrix<double>::Zero(size, size + 1), threads_,
        [&](tiles::Rows chunk, Matrix<double>& sum) { add_curvature(part_of(sample, chunk), sum); },
        512);
    const Vector<double> pull = sums.col(size);
    return (sums.leftCols(size) -
            pull * pull.transpose() * (2 / static_cast<double>(count * arrays_))) *
           (static_cast<double>(rows_.size()) / static_cast<double>(count));
  }

  /// The Hessian at a fixed variance, and in a last column the pull of each argument on that.
  void add_curvature(std::span<const Index> rows, Matrix<double>& sum) const {
    const Vector<double> b = scales(last_.x);
    const VsnTile tile(values_, rows, offsets(last_.x), b);
    Matrix<double> derivatives(std::ssize(rows), 2 * arrays_);  // Of asinh(Y).
    for (Index array = 0; array < arrays_; ++array) {
      const Index beta = arrays_ + array;
      const double unit = units_(array) * b(array);
      const auto y = tile.y.col(array);
      const auto slope = tile.slope.col(array);
      const auto residuals = tile.residuals.col(array);
      derivatives.col(array) = unit * slope;
      derivatives.col(beta) = y * slope;
      for (const Index argument : {array, beta})
        sum(argument, 2 * arrays_) += derivatives.col(argument).dot(residuals.matrix()) / variance_;
      const Eigen::ArrayXd first = slope * (residuals / variance_ + slope * y);
      const Eigen::ArrayXd second =
          slope.square() * ((1 - residuals * y * slope) / variance_ + 1 - 2 * (y * slope).square());
      const double mixed = unit * (second * y + first).sum();
      sum(array, array) += unit * unit * second.sum();
      sum(beta, array) += mixed;
      sum(array, beta) += mixed;
      sum(beta, beta) += ((second * y + first) * y).sum();
    }
    derivatives /= std::sqrt(variance_ * static_cast<double>(arrays_));
    sum.leftCols(2 * arrays_).noalias() -= derivatives.transpose() * derivatives;
  }

  const MatrixView<double>& values_;
  const Indices& rows_;
  const Vector<double>& units_;
  Index arrays_;
  int threads_;
  double variance_ = 0;
  Point last_;
  Vector<double> factored_at_;
  Eigen::LLT<Matrix<double>> factor_;
};

}  // namespace factome::farms::detail
