#include <factome/core/lanes.hpp>
#include <factome/core/log2.hpp>
#include <factome/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("bounded_exp is the standard library's exp, to the last digit or so", "[lanes]") {
  Random random(1);
  double worst = 0;
  for (int draw = 0; draw < 20'000; ++draw) {
    const Eigen::Array4d x(1400 * random.uniform() - 700, random.normal(), 1e-9 * random.normal(),
                           draw % 2 == 0 ? 700 : -700);
    const Eigen::Array4d found = bounded_exp<4>(x);
    for (Index lane = 0; lane < 4; ++lane)
      worst = std::max(worst, std::abs(found(lane) / std::exp(x(lane)) - 1));
  }
  CHECK(worst < 1e-15);
  CHECK(bounded_exp<4>(Eigen::Array4d::Zero())(0) == 1);
}

TEST_CASE("bounded_float_exp is within a few roundings of the standard library's", "[lanes]") {
  using Values = Eigen::Array<float, 8, 1>;
  Random random(1);
  double worst = 0;
  for (int draw = 0; draw < 20'000; ++draw) {
    Values x;
    for (float& value : x) value = static_cast<float>(160 * random.uniform() - 80);
    const Values found = bounded_float_exp<8>(x);
    for (Index lane = 0; lane < x.size(); ++lane)
      worst = std::max(worst, std::abs(found(lane) / std::exp(double{x(lane)}) - 1));
  }
  CHECK(worst < 5e-6);
  CHECK(bounded_float_exp<8>(Values::Zero())(0) == 1);
}

TEST_CASE("take_log2 agrees with the standard library on every kind of number", "[lanes]") {
  std::vector<double> values{0, -1, infinity, missing_value<>, 1e-310, 0x1p-1022, 1.7e308, 1, 8};
  Random random(1);
  for (int draw = 0; draw < 20'000; ++draw) {
    values.push_back(std::exp(1400 * random.uniform() - 700));
    values.push_back(1 + random.normal() * std::pow(10, -1 - random.below(12)));
    values.push_back(2 * random.uniform());
  }
  std::vector<double> logs = values;
  take_log2(logs);
  CHECK(
      (logs[0] == -infinity && std::isnan(logs[1]) && logs[2] == infinity && std::isnan(logs[3])));
  CHECK((logs[5] == -1022 && logs[7] == 0 && logs[8] == 3));
  double worst = 0;
  for (std::size_t place = 4; place < values.size(); ++place)
    worst = std::fmax(worst, std::abs(logs[place] / std::log2(values[place]) - 1));
  CHECK(worst < 1e-15);

  take_log2(std::span(values).subspan(5));
  CHECK(std::equal(logs.begin() + 5, logs.end(), values.begin() + 5));
}
