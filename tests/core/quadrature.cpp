#include <factome/core/quadrature.hpp>

#include "support/test.hpp"

namespace {

double expectation(const Rule& rule, const auto& function) {
  double sum = 0;
  for (Index node = 0; node < rule.nodes.rows(); ++node) {
    sum += std::exp(rule.log_weights(node)) * function(Vector<double>(rule.nodes.row(node)));
  }
  return sum;
}

}  // namespace

TEST_CASE("Gauss-Hermite rules give the normal moments up to their degree", "[quadrature]") {
  const Index points = GENERATE(range(1, 41), 99, 150, 200);
  const Rule rule = gauss_hermite_rule(points);
  CAPTURE(points);
  CHECK(std::is_sorted(rule.nodes.data(), rule.nodes.data() + points));
  double exact = 1;
  for (int power = 0; power < std::min(2 * points, Index{100}); power += 2) {
    const double moment = expectation(rule, [&](const auto& z) { return std::pow(z(0), power); });
    CHECK_THAT(moment / exact, near(1, 1e-11));
    exact *= power + 1;
  }
  CHECK_REFUSED(gauss_hermite_rule(201), "points is 201, but must be between 1 and 200");
}

TEST_CASE("a lattice integrates a narrow peak wherever it lies", "[quadrature]") {
  const double centre = GENERATE(0.0, 0.07, 3.3);
  const double variance = 0.01;
  const auto peak = [&](const auto& z) {
    return std::exp(-std::pow(z(0) - centre, 2) / (2 * variance));
  };
  const double exact =
      std::sqrt(variance / (1 + variance)) * std::exp(-centre * centre / (2 + 2 * variance));
  CHECK_THAT(expectation(lattice_rule(121, 6), peak) / exact, near(1, 1e-8));  // 2 exp(-2 pi^2).
}

TEST_CASE("product rules multiply expectations", "[quadrature]") {
  const Rule rule = product_rule(gauss_hermite_rule(4), 3);
  CHECK(rule.nodes.rows() == 64);
  const auto monomial = [](const auto& z) {
    return std::pow(z(0), 2) * std::pow(z(1), 4) * std::pow(z(2), 6);
  };
  CHECK_THAT(expectation(rule, monomial), near(1 * 3 * 15, 1e-11));
}

TEST_CASE("an adapted rule is exact for a normal integrand", "[quadrature]") {
  // exp(t . z - z' A z / 2) times the density is normal with precision A + I = [[5, 2], [2, 1.8]].
  const Vector<double> centre{{1.5, -2.0}};
  const Matrix<double> scale{{0.6, 0}, {-2.0 / 3, std::sqrt(5.0) / 3}};
  const Matrix<double> curvature{{4, 2}, {2, 0.8}};
  const Vector<double> tilt = curvature * centre + centre;
  const auto integrand = [&](const Vector<double>& z) {
    return std::exp(tilt.dot(z) - z.dot(curvature * z) / 2);
  };
  const Rule rule = adapted_rule(product_rule(gauss_hermite_rule(2), 2), centre, scale);
  CHECK_THAT(expectation(rule, integrand),
             near(std::exp(tilt.dot(centre) / 2) / std::sqrt(5.0), 1e-11));
}
