#include <factome/core/random.hpp>
#include <factome/core/special.hpp>
#include <map>
#include <numbers>

#include "support/test.hpp"

TEST_CASE("Philox gives the known answers of its authors", "[random]") {
  CHECK(philox({}, {}) == PhiloxBlock{0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b,
                                      0x7e68b68aec7ba23b});
  constexpr std::uint64_t ones = ~std::uint64_t{0};
  CHECK(
      philox({ones, ones, ones, ones}, {ones, ones}) ==
      PhiloxBlock{0x87b092c3013fe90b, 0x438c3c67be8d0224, 0x9cc7d7c69cd777b6, 0xa09caebf594f0ba0});
}

TEST_CASE("a stream depends on its seed, item and use, and on nothing else", "[random]") {
  const auto first = Random(1, 2, 3).bits();
  CHECK(Random(1, 2, 3).bits() == first);
  CHECK(Random(2, 2, 3).bits() != first);
  CHECK(Random(1, 3, 3).bits() != first);
  CHECK(Random(1, 2, 4).bits() != first);
  CHECK(key_of("foobar") == 0x85944171f73967e8);  // A test vector of FNV-1a.
}

namespace {

/// Checks how often draws fall below each cut, to within 4.5 binomial standard errors.
void check_distribution(auto draw, const auto& cdf, const std::vector<double>& cuts, int count) {
  std::vector<double> below(cuts.size());
  for (int index = 0; index < count; ++index) {
    const double value = draw();
    for (std::size_t cut = 0; cut < cuts.size(); ++cut) below[cut] += value < cuts[cut] ? 1 : 0;
  }
  for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
    const double p = cdf(cuts[cut]);
    CAPTURE(cuts[cut]);
    CHECK_THAT(below[cut] / count, near(p, 4.5 * std::sqrt(p * (1 - p) / count)));
  }
}

}  // namespace

TEST_CASE("a stream can be entered at any later draw", "[random]") {
  Random start(3, 4, 5);
  for (int used = 0; used < 6; ++used, start.bits()) {
    Random walker = start;
    for (Index draws = 0; draws < 20; ++draws) CHECK(start.ahead(draws).bits() == walker.bits());
  }
}

TEST_CASE("variates follow their distributions, tails included", "[random]") {
  Random random(7);
  check_distribution([&] { return random.uniform(); }, [](double x) { return x; },
                     {0.001, 0.3, 0.999}, 1'000'000);
  check_distribution([&] { return random.exponential(); }, [](double x) { return -std::expm1(-x); },
                     {0.01, 1, 8}, 1'000'000);
  check_distribution([&] { return random.normal(); },
                     [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; },
                     {-4.2, -3.7, -3, -1, -0.1, 0, 0.2, 2, 3.5, 4}, 10'000'000);
}

TEST_CASE("gamma, beta and truncated normal variates follow their distributions", "[random]") {
  Random random(8);
  check_distribution([&] { return random.gamma(0.5); },
                     [](double x) { return std::erf(std::sqrt(x)); }, {1e-4, 0.3, 5}, 300'000);
  check_distribution([&] { return random.gamma(3); },
                     [](double x) { return 1 - std::exp(-x) * (1 + x + x * x / 2); }, {0.3, 3, 10},
                     300'000);
  check_distribution([&] { return random.beta(1, 4); },
                     [](double x) { return 1 - std::pow(1 - x, 4); }, {0.01, 0.2, 0.8}, 300'000);
  for (const auto& range :
       {std::pair{-2.0, 3.0}, {-0.3, 0.4}, {0.2, 5.0}, {6.0, 7.0}, {-8.1, -8.0}, {-4.0, -1.0}}) {
    const auto cdf = [&](double x) {
      return normal_between(range.first, x) / normal_between(range.first, range.second);
    };
    check_distribution(
        [&] { return random.normal_between(range.first, range.second); }, cdf,
        {std::lerp(range.first, range.second, 0.1), std::lerp(range.first, range.second, 0.6)},
        200'000);
  }
}

TEST_CASE("the choices of one throw of dice are independent", "[random]") {
  Random random(9);
  const auto draw = [&] {
    Dice dice(random);
    const Index coarse = 7 * dice.below(5);
    const auto whole = static_cast<double>(coarse + dice.below(7));
    return (whole + dice.uniform()) / 35;
  };
  check_distribution(draw, [](double x) { return x; }, {0.01, 0.33, 0.5, 0.99}, 1'000'000);
}

TEST_CASE("normal probabilities match R, also far out", "[special]") {
  CHECK_THAT(normal_between(-1, 2), near(0.8185946141203637, 1e-15));
  CHECK_THAT(normal_between(9, 10) / 1.128512207423590e-19, near(1, 1e-12));
  CHECK(normal_between(-10, -9) == normal_between(9, 10));
}

TEST_CASE("all permutations are equally likely", "[random]") {
  Random random(7);
  std::map<Indices, double> counts;
  for (int draw = 0; draw < 24'000; ++draw) ++counts[random.permutation(4)];
  CHECK(counts.size() == 24);
  for (const auto& [order, count] : counts) CHECK_THAT(count, near(1000, 130));  // 4.2 sigma.
}
