#include <factome/cfa.hpp>

#include "support/test.hpp"

namespace {

/// The weights of a contrast on A, "A-1" and "wild type", which follow the reference "2".
Matrix<double> weights_of(const std::string& formula) {
  return cfa::group_design({"2", "A", "A-1", "wild type"},
                           {.reference = "2", .contrasts = {formula}})
      .contrasts;
}

}  // namespace

TEST_CASE("a design follows from the samples in each dye", "[cfa]") {
  const cfa::Design design = cfa::hybridisation_design(
      {"R", "B", "R", "A", "A"}, {"R", "R", "B", "B", "R"},
      {.batches = {{"x", "x", "y", "y", "y"}}, .replicates = {"", "b", "b", "", ""}});
  CHECK(gap(design.effects, Matrix<double>{{0, 0}, {0, 1}, {0, -1}, {1, -1}, {1, 0}}) == 0);
  CHECK(gap(design.nuisance, Matrix<double>{{1, 0}, {1, 0}, {0, 1}, {0, 1}, {0, 1}}) == 0);
  CHECK(design.effect_names == Names{"A - R", "B - R"});
  CHECK(design.replicates == Indices{0, 1, 1, 3, 4});
  CHECK(design.contrast_names.empty());
}

TEST_CASE("the only difference that can be estimated needs no declaration", "[cfa]") {
  CHECK(cfa::group_design({"a", "b", "b"}).contrast_names == Names{"a - b"});
  const Names pool(4, "pool");
  CHECK(cfa::hybridisation_design({"c", "c", "k", "k"}, pool).contrast_names == Names{"k - c"});
  CHECK(cfa::hybridisation_design(Names(4, "k"), pool, {.reference = "pool", .normalised = true})
            .contrast_names == Names{"k - pool"});
}

TEST_CASE("contrasts are read by name", "[cfa]") {
  const auto [formula, a, a1, wild] = GENERATE(table<std::string, double, double, double>({
      {"A", 1, 0, 0},
      {"A-1-A", -1, 1, 0},
      {" wild type - 2 ", 0, 0, 1},
      {"-A + 2", -1, 0, 0},
      {"mean = (A + A-1) / 2 - wild type", 0.5, 0.5, -1},
      {"2*A - 2 - A-1", 2, -1, 0},
      {"(A - (A-1 - (wild type - 2))*2)/4 + 0.25 * A-1", 0.25, -0.25, 0.5},
  }));
  INFO(formula);
  CHECK(gap(weights_of(formula), Vector<double>{{a, a1, wild}}) == 0);
  CHECK(cfa::group_design({"a", "b"}, {.contrasts = {"up = b - a"}}).contrast_names == Names{"up"});
  CHECK(cfa::group_design({"t=0", "t=1"}, {.contrasts = {"t=1 - t=0"}}).contrasts(0) == 1);
}

TEST_CASE("a contrast that cannot be read is explained", "[cfa]") {
  CHECK_REFUSED(weights_of("A - B"),
                R"(expected one of the samples "2", "A", "A-1", "wild type" at "B")");
  CHECK_REFUSED(weights_of("A -"), "at the end");
  CHECK_REFUSED(weights_of("(A - 2"), "expected +, - or )");
  CHECK_REFUSED(weights_of("A - 2)"), "expected + or -");
  CHECK_REFUSED(weights_of("(A - 2) / 0"), "a number other than 0");
  CHECK_REFUSED(weights_of("A + A-1 - 2"), "add up to 1, not 0");
  CHECK_REFUSED(weights_of("A - A"), "cancel");
  CHECK_REFUSED(weights_of(std::string(100'000, '(')), "at the end");
  CHECK_REFUSED(cfa::group_design({"a", "b"}, {.contrasts = {"b", "b - a"}}), "occurs twice");
}

TEST_CASE("a contrast that cannot be estimated is explained", "[cfa]") {
  const Names pool(4, "pool");
  CHECK_REFUSED(cfa::hybridisation_design({"c", "c", "k", "k"}, pool, {.contrasts = {"k"}}),
                "contrast \"k - pool\": cannot be estimated: no dye is swapped");
  CHECK_REFUSED(cfa::hybridisation_design(Names(4, "k"), pool),
                "state that the ratios are normalised");
  CHECK_REFUSED(cfa::hybridisation_design({"a", "b", "c", "d"}, {"b", "a", "d", "c"},
                                          {.contrasts = {"a - c"}}),
                "no chain of arrays links");
  CHECK_REFUSED(cfa::group_design({"a", "a", "b", "b"}, {.batches = {{"1", "1", "2", "2"}}}),
                "cannot be told from the batches");
  CHECK_REFUSED(cfa::group_design({"a", "b"}, {.reference = "c"}),
                R"(reference is "c", which no array holds; name one of "a", "b")");
  CHECK_REFUSED(cfa::hybridisation_design(pool, pool), "nothing to compare");
  CHECK_REFUSED(cfa::hybridisation_design(pool, {"a"}), "4 samples in Cy5 and 1 in Cy3");
  CHECK_REFUSED(cfa::group_design({"a", "b"}, {.batches = {pool}}), "4 entries for 2 arrays");
}

TEST_CASE("the reference has no bearing on a contrast", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 500});
  const auto t = [&](const std::string& reference) {
    const cfa::Design design = cfa::hybridisation_design(
        truth.cy5, truth.cy3, {.reference = reference, .contrasts = {"C30 - CP70"}});
    return cfa::fit(cfa::ratios(truth.log_ratios), design).tests.t;
  };
  CHECK(gap(t("C200"), t("A2780")) < 1e-10);
}

TEST_CASE("declared batches and covariates are taken out", "[cfa]") {
  const cfa::Simulation truth = cfa::simulate({.genes = 500});
  cfa::Plan plan{.contrasts = {"C30"},
                 .batches = {Names(22, "first")},
                 .covariates = Random(1).normals(22, 1)};
  std::fill_n(plan.batches[0].begin(), 9, "second");
  const cfa::Design design = cfa::hybridisation_design(truth.cy5, truth.cy3, plan);
  const Matrix<double> shifts =
      cfa::detail::times_transpose(Random(2).normals(500, 3), design.nuisance);
  CHECK(gap(cfa::fit(cfa::ratios(truth.log_ratios + shifts), design).tests.t,
            cfa::fit(cfa::ratios(truth.log_ratios), design).tests.t) < 1e-9);
}

TEST_CASE("technical replicates count once, with their dyes turned alike", "[cfa]") {
  cfa::Simulation truth = cfa::simulate({.genes = 500, .self_self = 0, .dye_bias = 2});
  truth.log_ratios(3, 1) = missing_value<>;
  Matrix<double> means(500, 9);
  cfa::Design plain{Matrix<double>(9, 3), truth.design.contrasts, {}, false};
  for (Index pair = 0; pair < 9; ++pair) {
    means.col(pair) = (truth.log_ratios.col(2 * pair) - truth.log_ratios.col(2 * pair + 1)) / 2;
    plain.effects.row(pair) = truth.design.effects.row(2 * pair);
    truth.design.replicates.insert(truth.design.replicates.end(), 2, pair);
  }
  const cfa::Result result = cfa::fit(cfa::ratios(truth.log_ratios), truth.design);
  CHECK(result.arrays.at(1) == Indices{2, 3});
  CHECK(gap(result.tests.t, cfa::fit(cfa::ratios(means), plain).tests.t) < 1e-10);

  truth.design.replicates[2] = 0;
  CHECK_REFUSED(cfa::fit(cfa::ratios(truth.log_ratios), truth.design),
                "sample 3 (counting from 1) holds other samples");
}
