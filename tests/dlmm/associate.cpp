#include "dlmm/studies.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("responding genes are found, within the bounds that the model sets", "[dlmm]") {
  const auto truth = dlmm::simulate({.probes = 2000,
                                     .samples = 40,
                                     .irregular = true,
                                     .gene_spacing = 5,
                                     .effect = 6,
                                     .changed = 0.5,
                                     .confounding = 0,
                                     .missing = 0.02});
  const auto [layer_1, fit] = studies::fit(truth, {});
  const Eigen::ArrayXXd aberrant = 1 - pick_rows(layer_1.normal, truth.probes).array();
  CHECK((fit.scores.array().isNaN() == truth.expression.array().isNaN()).all());
  CHECK_FALSE((fit.scores.array().abs() > fit.responds.array() + 1e-6).any());
  CHECK_FALSE((fit.responds.array() > aberrant + 0.2).any());  // 100 draws of Z err by 0.05.
  CHECK(layer_1.normal == dlmm::segment(truth.copy_number, truth.chromosomes).normal);

  double selected = 0;
  double wrong = 0;
  for (const Index gene : fit.ranking) {
    const double carriers = truth.states.row(truth.probes[gene]).cwiseAbs().sum();
    const bool real = truth.responds[gene] && carriers > 0;
    if (real && carriers >= 3) CHECK(fit.correlation_q(gene) < 0.05);
    selected += fit.q(gene) <= 0.05 ? 1 : 0;
    wrong += fit.q(gene) <= 0.05 && !real ? 1 : 0;
  }
  CHECK(selected > 40);
  CHECK(wrong / selected < 0.1);

  const Matrix<double> sizes = pick_rows(fit.scores, fit.signature).cwiseAbs();
  REQUIRE(sizes.rows() > 10);
  CHECK((sizes.array() >= fit.threshold).rowwise().count().minCoeff() >= 4);
  CHECK(fit.sample_index[3] == (sizes.col(3).array() >= fit.threshold).count());
}

TEST_CASE("a gene has the same bits alone, among others and on any thread count", "[dlmm]") {
  const auto truth = dlmm::simulate();
  dlmm::Options options{.permutations = 3};
  const auto [layer_1, serial] = studies::fit(truth, options);
  options.execution.threads = GENERATE(2, 7);
  const auto parallel = dlmm::associate(layer_1, truth.expression, truth.probes, options);
  CHECK(parallel.scores == serial.scores);
  CHECK(parallel.q == serial.q);
  CHECK(parallel.thresholds[3].l_measure == serial.thresholds[3].l_measure);
  CHECK(dlmm::associate(layer_1, truth.expression.row(42), {420}, options).scores ==
        serial.scores.row(42));
}

TEST_CASE("without aberrations the L-measure is that of the normal component", "[dlmm]") {
  const Index samples = 200;
  const Matrix<double> expression = 5 + 3 * Random(1).normals(50, samples).array();
  std::vector<bool> normals(samples, true);
  normals[0] = false;
  const auto fit = dlmm::fit(Random(2).normals(100, samples) / 5, {}, expression, Indices(50, 50),
                             {.normals = normals, .permutations = 0});
  const double squares = (expression.colwise() - expression.rowwise().mean()).squaredNorm();
  // Variance + squared error / 2; the posterior's own spread adds about 1 / samples.
  CHECK_THAT(fit.expression.thresholds.back().l_measure / (1.5 * squares), near(1, 0.02));
  CHECK(fit.expression.responds.rightCols(samples - 1).isZero(0));
}

TEST_CASE("the paper's simulation is beaten, and the harder one solved", "[dlmm][study]") {
  CHECK(studies::cell_auc({.samples = 30, .frequency = 0.3, .effect = 1, .confounding = 0.1}) >
        0.861 + 0.05);
  CHECK(studies::cell_auc({.samples = 15, .frequency = 0.2, .effect = 3, .confounding = 0.1}) >
        0.931 + 0.05);
  CHECK(studies::harder_auc({.threads = 2}) >= 0.97);
}

