#include "support/test.hpp"

TEST_CASE("checks name the function, the argument, its value and the rule", "[check]") {
  const Check check{"toy::fit"};
  CHECK_REFUSED(check.in_range("factors", 40, 1, 20),
                "toy::fit: factors is 40, but must be between 1 and 20");
  CHECK_REFUSED(check.at_least("starts", 0, 1), "starts is 0, but must be at least 1");
  CHECK_REFUSED(check.positive("sd", missing_value<>), "sd is nan, but must be above 0");
  CHECK_REFUSED(check.non_negative("noise", -0.25),
                "noise is -0.25, but must be finite and at least 0");
  CHECK_REFUSED(check.proportion("share", 1.5), "share is 1.5, but must be between 0 and 1");
  CHECK_REFUSED(check.finite("x", Vector<double>::Constant(2, infinity)),
                "x holds NaN or infinity");
  CHECK_NOTHROW(check.in_range("factors", 20, 1, 20));
  CHECK_NOTHROW(check.positive("sd", infinity));
}

TEST_CASE("a bad cell carries its position and its cause", "[check]") {
  const InvalidCell cell("toy::fit", 11, 2, "the value is odd");
  CHECK(std::string(cell.what()) ==
        "toy::fit: at feature 12, sample 3 (counting from 1) the value is odd");
  CHECK(cell.feature() == 11);
  CHECK(cell.sample() == 2);
  CHECK(cell.cause() == "the value is odd");
}
