#include <factome/core/order.hpp>
#include <factome/core/radix_sort.hpp>
#include <factome/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("radix sorting equals stable sorting, whatever the spread", "[core]") {
  const Index count = GENERATE(1, 2, 77, 20'000);
  const int shape = GENERATE(0, 1, 2, 3);
  Random random(count, shape);
  std::vector<double> values(count);
  for (double& value : values) {
    const double normal = random.normal();
    value = std::array{normal, std::rint(3 * normal), std::exp(200 * normal),
                       1 + 1e-13 * normal}[shape];
  }
  if (shape == 3) values.back() = -infinity;  // Crowds all others into one bucket.

  RadixSorter sorter;
  sorter.sort(values);
  const Indices order = ascending_order(values);
  CHECK(std::equal(order.begin(), order.end(), sorter.order().begin()));
  CHECK(std::equal(sorter.sorted().begin(), sorter.sorted().end(), pick(values, order).begin()));
}
