#include <factome/stats/ica.hpp>

#include "shaving/algebra.hpp"
#include "shaving/cohorts.hpp"
#include "support/files.hpp"

using stats::IcaSolver;

namespace {

Matrix<double> ica_fixture(const std::string& name) {
  return io::read_matrix(fixture("shaving/" + name + ".tsv")).values;
}

/// From the name of a run of scikit-learn, such as "symmetric.exp.tight".
stats::IcaOptions options_of_run(const std::string& name, double tolerance, double iterations) {
  stats::IcaOptions options{
      .components = 4,
      .solver = name.starts_with("symmetric") ? IcaSolver::symmetric : IcaSolver::deflation,
      .tolerance = tolerance,
      .max_iterations = static_cast<Index>(iterations),
      .start = ica_fixture("ica_w_init"),
      .order = stats::IcaOrder::as_found};
  if (name.find(".exp.") != std::string::npos) options.contrast = stats::Contrast::exp;
  if (name.find(".cube.") != std::string::npos) options.contrast = stats::Contrast::cube;
  return options;
}

template <std::floating_point Scalar>
double distance_from_white(const stats::IcaResult<Scalar>& fit) {
  const Matrix<double> sources = fit.sources.template cast<double>();
  return distance_from_identity(cross(sources, sources) / static_cast<double>(sources.rows()));
}

/// The four sources of the fixture, and the rank that is left, survive in float and double.
void check_degenerate(const Matrix<double>& data, Index rank, IcaSolver solver) {
  const stats::IcaOptions options{.components = 20, .solver = solver};
  const auto wide = stats::ica(data, options);
  const auto narrow = stats::ica(Matrix<float>(data.cast<float>()), options);
  CHECK(wide.mixing.cols() == rank);
  CHECK(narrow.mixing.cols() == rank);
  CHECK_THAT(wide.diagnostics.warnings.at(0), has(text("the data have rank ", rank)));
  CHECK(wide.unmixing.norm() < 100);  // The noise has s.d. 0.05, so weights near 20 are right.
  CHECK(narrow.unmixing.norm() < 100);
  CHECK(distance_from_white(wide) < 1e-10);
  CHECK(distance_from_white(narrow) < 1e-2);  // Variances span 1e4, and float has 7 digits.
  CHECK_THAT(wide.variance_explained.sum(), near(1, 1e-10));
}

}  // namespace

TEST_CASE("the vectorised tanh is that of the standard library", "[ica]") {
  double worst = 0;
  for (int step = -20'000; step < 7000; ++step) {
    const double y = std::exp(step / 1000.0);
    const auto values = stats::detail::fast_tanh<double>(stats::detail::Line<double>::Constant(-y));
    worst = std::max(worst, std::abs(values(0) / std::tanh(-y) - 1));
  }
  CHECK(worst < 2e-15);  // A few roundings.
}

TEST_CASE("FastICA takes the steps of scikit-learn", "[ica]") {
  const auto runs = io::read_matrix(fixture("shaving/sklearn_runs.tsv"));
  REQUIRE(runs.features.size() == 18);
  const Index run = GENERATE(range(0, 18));
  CAPTURE(runs.features[run]);
  const Matrix<double> data = ica_fixture("ica_input");
  const Matrix<double> unmixing = ica_fixture("sklearn_unmixing").middleRows(4 * run, 4);
  const Matrix<double> mixing = ica_fixture("sklearn_mixing").middleRows(4 * run, 4).transpose();
  const auto options = options_of_run(runs.features[run], runs.values(run, 0), runs.values(run, 1));

  const auto wide = stats::ica(data, options);
  CHECK(wide.diagnostics.iterations == static_cast<Index>(runs.values(run, 2)));
  CHECK(wide.diagnostics.stop ==
        (options.max_iterations == 1 ? Stop::iteration_limit : Stop::converged));
  CHECK(distance(wide.whitening, ica_fixture("sklearn_whitening")) < 1e-10);
  CHECK(distance(wide.unmixing, unmixing) < 1e-10);
  CHECK(distance(wide.mixing, mixing) < 1e-10);

  const auto narrow = stats::ica(Matrix<float>(data.cast<float>()), options);
  // Each iteration may turn a component round, and float cannot resolve the tight tolerance well
  // enough to stop at the same one.
  Vector<double> signs = Vector<double>::Ones(4);
  for (Index source = 0; runs.features[run].ends_with("tight") && source < 4; ++source) {
    signs(source) = std::copysign(1.0, narrow.mixing.col(source).dot(mixing.col(source)));
  }
  CHECK(distance(scale_columns(narrow.unmixing.transpose(), signs).transpose(), unmixing) < 1e-4);
  CHECK(distance(scale_columns(narrow.mixing, signs), mixing) < 1e-4);
}