TEST_CASE("genes that cannot be scored are NA with a reason", "[dlmm]") {
  auto truth = dlmm::simulate<float>({.probes = 100, .samples = 10});
  truth.expression.row(0).setConstant(2);
  truth.expression.row(1).tail(8).setConstant(missing_value<float>);
  truth.probes[2] = -1;
  truth.copy_number.col(9).setConstant(missing_value<float>);
  const auto fit = dlmm::fit(truth.copy_number, {}, truth.expression, truth.probes).expression;
  CHECK(fit.skipped[0] == "constant expression");
  CHECK(fit.skipped[1] == "fewer than 3 samples with both kinds of data");
  CHECK(fit.skipped[2] == "no copy number");
  CHECK(fit.scores.array().isNaN().count() == 3 * 10 + 7);
  CHECK(fit.q.array().isNaN().count() == 3);
  CHECK(Indices(fit.ranking.end() - 3, fit.ranking.end()) == Indices{0, 1, 2});

  CHECK_REFUSED(dlmm::fit(truth.copy_number, {}, truth.expression.leftCols(9), truth.probes),
                "expression has 9 samples and copy number 10");
  CHECK_REFUSED(dlmm::fit(truth.copy_number, {}, truth.expression, {1}),
                "there are 1 probes for 10 genes");
  CHECK_REFUSED(dlmm::fit(truth.copy_number, {}, truth.expression, Indices(10, 100)),
                "a gene's probe is 100");
  CHECK_REFUSED(dlmm::associate(dlmm::segment(truth.copy_number, {}, {.draws = 0}),
                                truth.expression, truth.probes),
                "layer 1 kept no draws");
}

TEST_CASE("the Pollack tumours show the known gains and the ERBB2 amplicon", "[dlmm][published]") {
  const auto cohort = studies::pollack_tumours(published("data/pollack2002"));
  const Indices probes = all_indices(cohort.expression.rows());
  const dlmm::Options options{.execution = {.threads = 2}};
  const auto [layer_1, fit] =
      dlmm::fit(cohort.copy_number.values, cohort.chromosomes, cohort.expression, probes, options);

  // The paper calls a region gained at a mean signed probability of 0.2.
  const Vector<double> signed_mean = (layer_1.gain - layer_1.loss).rowwise().mean();
  for (const auto& [chromosome, centromere] :
       {std::pair{"1", 150e6}, {"8", 50e6}, {"17", 28e6}, {"20", 30e6}}) {
    Index gained = 0;
    for (const Index probe : probes) {
      const genome::Locus& locus = cohort.probes.loci[probe];
      gained += locus.chromosome == chromosome && static_cast<double>(locus.start) > centromere &&
                        signed_mean(probe) >= 0.2
                    ? 1
                    : 0;
    }
    INFO(chromosome);
    CHECK(gained >= 20);
  }
  const Names top = pick(cohort.probes.symbols, {fit.ranking.begin(), fit.ranking.begin() + 10});
  CHECK(genome::absent_from(top, {"ERBB2", "GRB7"}).empty());

  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Matrix<double> shuffled = cohort.expression(probes, Random(seed).permutation(37));
    CHECK((dlmm::associate(layer_1, shuffled, probes, options).q.array() <= 0.05).count() <= 3);
  }
}

TEST_CASE("the paper's priors give the paper's L-measure", "[dlmm][published]") {
  const auto cohort = studies::pollack_tumours(published("data/pollack2002"));
  const auto fit =
      dlmm::fit(cohort.copy_number.values, cohort.chromosomes, cohort.expression,
                all_indices(cohort.expression.rows()),
                {.priors = dlmm::Priors::paper, .permutations = 0, .execution = {.threads = 2}});
  REQUIRE(fit.expression.thresholds[3].value == 0.04);
  CHECK_THAT(fit.expression.thresholds[3].l_measure / 119'350,
             near(1, 0.01));  // Table 2, of three genes fewer.
}
