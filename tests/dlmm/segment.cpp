#include <factome/efa/calls.hpp>

#include "dlmm/studies.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

namespace {

Matrix<double> noise(Index probes, Index samples, double deviation) {
  return deviation * Random(5).normals(probes, samples);
}

double likely(const Matrix<double>& chances) {
  return static_cast<double>((chances.array() > 0.5).count());
}

}  // namespace

TEST_CASE("planted events are called and cut out, with the same bits on any thread count",
          "[dlmm]") {
  const auto truth = dlmm::simulate({.probes = 2000,
                                     .samples = 6,
                                     .chromosomes = 4,
                                     .period = 250,
                                     .frequency = 0.5,
                                     .irregular = true,
                                     .missing = 0.02});
  const auto fit =
      dlmm::segment(truth.copy_number, truth.chromosomes, {.keys = {9, 8, 7, 6, 5, 4}});
  CHECK(fit.diagnostics.stop == Stop::converged);
  CHECK(fit.diagnostics.warnings.empty());
  CHECK((fit.calls.array() != truth.states.array()).count() <
        10);  // Of 12,000; an end may be missing.
  CHECK(gap(fit.loss + fit.normal + fit.gain, Matrix<double>::Ones(2000, 6)) < 1e-12);
  CHECK(efa::soft_calls(fit.loss, fit.normal, fit.gain).observed.all());
  for (Index sample = 0; const dlmm::SampleFit& own : fit.samples) {
    CHECK_THAT(own.trace(dlmm::Quantity::noise).mean, near(0.2, 0.015));
    CHECK(own.trace(dlmm::Quantity::noise).convergence.r_hat < 1.05);
    CHECK(own.monte_carlo_error < 0.02);
    Vector<double> calls = Vector<double>::Constant(2000, 9);
    for (const auto& segment : own.segments)
      calls.segment(segment.probes.begin, segment.probes.size()).setConstant(segment.call);
    CHECK((calls.array() != truth.states.col(sample++).array()).count() < 5);
  }

  const auto parallel =
      dlmm::segment(truth.copy_number, truth.chromosomes,
                    {.keys = {9, 8, 7, 6, 5, 4}, .execution = {.threads = GENERATE(2, 7)}});
  CHECK(parallel.gain == fit.gain);
  CHECK(dlmm::segment(truth.copy_number.col(2), truth.chromosomes, {.keys = {7}}).level ==
        fit.level.col(2));
  const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> narrow =
      truth.copy_number.cast<float>();
  CHECK((dlmm::segment(narrow, truth.chromosomes).normal.cast<double>() - fit.normal)
            .cwiseAbs()
            .mean() < 0.005);
}

TEST_CASE("short events on a dense array are found", "[dlmm]") {
  Matrix<double> values = noise(100'000, 1, 0.2);
  for (Index first = 5000; first < 100'000; first += 10'000)
    values.middleRows(first, 30).array() += 0.3;
  const auto fit = dlmm::segment(values, {}, {.chains = 1});
  for (Index first = 5000; first < 100'000; first += 10'000) CHECK(fit.gain(first + 15) > 0.5);
  CHECK(likely(fit.gain) < 400);
}

TEST_CASE("with nearly half the genome gained, the baseline follows the rule for every seed",
          "[dlmm]") {
  const Index gained = GENERATE(900, 1100);
  Matrix<double> values = noise(2000, 1, 0.2);
  values.topRows(gained).array() += 0.35;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const auto fit = dlmm::segment(values, {}, {.chains = 1, .seed = seed});
    CHECK(fit.samples[0].ambiguous_baseline);
    CHECK_THAT(fit.samples[0].baseline(), near(0, 0.02));
    CHECK_THAT(likely(fit.gain), near(static_cast<double>(gained), 30));
    CHECK_THAT(fit.diagnostics.warnings.at(0), has("the baseline is in doubt"));
  }
  const auto fixed = dlmm::segment(values, {}, {.baselines = Vector<double>{{0.35}}});
  CHECK_FALSE(fixed.samples[0].ambiguous_baseline);
  CHECK_THAT(likely(fixed.loss), near(static_cast<double>(2000 - gained), 30));
}

