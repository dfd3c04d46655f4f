#include <factome/core/order.hpp>

#include "farms/reference.hpp"

TEST_CASE("arrays that are ranked in bands get the textbook's quantiles", "[farms]") {
  constexpr auto probes = static_cast<Index>(farms::detail::banded_probes);
  Matrix<double> values = Random(1).normals(probes, 3);
  values.col(0) = (values.col(0).array() + 6).exp().rint();  // With ties, as scanners give.
  values.col(2) = values.col(2).cwiseMax(0);                 // One tie fills half of the array.

  std::vector<Indices> orders;
  Vector<double> target = Vector<double>::Zero(probes);
  for (Index array = 0; array < 3; ++array)
    target += values.col(array)(orders.emplace_back(ascending_order(column_of(values, array)))) / 3;
  Matrix<double> expected(probes, 3);
  for (Index array = 0; array < 3; ++array) {
    const Vector<double> sorted = values.col(array)(orders[array]);
    for (auto first = sorted.begin(); first != sorted.end();) {
      const auto end = std::upper_bound(first, sorted.end(), *first);
      const Index doubled = (first - sorted.begin()) + (end - sorted.begin()) - 1;
      for (; first != end; ++first) {
        expected(orders[array][first - sorted.begin()], array) =
            (target(doubled / 2) + target((doubled + 1) / 2)) / 2;
      }
    }
  }
  CHECK(gap(farms::normalise_quantiles(values, {.threads = 2}), target) < 1e-11);
  CHECK(gap(values, expected) < 1e-11);
}
