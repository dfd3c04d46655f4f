#include "farms/reference.hpp"

namespace {

const farms::Simulation& small_study() {
  static const auto truth =
      farms::simulate({.sets = 300, .probes = 9, .arrays = 8, .changed = 0.2});
  return truth;
}

/// The objective that the EM algorithm raises, straight from its definition.
double log_posterior(const Matrix<double>& logs, const farms::Fit& fit) {
  Matrix<double> x = logs.colwise() - fit.linear.centres;
  x.rowwise().normalize();
  const Matrix<double> correlations = x.lazyProduct(x.transpose()).cwiseMax(0);
  Matrix<double> model = fit.loadings * fit.loadings.transpose();
  model.diagonal() += fit.noise;
  const Eigen::LLT<Matrix<double>> factor(model);
  double trace = 0;
  for (Index probe = 0; probe < logs.rows(); ++probe)
    trace += Vector<double>(factor.solve(Vector<double>(correlations.col(probe))))(probe);
  return -(2 * factor.matrixLLT().diagonal().array().log().sum() + trace +
           0.5 * static_cast<double>(logs.rows()) * fit.loadings.squaredNorm()) /
         2;
}

}  // namespace

TEST_CASE("each cycle raises the posterior; order and offset do not matter", "[farms]") {
  const Index set = GENERATE(range(0, 12));
  const Matrix<double> logs = log2_of(small_study().intensities.middleRows(9 * set, 9));
  double last = -infinity;
  for (Index cycles = 1; cycles <= 12; ++cycles) {
    const auto fit = farms::fit_set(logs, {.max_iterations = cycles, .tolerance = 0});
    const double value = log_posterior(logs, fit);
    REQUIRE(value >= std::exchange(last, value) - 1e-12);
    REQUIRE(fit.loadings.minCoeff() >= 0);
    REQUIRE((fit.sets[0].var_z > 0 && fit.sets[0].var_z <= 1));
  }
  const auto fit = farms::fit_set(logs);
  const auto turned = farms::fit_set(Matrix<double>(logs.reverse().array() + 3));
  CHECK(gap(turned.expression.reverse().array() - 3, fit.expression) < 1e-12);
  CHECK_THAT(turned.sets[0].var_z, near(fit.sets[0].var_z, 1e-12));
}

TEST_CASE("I/NI calls find the sets that change", "[farms]") {
  const auto truth = farms::simulate();
  const auto fit = farms::process(truth.intensities, truth.chip);
  Index bright = 0;
  Index found = 0;
  Index false_calls = 0;
  for (Index set = 0; set < 2000; ++set) {
    const bool called = fit.sets[set].call == farms::Call::informative;
    const bool visible = truth.changed[set] && truth.expression.row(set).maxCoeff() > 7;
    bright += visible ? 1 : 0;
    found += visible && called ? 1 : 0;
    false_calls += !truth.changed[set] && called ? 1 : 0;
  }
  CHECK(bright > 100);
  CHECK(found == bright);
  CHECK(false_calls < 90);  // 5% of the unchanged; normalisation moves the brightest of them.
}

TEST_CASE("every chain runs, on any number of threads, and frozen where it can be", "[farms]") {
  using namespace farms;
  const auto background = GENERATE(Background::none, Background::rma, Background::mas);
  const auto normalisation =
      GENERATE(Normalisation::none, Normalisation::quantile, Normalisation::loess,
               Normalisation::constant, Normalisation::vsn);
  const int summary = GENERATE(range(0, 6));
  const auto correction = static_cast<PmCorrection>((summary + static_cast<int>(background)) % 3);
  CAPTURE(background, normalisation, correction, summary);
  Options options{.chain = {background, normalisation, correction, static_cast<Summary>(summary),
                            correction == PmCorrection::subtract_mm ? 1.0 : 0,
                            summary % 2 == 0 ? 0 : 100.0}};
  const Simulation& truth = small_study();
  const auto serial = process(truth.intensities, truth.chip, options);
  CHECK(stats::spearman(serial.expression.col(0), truth.expression.col(0)) > 0.95);
  options.execution.threads = 3;
  CHECK(with_var_z(process(truth.intensities, truth.chip, options)) == with_var_z(serial));

  if (normalisation == Normalisation::loess || normalisation == Normalisation::vsn ||
      options.chain.summary == Summary::li_wong) {
    CHECK_REFUSED(freeze(serial, truth.chip, options), "cannot be frozen");
    return;
  }
  const FrozenModel model =
      model_from_bytes(to_bytes(freeze(serial, truth.chip, options)), "model");
  const double rounding = options.chain.summary == Summary::median_polish ? 1e-13 : 0;
  CHECK(gap(farms::apply(model, truth.intensities.col(5)).expression, serial.expression.col(5)) <=
        rounding);
}