TEST_CASE("one wild probe neither hides nor invents events", "[dlmm]") {
  const bool segmented = GENERATE(false, true);
  const double wild = segmented ? -20 : GENERATE(-20, -8, 6);
  const Index place = GENERATE(0, 300, 610);
  Matrix<double> values = noise(1000, 1, segmented ? 0 : 0.2);
  values.middleRows(600, 25).array() += 0.35;
  const auto clean = dlmm::segment(values, {}, {.sweeps = 2000});
  values(place) = wild;
  const auto fit = dlmm::segment(values, {}, {.sweeps = 2000});
  CAPTURE(segmented, wild, place);
  CHECK(fit.gain(612) > 0.95);
  CHECK(fit.loss.maxCoeff() < 0.5);
  CHECK_THAT(likely(fit.gain), near(likely(clean.gain), 2));
}

TEST_CASE("segmented input keeps its focal events, and a quiet genome stays normal", "[dlmm]") {
  Matrix<double> values = Matrix<double>::Constant(3000, 2, 0.02);
  values.middleRows(500, 700).array() -= 0.03;
  values.col(0).segment(2000, 400).setConstant(0.4);
  values(1500, 0) = -1;
  const auto fit = dlmm::segment(values);
  CHECK(fit.samples[0].segmented);
  CHECK(fit.calls.col(0) == (values.col(0).array() * 2).round().max(-1).matrix());
  CHECK(fit.normal.col(1).minCoeff() > 0.7);
}

TEST_CASE("what cannot be segmented is NA with a reason", "[dlmm]") {
  Matrix<double> values = noise(61, 5, 0.2);
  Indices chromosomes(61, 7);
  std::fill_n(chromosomes.begin(), 30, 3);
  chromosomes[59] = 9;
  chromosomes[60] = -1;
  values.col(0).head(30).setConstant(missing_value<>);
  values.col(1).setConstant(missing_value<>);
  values.col(2).setConstant(0.5);
  values.col(4).head(20).array() += 1;
  const auto fit =
      dlmm::segment(values, chromosomes, {.normals = {false, false, false, false, true}});

  CHECK(fit.normal.array().isNaN().colwise().count().matrix() ==
        Eigen::RowVectorX<Index>{{32, 61, 61, 2, 1}});
  CHECK(fit.samples[0].sparse_chromosomes == 2);
  CHECK(fit.samples[1].skipped == "no chromosome has 3 observed probes");
  CHECK(fit.samples[2].skipped == "all values are equal");
  CHECK(fit.normal.col(4).head(60).isOnes(0));
  CAPTURE(fit.diagnostics.warnings);
  CHECK(fit.diagnostics.warnings.size() == 3);
}

TEST_CASE("chains that are too short disagree, and cancelling ends the work", "[dlmm]") {
  const auto truth = dlmm::simulate({.samples = 5, .shift = 0.2});
  const auto brief = dlmm::segment(truth.copy_number, {}, {.chains = 4, .burn_in = 0, .sweeps = 6});
  CHECK(brief.diagnostics.stop == Stop::iteration_limit);
  CHECK_THAT(brief.diagnostics.warnings.back(), has("the chains disagree"));

  int reports = 0;
  const auto cancelled =
      dlmm::segment(truth.copy_number, {},
                    {.sweeps = 1'000'000'000,
                     .execution = {.progress = [&](Index, Index) { return ++reports < 9; }}});
  CHECK(cancelled.diagnostics.stop == Stop::cancelled);
  CHECK(cancelled.normal.size() == 0);
}

