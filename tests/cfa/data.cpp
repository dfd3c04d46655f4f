#include <factome/stats/ranks.hpp>

#include "cfa/studies.hpp"
#include "support/test.hpp"

namespace {

const cfa::Design two_groups = cfa::group_design({"a", "a", "a", "a", "b", "b", "b", "b"});

Matrix<double> expression(Index genes) { return Random(4).normals(genes, 8).array() + 8; }

/// Poisson, by counting arrivals, or for large means as a rounded normal.
double poisson(double mean, Random& random) {
  if (mean > 50) return std::round(mean + std::sqrt(mean) * random.normal());
  int count = 0;
  while ((mean -= random.exponential()) > 0) ++count;
  return count;
}

}  // namespace

TEST_CASE("constant, empty and scarce genes get NaN and disturb no other", "[cfa]") {
  Matrix<double> values = expression(303);
  values.row(0).setConstant(5);
  values(0, 2) = missing_value<>;
  values.row(1).setConstant(missing_value<>);
  values.row(2).tail(4).setConstant(missing_value<>);
  values.bottomRightCorner(30, 4).array() += 8;
  const cfa::Options options{.trend = false};
  const cfa::Result all = cfa::fit(cfa::one_channel(values), two_groups, options);
  const cfa::Result rest = cfa::fit(cfa::one_channel(values.bottomRows(300)), two_groups, options);
  CHECK(all.tests.q.topRows(3).array().isNaN().all());
  CHECK(all.tests.effects.topRows(3).array().isNaN().all());
  CHECK(all.factors.scores.topRows(2).array().isNaN().all());
  CHECK(gap(all.tests.q.bottomRows(300), rest.tests.q) == 0);
  CHECK(all.selected[0].back() == 302);
  CHECK_THAT(all.diagnostics.warnings.at(0), has("1 genes have too few values"));
}

TEST_CASE("float input gives the result of the same numbers in double", "[cfa]") {
  const Matrix<float> values = expression(100).cast<float>();
  CHECK(cfa::one_channel(values).values == cfa::one_channel(values.cast<double>()).values);
}

TEST_CASE("normalised intensities give their plain log ratios", "[cfa]") {
  const Matrix<double> ratios = cfa::simulate({.genes = 100}).log_ratios;
  const Matrix<double> green = cfa::simulate_intensities(ratios).green;
  const Matrix<double> red = green.array() * (std::numbers::ln2 * ratios).array().exp();
  const cfa::Data data = cfa::two_colour(red, green, {.normalised = true}).data;
  CHECK(gap(data.values, ratios) < 1e-12);
  CHECK_FALSE(data.centred);
}

TEST_CASE("negative binomial counts keep the false discovery rate", "[cfa]") {
  constexpr Index genes = 8000;
  const Vector<double> depths{{0.5, 1, 2, 1, 2, 0.5, 1, 1}};
  Random random(5);
  Matrix<double> reads(genes, 8);
  Vector<double> truth = Vector<double>::Zero(genes);
  for (Index gene = 0; gene < genes; ++gene) {
    if (gene % 10 == 0) truth(gene) = gene % 20 == 0 ? 2 : -2;
    const double mean = std::exp(4 + 2 * random.normal());
    for (Index sample = 0; sample < 8; ++sample) {
      const double change = sample < 4 ? 1 : std::exp2(truth(gene));
      reads(gene, sample) = poisson(mean * change * depths(sample) * random.gamma(15) / 15, random);
    }
  }
  const cfa::Counts counts = cfa::counts(reads);
  CHECK(gap(counts.size_factors.cwiseQuotient(depths), Vector<double>::Ones(8)) < 0.04);
  const cfa::Result result = cfa::fit(counts.data, two_groups);
  CHECK(result.tests.q.array().isNaN().count() ==
        ((reads.array() >= 10).rowwise().count() < 3).count());
  const studies::Score score = studies::score(result.selected[0], truth);
  CHECK(score.false_share < 0.075);  // Of 650 genes, with a standard error of 0.009.
  CHECK(score.power > 0.7);
}

TEST_CASE("bad values are refused", "[cfa]") {
  const auto changed = [](Index array, const Vector<double>& column) {
    Matrix<double> values = expression(50);
    values.col(array) = column;
    return values;
  };
  const auto constant = [&](double value) {
    return changed(1, Vector<double>::Constant(50, value));
  };
  CHECK_REFUSED(cfa::one_channel(constant(infinity)),
                "at feature 1, sample 2 (counting from 1) the value is infinite");
  CHECK_REFUSED(cfa::one_channel(constant(missing_value<>)),
                "sample 2 (counting from 1) has no usable value");
  CHECK_REFUSED(cfa::two_colour(constant(0), expression(50)),
                "sample 2 (counting from 1) has no usable value");
  CHECK_REFUSED(cfa::two_colour(constant(7), expression(50)), "has the same value for every gene");
  CHECK_REFUSED(cfa::fit(cfa::ratios(constant(7)), two_groups),
                "has the same value for every gene");
  CHECK_REFUSED(cfa::fit(cfa::ratios(1e200 * expression(50)), two_groups), "too large");
  CHECK_REFUSED(cfa::fit(cfa::one_channel(changed(5, expression(50).col(0))), two_groups),
                "sample 6 (counting from 1) has the same values as another");
  CHECK_REFUSED(cfa::two_colour(expression(50), expression(49)),
                "red is 50 x 8 and green is 49 x 8");
  CHECK_REFUSED(cfa::one_channel(expression(2)), "genes is 2, but must be at least 3");
  CHECK_REFUSED(cfa::one_channel(Matrix<double>::Ones(9, 8)),
                "only 0 of the 9 genes have values that vary");
  CHECK_REFUSED(cfa::ratios(expression(50), Vector<double>::Ones(3)), "intensity has 3 entries");
  CHECK_REFUSED(cfa::counts(constant(-1)), "give counts, not their logarithms");
  CHECK_REFUSED(cfa::counts(expression(50), {.min_reads = 100}),
                "min_reads is 100, which only 0 genes reach");
  CHECK_REFUSED(cfa::counts(constant(0), {.min_reads = 1}), "no gene has reads in every sample");
  CHECK_REFUSED(cfa::simulate({.changed = 2}), "changed is 2");
}

TEST_CASE("a design that does not fit the data is refused", "[cfa]") {
  const auto fit = [](const cfa::Design& design, const cfa::Options& options = {}) {
    return cfa::fit(cfa::one_channel(expression(50)), design, options);
  };
  const Matrix<double>& effects = two_groups.effects;
  CHECK_REFUSED(fit({effects.topRows(7)}), "each effect has 7 entries for 8 arrays");
  CHECK_REFUSED(fit({effects, Matrix<double>::Ones(2, 1)}), "contrasts have 2 rows for 1 effects");
  CHECK_REFUSED(fit({effects, two_groups.contrasts, effects}), "contrast 1 cannot be estimated");
  CHECK_REFUSED(fit({effects, {}, effects}), "no effect can be told");
  CHECK_REFUSED(fit({effects, {}, Random(1).normals(8, 5)}), "2 must be left to measure noise");
  CHECK_REFUSED(fit({effects, {}, {}, false}), "keep the intercept");
  CHECK_REFUSED(fit({effects * missing_value<>}), "effects holds NaN");
  CHECK_REFUSED(fit(two_groups, {.fdr = 5}), "fdr is 5");
  CHECK_THAT(fit({effects}, {.mirror_level = 0}).diagnostics.warnings.at(0),
             has("declare a contrast"));
}