TEST_CASE("RMA's shared sort equals its two stages", "[farms]") {
  const Matrix<double> pm = small_study().intensities.topRows(2700);
  const Matrix<double> corrected =
      after(pm, [](auto& copy) { farms::correct_rma_background(copy); });
  CHECK(gap(farms::process(pm, small_study().chip, {.chain = farms::presets::rma}).expression,
            farms::median_polish(log2_of(quantiles_of(corrected)), small_study().chip.sizes)
                .expression) < 1e-12);
}

TEST_CASE("the average difference drops a wild probe", "[farms]") {
  const Matrix<double> values{{10, 7}, {12, 7}, {11, 7}, {9, 7}, {500, 7}, {13, 7}, {1, 2}, {2, 4}};
  CHECK(gap(farms::average_difference(values, {6, 2}), Matrix<double>{{11, 7}, {1.5, 3}}) < 1e-12);
}

TEST_CASE("lone and constant probes and few arrays get no call", "[farms]") {
  const Matrix<double> logs{{1, 5, 2, 8}, {3, 3, 3, 3}, {7, 7, 7, 7}};
  for (const bool laplacian : {false, true}) {
    const auto fit = farms::fit(logs, {1, 2}, {.laplacian = laplacian, .robust = laplacian});
    CHECK(fit.expression == Matrix<double>{{1, 5, 2, 8}, {5, 5, 5, 5}});
    CHECK(fit.sets[0].call == farms::Call::undetermined);
    CHECK((fit.sets[1].call == farms::Call::undetermined && fit.sets[1].flat));
  }
  const auto few =
      farms::process(Matrix<double>(small_study().intensities.leftCols(3)), small_study().chip);
  CHECK(informative_sets(few) == 0);
  CHECK_THAT(few.diagnostics.warnings.at(0), has("I/NI calls need 4 arrays"));
  CHECK_THAT(farms::fit(logs, {3}, {.weight = 1}).diagnostics.warnings.back(),
             has("calibrated for 0.5"));
}

TEST_CASE("bad intensities and chains are refused, and work can be cancelled", "[farms]") {
  const genome::Chip& chip = small_study().chip;
  Matrix<double> values = small_study().intensities;
  CHECK_REFUSED(farms::process(Matrix<double>(values.col(0)), chip), "or apply a frozen model");
  CHECK_REFUSED(farms::process(Matrix<double>(values.topRows(100)), chip),
                "the probe sets hold 2700 probes, but there are 100 rows");
  CHECK_REFUSED(
      farms::process(Matrix<double>(values.topRows(2700)), chip, {.chain = farms::presets::mas5}),
      "needs mismatch probes");
  CHECK_REFUSED(
      farms::process(values, chip, {.chain = {.pm_correction = farms::PmCorrection::subtract_mm}}),
      "floor is not set");
  CHECK_REFUSED(farms::process(values, chip, {.weight = -1}), "weight is -1");
  CHECK_REFUSED(
      farms::process(Matrix<double>::Ones(2700, 2).eval(), chip, {.chain = farms::presets::rma}),
      "too few distinct low intensities");
  for (const auto& chain :
       {farms::presets::farms, farms::presets::lfarms, farms::presets::rma, farms::presets::mas5}) {
    int reports = 0;
    const auto cancelled = farms::process(
        values, chip,
        {.chain = chain, .execution = {.progress = [&](Index, Index) { return ++reports != 3; }}});
    CHECK(cancelled.diagnostics.stop == Stop::cancelled);
    Matrix<double> zero = values;
    zero(11, 2) = 0;
    CHECK_REFUSED(farms::process(zero, chip, {.chain = chain}),
                  "at feature 12, sample 3 (counting from 1) the intensity is 0");
  }
  values(11, 2) = -20;
  CHECK(farms::process(values, chip, {.chain = {.normalisation = farms::Normalisation::vsn}})
            .expression.allFinite());
  values(11, 2) = missing_value<>;
  CHECK_REFUSED(farms::fit(values, Indices(600, 9)), "at feature 12, sample 3");
}

TEST_CASE("a model of format 1 opens whole, and a damaged one not at all", "[farms]") {
  const std::string bytes = contents(fixture("farms/format-1.model"));
  const farms::FrozenModel model = farms::model_from_bytes(bytes, "m");
  const Matrix<double> pm = io::read_matrix(fixture("farms/input.tsv")).values.leftCols(8);
  const Matrix<double> peer = PeerRows(fixture("farms/farms.tsv"), "default").values;
  CHECK(gap(farms::apply(model, pm).expression, peer.leftCols(8)) < 1e-8);
  CHECK(model.chip.sets.back() == "s60");
  CHECK_THAT(model.sets.back().var_z, near(peer(59, 8), 1e-8));
  CHECK(farms::to_bytes(model) == bytes);

  CHECK_REFUSED(farms::model_from_bytes(bytes.substr(0, 5000), "m"), "m: is cut short or damaged");
  CHECK_REFUSED(farms::model_from_bytes("id\tx", "m"), "is not a frozen FARMS model");
  std::string newer = bytes;
  newer[farms::model_signature.size()] = 2;
  CHECK_REFUSED(farms::model_from_bytes(newer, "m"), "has model format 2");
}
