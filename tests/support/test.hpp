#pragma once
#include <factome/core/check.hpp>
#include <factome/core/matrix.hpp>
#include <factome/core/pick.hpp>
// Catch2 comes second, because matrix.hpp must be the first to include the vector intrinsics.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cmath>
#include <string>

using namespace factome;

/// The largest absolute difference; infinite for unequal shapes, NaN if any value is.
double gap(const auto& a, const auto& b) {
  const MatrixView<double> left(a.template cast<double>());
  const MatrixView<double> right(b.template cast<double>());
  if (left.rows() != right.rows() || left.cols() != right.cols()) return infinity;
  return (left - right).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

inline auto near(double expected, double tolerance) {
  return Catch::Matchers::WithinAbs(expected, tolerance);
}

inline auto has(const std::string& part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

/// The message of the InvalidInput that `action` throws.
std::string refusal(const auto& action) {
  try {
    static_cast<void>(action());
  } catch (const InvalidInput& error) {
    return error.what();
  }
  return "(accepted)";
}

#define CHECK_REFUSED(expression, message) \
  CHECK_THAT(refusal([&] { return expression; }), has(message))
