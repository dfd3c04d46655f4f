#pragma once
#include <factome/farms.hpp>
#include <factome/io.hpp>
#include <map>

#include "support/files.hpp"
#include "support/test.hpp"

/// The rows of a peer's table that have `kind` in their column `key`, which the numbers follow.
struct PeerRows {
  Names ids;
  Names before_kind;
  Matrix<double> values;

  PeerRows(const Path& path, const std::string& kind, Index key = 1) {
    io::TableReader table(path);
    std::vector<double> numbers;
    for (io::Cells cells; table.next(cells);) {
      if (cells[key] != kind) continue;
      ids.emplace_back(cells[0]);
      before_kind.emplace_back(cells[std::max(key - 1, Index{0})]);
      for (Index cell = key + 1; cell < std::ssize(cells); ++cell)
        numbers.push_back(io::parse_number(cells[cell]).value_or(missing_value<>));
    }
    REQUIRE_FALSE(ids.empty());
    values =
        Matrix<double>::Map(numbers.data(), std::ssize(numbers) / std::ssize(ids), std::ssize(ids))
            .transpose();
  }

  /// Our values for these probe sets.
  [[nodiscard]] Matrix<double> of_sets(const Matrix<double>& ours, const genome::Chip& chip) const {
    const genome::NameIndex index(chip.sets);
    Indices rows;
    for (const std::string& id : ids) rows.push_back(index.rows(id).at(0));
    return pick_rows(ours, rows);
  }

  /// Our values for these rows, which count from 1.
  [[nodiscard]] Matrix<double> of_probes(const Matrix<double>& ours) const {
    Indices rows;
    for (const std::string& row : before_kind) rows.push_back(std::stol(row) - 1);
    return pick_rows(ours, rows);
  }
};

inline double relative_gap(const Matrix<double>& ours, const Matrix<double>& theirs) {
  return gap(ours.cwiseQuotient(theirs), Matrix<double>::Ones(theirs.rows(), theirs.cols()));
}

/// Expression, with var(z | x) as a last column.
inline Matrix<double> with_var_z(const farms::Fit& fit) {
  Matrix<double> both(fit.expression.rows(), fit.expression.cols() + 1);
  both.leftCols(fit.expression.cols()) = fit.expression;
  for (Index set = 0; set < both.rows(); ++set)
    both(set, fit.expression.cols()) = fit.sets[set].var_z;
  return both;
}

inline Index informative_sets(const farms::Fit& fit) {
  return std::count_if(fit.sets.begin(), fit.sets.end(),
                       [](const auto& set) { return set.call == farms::Call::informative; });
}

/// A copy of `values` after a stage that works in place.
inline Matrix<double> after(Matrix<double> values,
                            const std::function<void(Matrix<double>&)>& stage) {
  stage(values);
  return values;
}

inline Matrix<double> quantiles_of(const Matrix<double>& values) {
  return after(values, [](auto& copy) { farms::normalise_quantiles(copy); });
}

inline Matrix<double> log2_of(const Matrix<double>& values) {
  return after(values, [](auto& copy) { farms::to_log2(copy); });
}
