#include <factome/core/median.hpp>
#include <factome/core/median_network.hpp>
#include <factome/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("a network finds the medians that selection finds", "[core]") {
  Random random(1);
  for (Index count = 1; count < 700; count += count < 70 ? 1 : 57) {
    Matrix<double> values = random.normals(lane_count, count);
    values.row(0) = values.row(0).array().round();
    std::vector<Lanes> lanes;
    for (const auto& column : values.colwise()) lanes.emplace_back(column);
    const Lanes medians = MedianNetwork(count)(lanes.data());
    for (Index lane = 0; lane < lane_count; ++lane)
      REQUIRE(medians(lane) == median({values.row(lane).begin(), values.row(lane).end()}));
  }
}
