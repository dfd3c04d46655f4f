#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/row_means.hpp>
#include <factome/core/tiles.hpp>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace factome::cfa {

/// The arrays in which one row has no value.
struct Gap {
  Index row = 0;
  Indices arrays;
};

/// What `fit` works on. Make it with `two_colour`, `ratios`, `one_channel` or `counts`.
struct Data {
  Matrix<double> values;     ///< Log2, for the genes that can be used; gaps are filled.
  std::vector<Gap> gaps;     ///< In the order of the rows.
  Vector<double> intensity;  ///< Mean log2 intensity of each row; may be empty.
  Indices genes;             ///< The row of the input that each row stands for.
  Index input_genes = 0;
  bool centred = false;  ///< What all arrays share is gone, so the design needs its intercept.
};

/// Any real matrix. A `Matrix<double>` that is moved in is worked on in place; others are copied.
template <class Type>
concept InputMatrix = RealMatrix<std::remove_cvref_t<Type>>;

namespace detail {

inline Matrix<double> owned(Matrix<double>&& values) { return std::move(values); }

template <RealMatrix Values>
Matrix<double> owned(const Values& values) {
  return owned_copy(values);
}

inline void check_values(const Check& check, const Matrix<double>& values, int threads) {
  check.at_least("the number of genes", values.rows(), 3);
  check.at_least("the number of arrays", values.cols(), 2);
  parallel_each(values.cols(), threads, [&](Index array) {
    const auto column = values.col(array).array();
    if (std::isfinite(column.sum())) return;
    if (column.isInf().count() > 0) check.no_infinity<double>("the value", values);
    if (column.isNaN().all()) check.fail_in(array, "has no usable value; leave it out");
  });
}

inline std::vector<Gap> find_gaps(const Matrix<double>& values, int threads) {
  const std::vector<tiles::Rows> parts = tiles::split({0, values.rows()}, tiles::tile_rows<double>);
  std::vector<std::vector<Gap>> found(parts.size());
  parallel_each(std::ssize(parts), threads, [&](Index part) {
    const auto tile = values.middleRows(parts[part].first, parts[part].count);
    if (!std::isnan(tile.sum())) return;
    Indices arrays;
    for (Index row = 0; row < tile.rows(); ++row) {
      arrays.clear();
      for (Index array = 0; array < tile.cols(); ++array) {
        if (std::isnan(tile(row, array))) arrays.push_back(array);
      }
      if (!arrays.empty()) found[part].push_back({parts[part].first + row, arrays});
    }
  });
  std::vector<Gap> gaps;
  for (std::vector<Gap>& some : found)
    std::move(some.begin(), some.end(), std::back_inserter(gaps));
  return gaps;
}

inline void set_gaps(Matrix<double>& values, const std::vector<Gap>& gaps, double value) {
  for (const Gap& gap : gaps) {
    for (const Index array : gap.arrays) values(gap.row, array) = value;
  }
}

/// Fills each NaN with row mean + column mean - grand mean. No row may be empty.
inline void fill_by_means(Matrix<double>& values, int threads) {
  const Vector<double> means = row_means(values, threads);
  Vector<double> sums(values.cols());
  Vector<double> counts(values.cols());
  parallel_each(values.cols(), threads, [&](Index array) {
    const auto absent = values.col(array).array().isNaN();
    sums(array) = absent.select(0, values.col(array)).sum();
    counts(array) = static_cast<double>(values.rows() - absent.count());
  });
  const Vector<double> shifts = sums.cwiseQuotient(counts).array() - sums.sum() / counts.sum();
  parallel_each(values.cols(), threads, [&](Index array) {
    auto column = values.col(array).array();
    column = column.isNaN().select(means.array() + shifts(array), column);
  });
}

/// The rows whose values, NaN apart, span at least `least_range`.
inline Indices rows_spanning(const Matrix<double>& values, double least_range) {
  Indices rows;
  rows.reserve(values.rows());
  for (Index row = 0; row < values.rows(); ++row) {
    double low = infinity;
    double high = -infinity;
    // Nearly every row passes at its second value.
    for (Index array = 0; array < values.cols() && high - low < least_range; ++array) {
      low = std::min(low, values(row, array));
      high = std::max(high, values(row, array));
    }
    if (high - low >= least_range) rows.push_back(row);
  }
  return rows;
}

/// Drops all other rows, and finds the gaps anew: until then, missing values must be NaN.
inline void keep_rows(const Check& check, Data& data, const Indices& rows, int threads) {
  if (std::ssize(rows) < 3) {
    check.fail("only ", rows.size(), " of the ", data.input_genes,
               " genes have values that vary; give at least 3");
  }
  if (std::ssize(rows) < data.values.rows()) {
    data.values = pick_rows(data.values, rows, threads);
    data.genes = pick(data.genes, rows);
    if (data.intensity.size() > 0) data.intensity = pick_rows(data.intensity, rows);
    check_values(check, data.values, threads);
  }
  data.gaps = find_gaps(data.values, threads);
}

/// Constant rows, such as most of a FARMS summary, would pass for genes without noise.
inline void keep_varying_rows(const Check& check, Data& data, int threads) {
  keep_rows(check, data, rows_spanning(data.values, 2e-5), threads);
  if (!data.gaps.empty()) fill_by_means(data.values, threads);
}

inline Data all_rows(const Check& check, Matrix<double> values, int threads) {
  check_values(check, values, threads);
  const Index rows = values.rows();
  return {std::move(values), {}, {}, all_indices(rows), rows};
}

inline Data from_ratios(Matrix<double> values, Vector<double> intensity, int threads) {
  const Check check{"cfa::ratios"};
  check.none_or_one_each("intensity", intensity.size(), values.rows(), "genes");
  Data data = all_rows(check, std::move(values), threads);
  data.intensity = std::move(intensity);
  keep_varying_rows(check, data, threads);
  check.finite("intensity", data.intensity);
  return data;
}

inline Data from_one_channel(const Check& check, Matrix<double> values, int threads) {
  Data data = all_rows(check, std::move(values), threads);
  keep_varying_rows(check, data, threads);
  data.intensity.resize(data.values.rows());
  // Both steps on a chunk while it is in the cache.
  tiles::for_each_chunk(data.values.rows(), threads, [&](tiles::Rows rows) {
    auto part = data.values.middleRows(rows.first, rows.count);
    auto means = data.intensity.segment(rows.first, rows.count);
    means = row_means<double>(part);
    part.colwise() -= means;
  });
  data.centred = true;
  return data;
}

}  // namespace detail

/// Log2 ratios of Cy5 to Cy3 that are already normalised; they are used as they are.
/// @param log_ratios Genes x arrays, NaN for missing.
/// @param intensity Mean log2 intensity of each gene, if known.
template <InputMatrix Values>
[[nodiscard]] Data ratios(Values&& log_ratios, Vector<double> intensity = {},
                          const Execution& execution = {}) {
  return detail::from_ratios(detail::owned(std::forward<Values>(log_ratios)), std::move(intensity),
                             execution.threads);
}

/// Normalised log2 expression from one-channel arrays.
/// @param log_expression Genes x arrays, NaN for missing.
template <InputMatrix Values>
[[nodiscard]] Data one_channel(Values&& log_expression, const Execution& execution = {}) {
  return detail::from_one_channel(Check{"cfa::one_channel"},
                                  detail::owned(std::forward<Values>(log_expression)),
                                  execution.threads);
}

}  // namespace factome::cfa
