#pragma once
#include <functional>
#include <future>
#include <vector>

#include "support/test.hpp"

/// `run` takes any matrix and returns a `Matrix<double>`. However the values are stored, and
/// though all calls run at once, each must give the result of the plain matrix.
void check_any_layout(const Matrix<double>& values, const auto& run) {
  const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows = values;
  const std::vector<double> buffer(values.data(), values.data() + values.size());
  Matrix<double> framed = Matrix<double>::Constant(values.rows() + 3, values.cols() + 2, infinity);
  framed.block(1, 1, values.rows(), values.cols()) = values;
  const Matrix<double> halves = values / 2;

  std::vector<std::future<Matrix<double>>> results;
  const auto start = [&](const std::function<Matrix<double>()>& call) {
    results.push_back(std::async(std::launch::async, call));
  };
  start([&] { return run(by_rows); });
  start([&] { return run(Matrix<double>::Map(buffer.data(), values.rows(), values.cols())); });
  start([&] { return run(framed.block(1, 1, values.rows(), values.cols())); });
  start([&] { return run(2 * halves); });
  const Matrix<double> expected = run(values);
  for (auto& result : results) CHECK(gap(result.get(), expected) < 1e-9);
}
