#pragma once
#include <concepts>
#include <factome/core/matrix.hpp>
#include <factome/core/tiles.hpp>
#include <factome/stats/ica/options.hpp>
#include <functional>
#include <limits>

// The one pass over the observations that an iteration of ICA needs.

namespace factome::stats::detail {

/// Means over observations, for whitened data z and sources y = z * axes.
struct Moments {
  Matrix<double> pull;     ///< Of z g(y): whitened axes x components.
  Vector<double> slope;    ///< Of g'(y).
  Vector<double> logcosh;  ///< Of log cosh y, if the loss was asked for.
};

/// The solvers see the data only through this, and so are compiled once for float and double.
using MomentsAt = std::function<Moments(const Matrix<double>& axes)>;

/// As wide on every processor, which bounds the number of terms in a lane.
template <std::floating_point Scalar>
using Line = Eigen::Array<Scalar, 64 / sizeof(Scalar), 1>;

template <std::floating_point Scalar>
Line<Scalar> fast_tanh(const Line<Scalar>& y) {
  if constexpr (std::same_as<Scalar, float>) {
    return y.tanh();
  } else {
    // Eigen 3.4 has no vectorised tanh in double. This is the ninth convergent of Lambert's
    // continued fraction at y / 4, doubled twice as a fraction, so that one division is enough.
    const Line<Scalar> x = 0.25 * y.min(20).max(-20);
    const Line<Scalar> u = x * x;
    const Line<Scalar> top = x * ((((u + 990) * u + 135135) * u + 4729725) * u + 34459425);
    const Line<Scalar> bottom = (((45 * u + 13860) * u + 945945) * u + 16216200) * u + 34459425;
    const Line<Scalar> half_top = 2 * top * bottom;
    const Line<Scalar> half_bottom = top * top + bottom * bottom;
    return 2 * half_top * half_bottom / (half_top * half_top + half_bottom * half_bottom);
  }
}

/// Sums over part of one source. A zero adds nothing, so padding does no harm.
struct SourceSums {
  double slope_change = 0;  ///< Of g'(y) - g'(0).
  double logcosh = 0;
};

/// Replaces each y by g(y).
template <std::floating_point Scalar>
[[gnu::flatten]] SourceSums apply_contrast(Scalar* values, Index count, Contrast contrast,
                                           bool with_loss) {
  using Values = Line<Scalar>;
  const auto replace_each = [&](const auto& g) {
    for (Index first = 0; first < count; first += Values::SizeAtCompileTime) {
      Values::Map(values + first) = g(Values(Values::Map(values + first)));
    }
  };
  Values change = Values::Zero();
  if (contrast == Contrast::cube) {
    replace_each([&](const Values& y) -> Values {
      change += 3 * y * y;
      return y * y * y;
    });
    return {change.sum()};
  }
  if (contrast == Contrast::exp) {
    replace_each([&](const Values& y) -> Values {
      // The cap keeps far outliers from the slow arithmetic of subnormal numbers.
      const Values bell = ((y * y).min(100) / -2).exp();
      change += (1 - y * y) * bell - 1;
      return y * bell;
    });
    return {change.sum()};
  }
  // log cosh y = |y| - log(1 + |tanh y|), and the logarithm of a product serves a whole lane.
  static_assert(tiles::tile_rows<Scalar> / Values::SizeAtCompileTime <
                std::numeric_limits<Scalar>::max_exponent);
  Values magnitude = Values::Zero();
  Values product = Values::Ones();
  replace_each([&](const Values& y) -> Values {
    Values g = fast_tanh<Scalar>(y);
    change -= g * g;
    magnitude += y.abs();
    product += product * g.abs();
    return g;
  });
  return {change.sum(), with_loss ? (magnitude - product.log()).sum() : 0};
}

template <std::floating_point Scalar>
Moments moments(const tiles::Padded<Scalar>& whitened, const Matrix<double>& axes,
                Contrast contrast, bool with_loss, int threads) {
  const Index size = axes.rows();
  const Index components = axes.cols();
  const MatrixView<Scalar> weights = axes.cast<Scalar>();
  const auto add_chunk = [&](tiles::Rows chunk, Matrix<double>& sum) {
    Matrix<Scalar> sources = tiles::buffer<Scalar>(chunk, components);
    for (const tiles::Rows rows : tiles::split(chunk, tiles::tile_rows<Scalar>)) {
      const MatrixView<Scalar> tile = whitened.tile(rows);
      tiles::multiply<Scalar>(tile, weights, sources);
      for (Index source = 0; source < components; ++source) {
        const SourceSums sums =
            apply_contrast(&sources(0, source), tile.rows(), contrast, with_loss);
        sum(size, source) += sums.slope_change;
        sum(size + 1, source) += sums.logcosh;
      }
      tiles::add_inner_products<Scalar>(tile, sources.topRows(tile.rows()), sum);
    }
  };
  Matrix<double> means =
      tiles::sum_over_chunks(tiles::tapering_chunks(whitened.rows, tiles::chunk_rows / 2),
                             Matrix<double>::Zero(size + 2, components), threads, add_chunk);
  means /= static_cast<double>(whitened.rows);

  Moments result{means.topRows(size), Vector<double>(components), Vector<double>(components)};
  for (Index source = 0; source < components; ++source) {
    result.slope(source) = means(size, source) + (contrast == Contrast::cube ? 0 : 1);
    result.logcosh(source) = means(size + 1, source);
  }
  return result;
}

}  // namespace factome::stats::detail
