#pragma once
#include <algorithm>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/large_matrix.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/core/row_means.hpp>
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

inline void check_values(const Check& check, const Matrix<double>& values) {
  check.at_least("the number of genes", values.rows(), 3);
  check.at_least("the number of arrays", values.cols(), 2);
  if (std::isfinite(values.sum())) return;
  check.no_infinity<double>("the value", values);
  for (Index array = 0; array < values.cols(); ++array) {
    if (values.col(array).array().isNaN().all())
      check.fail_in(array, "has no usable value; leave it out");
  }
}

inline std::vector<Gap> find_gaps(const Matrix<double>& values) {
  if (!std::isnan(values.sum())) return {};
  std::vector<Gap> gaps(values.rows());
  for (Index array = 0; array < values.cols(); ++array) {
    for (Index row = 0; row < values.rows(); ++row) {
      if (!std::isnan(values(row, array))) continue;
      gaps[row].row = row;
      gaps[row].arrays.push_back(array);
    }
  }
  std::erase_if(gaps, [](const Gap& gap) { return gap.arrays.empty(); });
  return gaps;
}

inline void set_gaps(Matrix<double>& values, const std::vector<Gap>& gaps, double value) {
  for (const Gap& gap : gaps) {
    for (const Index array : gap.arrays) values(gap.row, array) = value;
  }
}

/// Fills each gap with row mean + column mean - grand mean. No row may be empty.
inline void fill_by_means(Matrix<double>& values, const std::vector<Gap>& gaps) {
  if (gaps.empty()) return;
  set_gaps(values, gaps, 0);
  Vector<double> counts =
      Vector<double>::Constant(values.cols(), static_cast<double>(values.rows()));
  for (const Gap& gap : gaps) {
    for (const Index array : gap.arrays) counts(array) -= 1;
  }
  const Vector<double> sums = values.colwise().sum();
  const Vector<double> shifts = sums.cwiseQuotient(counts).array() - sums.sum() / counts.sum();
  for (const Gap& gap : gaps) {
    const auto observed = static_cast<double>(values.cols() - std::ssize(gap.arrays));
    const double mean = values.row(gap.row).sum() / observed;
    for (const Index array : gap.arrays) values(gap.row, array) = mean + shifts(array);
  }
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
inline void keep_rows(const Check& check, Data& data, const Indices& rows) {
  if (std::ssize(rows) < 3) {
    check.fail("only ", rows.size(), " of the ", data.input_genes,
               " genes have values that vary; give at least 3");
  }
  if (std::ssize(rows) < data.values.rows()) {
    data.values = pick_rows(data.values, rows);
    data.genes = pick(data.genes, rows);
    if (data.intensity.size() > 0) data.intensity = pick_rows(data.intensity, rows);
    check_values(check, data.values);
  }
  data.gaps = find_gaps(data.values);
}

/// Constant rows, such as most of a FARMS summary, would pass for genes without noise.
inline void keep_varying_rows(const Check& check, Data& data) {
  keep_rows(check, data, rows_spanning(data.values, 2e-5));
  fill_by_means(data.values, data.gaps);
}

inline Data all_rows(const Check& check, Matrix<double> values) {
  check_values(check, values);
  const Index rows = values.rows();
  return {std::move(values), {}, {}, all_indices(rows), rows};
}

inline Data from_ratios(Matrix<double> values, Vector<double> intensity) {
  const Check check{"cfa::ratios"};
  if (intensity.size() != 0 && intensity.size() != values.rows()) {
    check.fail("intensity has ", intensity.size(), " entries for ", values.rows(),
               " genes; give one for each, or none");
  }
  Data data = all_rows(check, std::move(values));
  data.intensity = std::move(intensity);
  keep_varying_rows(check, data);
  check.finite("intensity", data.intensity);
  return data;
}

inline Data from_one_channel(const Check& check, Matrix<double> values) {
  Data data = all_rows(check, std::move(values));
  keep_varying_rows(check, data);
  data.intensity = row_means<double>(data.values);
  data.values.colwise() -= data.intensity;
  data.centred = true;
  return data;
}

}  // namespace detail

/// Log2 ratios of Cy5 to Cy3 that are already normalised; they are used as they are.
/// @param log_ratios Genes x arrays, NaN for missing.
/// @param intensity Mean log2 intensity of each gene, if known.
template <InputMatrix Values>
[[nodiscard]] Data ratios(Values&& log_ratios, Vector<double> intensity = {}) {
  return detail::from_ratios(detail::owned(std::forward<Values>(log_ratios)), std::move(intensity));
}

/// Normalised log2 expression from one-channel arrays.
/// @param log_expression Genes x arrays, NaN for missing.
template <InputMatrix Values>
[[nodiscard]] Data one_channel(Values&& log_expression) {
  return detail::from_one_channel(Check{"cfa::one_channel"},
                                  detail::owned(std::forward<Values>(log_expression)));
}

}  // namespace factome::cfa
