#include <factome/efa.hpp>

#include "support/test.hpp"

TEST_CASE("hard calls equal the same soft calls", "[efa]") {
  const auto states = GENERATE(efa::States{0, 1}, efa::States{-1, 0}, efa::States{},
                               efa::States{-1, 2}, efa::States{-2, 3});
  const auto truth = efa::simulate({.states = states, .missing = 0.2});
  const auto calls = efa::hard_calls(truth.codes);
  CHECK((calls.states == states));
  CHECK(calls.aberrant == truth.calls.aberrant);
  CHECK((calls.observed == !truth.codes.array().isNaN()).all());
  CHECK((calls.observed == truth.calls.observed).all());
}

TEST_CASE("soft calls take any Eigen matrix and rescale rounded cells", "[efa]") {
  const Eigen::Matrix<float, 2, 2, Eigen::RowMajor> loss{{0.2F, 0.101F}, {0, 1}};
  const Matrix<float> wide{{0.3F, 0.202F, 9}, {0.5F, 0, 9}};
  const Matrix<float> twice_normal = 2 * Matrix<float>{{0.5F, 0.707F}, {0.5F, 0}};
  const auto calls = efa::soft_calls(loss, twice_normal / 2, wide.leftCols(2));
  CHECK(gap(calls.aberrant, Matrix<double>{{0.2, 0.1}, {0, 1}, {0.3, 0.2}, {0.5, 0}}) < 1e-7);
}

TEST_CASE("bad calls are refused with their cell", "[efa]") {
  const auto soft = [](double loss, double normal, double gain) {
    return efa::soft_calls(Matrix<double>{{0, loss}}, Matrix<double>{{1, normal}},
                           Matrix<double>{{0, gain}});
  };
  CHECK_REFUSED(
      soft(0.2, 0.5, 0.2),
      "efa::soft_calls: at feature 1, sample 2 (counting from 1) the probabilities sum to 0.9");
  CHECK_REFUSED(soft(0, 0, 0), "sum to 0,");
  CHECK_REFUSED(soft(0, infinity, 0), "sum to inf");
  CHECK_REFUSED(soft(0.6, 0.5, -0.1), "the probability of gain is -0.1");
  CHECK_REFUSED(soft(missing_value<>, 1, 0), "others are missing");
  const Matrix<double> one = Matrix<double>::Ones(2, 3);
  CHECK_REFUSED(efa::soft_calls(one, one.transpose(), one), "normal is 3 x 2 and loss is 2 x 3");
  CHECK_REFUSED(efa::soft_calls(std::vector{one, one}, {}), "there are 2 matrices for 3 states");

  CHECK_REFUSED(efa::hard_calls(Matrix<double>({{0, -1}, {0.4, 1}})),
                "at feature 2, sample 1 (counting from 1) the call is 0.4");
  CHECK_REFUSED(efa::hard_calls(Matrix<double>({{0, -1}, {1, infinity}})), "the call is inf");
  CHECK_REFUSED(efa::hard_calls(2 * one, {}), "must be a whole number from -1 to 1");
  CHECK_REFUSED(efa::hard_calls(Matrix<double>({{1, 2}, {2, 3}})), "suggests another coding");
  CHECK_REFUSED(efa::hard_calls(Matrix<double>({{0, 0, 1, 1, 1, 2}})), "suggests another coding");
  CHECK_REFUSED(efa::hard_calls(one, {0, 0}), "states holds only normal");
}