TEST_CASE("Picard-O reaches the fixed point of FastICA, and the true mixing", "[ica]") {
  const Matrix<double> data = ica_fixture("ica_input");
  const Matrix<double> tight = ica_fixture("sklearn_unmixing").middleRows(8, 4).transpose();
  const auto wide = stats::ica(data, {.components = 4});
  CHECK(wide.diagnostics.stop == Stop::converged);
  CHECK(wide.residual < 1e-7);
  CHECK(distance_up_to_order(wide.unmixing.transpose(), tight) < 1e-5);
  const auto narrow = stats::ica(Matrix<float>(data.cast<float>()), {.components = 4});
  CHECK(narrow.diagnostics.stop == Stop::converged);
  CHECK(distance(narrow.unmixing, wide.unmixing) < 1e-4);

  // Laplace sources have s.d. sqrt(2). Weights of about 1 are estimated to 1 / sqrt(rows) or so.
  const auto mixed = cohorts::mixtures(20'000, 30, 8);
  CHECK(distance_up_to_order(stats::ica(mixed.data, {.components = 8}).mixing / std::sqrt(2.0),
                             mixed.mixing) < 0.15);
}

TEST_CASE("the parts of an ICA agree, and its order and signs do not depend on the start",
          "[ica]") {
  const Matrix<double> data = ica_fixture("ica_input");
  const auto fit = stats::ica(data, {.components = 4});
  const Matrix<double> centred = centre_rows(data.transpose()).transpose();
  CHECK(distance(fit.sources, times(centred, fit.unmixing.transpose())) < 1e-12);
  CHECK(distance(stats::ica_sources(fit, Matrix<double>(data.topRows(3))), fit.sources.topRows(3)) <
        1e-12);
  CHECK(distance_from_identity(times(fit.unmixing, fit.mixing)) < 1e-12);
  CHECK(distance_from_white(fit) < 1e-12);
  for (Index source = 0; source < 4; ++source) {
    const Vector<double> values = fit.sources.col(source);
    const Vector<double> squares = values.cwiseAbs2();
    CHECK(fit.skewness(source) > 0);
    CHECK_THAT(fit.skewness(source), near(squares.dot(values) / 600, 1e-12));
    CHECK_THAT(fit.kurtosis(source), near(squares.dot(squares) / 600 - 3, 1e-12));
    CHECK_THAT(fit.variance_explained(source),
               near(cross(centred, values).squaredNorm() / 600 / centred.squaredNorm(), 1e-12));
    if (source > 0) CHECK(fit.variance_explained(source) < fit.variance_explained(source - 1));
  }
  const auto other = stats::ica(data, {.components = 4, .start = ica_fixture("ica_w_init")});
  CHECK(distance(other.unmixing, fit.unmixing) < 1e-5);
}

TEST_CASE("ICA gives the same bits on any number of threads", "[ica]") {
  const Matrix<float> data = cohorts::mixtures(15'000, 25, 20).data.cast<float>();
  const auto serial = stats::ica(data, {.components = 20});
  const auto parallel = stats::ica(data, {.components = 20, .execution = {.threads = 3}});
  CHECK(serial.diagnostics.stop == Stop::converged);
  CHECK(gap(parallel.sources, serial.sources) == 0);
}

TEST_CASE("ICA finds the rank of degenerate data", "[ica]") {
  const IcaSolver solver = GENERATE(IcaSolver::picard, IcaSolver::symmetric, IcaSolver::deflation);
  Matrix<double> data = ica_fixture("ica_input");
  SECTION("more components than columns") { check_degenerate(data, 6, solver); }
  SECTION("centred rows") { check_degenerate(centre_rows(data), 5, solver); }
  SECTION("a constant first column and a duplicate") {
    data.col(0).setConstant(1'234'567.8);
    data.col(5) = data.col(4);
    check_degenerate(data, 4, solver);
  }
  SECTION("runs of identical rows") {
    for (Index row = 0; row < data.rows(); ++row) data.row(row) = data.row(row / 150 * 150);
    check_degenerate(data, 3, solver);
  }
}

TEST_CASE("ICA reports a search that did not finish", "[ica]") {
  const IcaSolver solver = GENERATE(IcaSolver::picard, IcaSolver::symmetric, IcaSolver::deflation);
  const Matrix<double> noise = Random(1).normals(500, 8);
  const auto fit = stats::ica(noise, {.solver = solver, .max_iterations = 3});
  CHECK(fit.diagnostics.stop == Stop::iteration_limit);
  CHECK(fit.residual > 1e-4);
  CHECK_THAT(fit.diagnostics.warnings.at(0), has("no convergence after 3 iterations"));

  const auto cancelled =
      stats::ica(noise, {.solver = solver,
                         .start = Random(2).normals(8, 8),
                         .execution = {.progress = [](Index, Index) { return false; }}});
  CHECK(cancelled.diagnostics.stop == Stop::cancelled);
  CHECK(distance_from_white(cancelled) < 1e-12);
}

TEST_CASE("ICA refuses what it cannot fit", "[ica]") {
  Matrix<double> data = Random(1).normals(50, 3);
  const auto refusal_of = [&](const stats::IcaOptions& options) {
    return refusal([&] { return stats::ica(data, options); });
  };
  CHECK_THAT(refusal_of({.components = 0}), has("components is 0"));
  CHECK_THAT(refusal_of({.contrast = stats::Contrast::cube}),
             has("picard has only the contrast logcosh"));
  CHECK_THAT(refusal_of({.tolerance = 0}), has("tolerance is 0"));
  CHECK_THAT(refusal_of({.max_iterations = 0}), has("max_iterations is 0"));
  CHECK_THAT(refusal_of({.start = Matrix<double>::Ones(2, 2)}), has("make it 3 x 3"));
  CHECK_THAT(refusal_of({.start = Matrix<double>::Ones(3, 3)}), has("start is singular"));
  CHECK_REFUSED(stats::ica_sources(stats::ica(data), Random(1).normals(5, 2)),
                "data has 2 columns");
  data(7, 1) = 1e200;
  CHECK_THAT(refusal_of({}), has("overflow"));
  data(7, 1) = missing_value<>;
  CHECK_THAT(refusal_of({}), has("at feature 8, sample 2 (counting from 1) data is nan"));
  data.setConstant(0.1);
  CHECK_THAT(refusal_of({}), has("no column of data varies"));
  data.resize(1, 3);
  CHECK_THAT(refusal_of({}), has("the number of rows is 1"));
}