TEST_CASE("bad copy number and options are refused by name", "[dlmm]") {
  Matrix<double> values = noise(4, 2, 1);
  const auto segment = [&](const Indices& labels, const dlmm::Options& options) {
    return refusal([&] { return dlmm::segment(values, labels, options); });
  };
  CHECK_THAT(segment({1, 1}, {}), has("chromosomes has 2 entries for 4 probes"));
  CHECK_THAT(segment({1, 2, 2, 1}, {}), has("chromosome 1 resumes at probe 4"));
  CHECK_THAT(segment({}, {.chains = 0}), has("dlmm::segment: chains is 0"));
  CHECK_THAT(segment({}, {.max_normal_sd = 0}), has("max_normal_sd is 0"));
  CHECK_THAT(segment({}, {.normals = {true}}), has("normals has 1 entries for 2 samples"));
  values(2, 1) = -infinity;
  CHECK_THAT(segment({}, {}),
             has("at feature 3, sample 2 (counting from 1) copy number is infinite"));
}

TEST_CASE("the Coriell karyotypes are recovered", "[dlmm][published]") {
  const auto score = studies::score_coriell(published("data/segments-coriell"), {});
  CHECK(score.auc >= 0.999);
  CHECK(score.false_calls + score.missed_calls <= 10);
}

TEST_CASE("breakpoints in H1395 are found as well as by DNAcopy", "[dlmm][published]") {
  const auto truth = studies::read_cuts(published("data/segments-h1395/truth.tsv"));
  const auto peer = studies::read_cuts(published("reference/dlmm/cbs_h1395.tsv"));
  const auto ours = studies::h1395_cuts(published("data/segments-h1395"), {});
  double lead = 0;
  for (const std::string purity : {"p100", "p070", "p050", "p030"}) {
    const double difference =
        studies::breakpoint_f1(truth, ours, purity) - studies::breakpoint_f1(truth, peer, purity);
    CHECK(difference >= -0.02);
    lead += difference;
  }
  CHECK(lead > 0);
}

TEST_CASE("segmented TCGA tumours are called at the defaults", "[dlmm][published]") {
  const auto cohort = studies::read_cohort(published("data/tcga-crc"), "copy_number.tsv.gz");
  const Matrix<double> values = cohort.copy_number.values.leftCols(20);
  const auto fit = dlmm::segment(values, cohort.chromosomes, {.execution = {.threads = 2}});
  Eigen::ArrayXXd distance = values;
  for (Index sample = 0; sample < 20; ++sample)
    distance.col(sample) = (distance.col(sample) - fit.samples[sample].baseline()).abs();
  const auto share_called = [&](const auto& chosen) {
    return static_cast<double>((chosen && fit.normal.array() < 0.5).count()) /
           static_cast<double>(chosen.count());
  };
  CHECK(share_called(distance > 0.25) > 0.99);
  CHECK(share_called(distance < 0.05) < 0.05);
}

TEST_CASE("long unmeasured stretches are NA, and repeated rows count once", "[dlmm]") {
  Matrix<double> values = noise(1000, 1, 0.2);
  values.middleRows(100, 20).setConstant(missing_value<>);
  values.middleRows(500, 21).setConstant(missing_value<>);
  const auto fit = dlmm::segment(values);
  CHECK(fit.normal.array().isNaN().count() == 21);
  CHECK(fit.normal.middleRows(500, 21).array().isNaN().all());

  const Matrix<double> thrice = noise(1000, 1, 0.2).transpose().replicate(3, 1).reshaped();
  const auto repeated = dlmm::segment(thrice);
  CHECK_FALSE(repeated.samples[0].segmented);
  CHECK(repeated.samples[0].segments.size() == 1);
}

TEST_CASE("a sparse panel of segment means keeps its lone amplification", "[dlmm]") {
  Matrix<double> values = noise(60, 1, 0.03);
  values(30) = 2;
  CHECK(dlmm::segment(values).calls(30) == 0);
  const Matrix<double> calls = dlmm::segment(values, {}, {.segmented = true}).calls;
  CHECK((calls(30) == 1 && calls.cwiseAbs().sum() == 1));
}
