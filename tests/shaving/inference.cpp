#include "shaving/studies.hpp"
#include "shaving/textbook.hpp"

using shaving::Background;
using shaving::SizeRule;

namespace {

double best_recall(const shaving::Result& result, const Indices& module) {
  double best = 0;
  for (const auto& cluster : result.clusters)
    best = std::max(best, studies::recall(cluster.members, module));
  return best;
}

/// The permutation test by its definition: a whole new fit for each order of the samples.
double p_by_refitting(shaving::Simulation<> data, shaving::Options options, Index permutations) {
  const double observed = studies::fit(data, options).clusters[0].statistic;
  const Matrix<double> samples = data.expression.transpose();
  const Matrix<double> outcome = options.outcome;
  double reached = 1;
  for (Index item = 0; item < permutations; ++item) {
    const Indices order =
        stream(options, shaving::detail::Use::permutation, 0, item).permutation(samples.rows());
    if (options.supervised()) {
      options.outcome = pick_rows(outcome, order);
    } else {
      data.expression = pick_rows(samples, order).transpose();
    }
    reached += studies::fit(data, options).clusters[0].statistic >= observed ? 1 : 0;
  }
  return reached / static_cast<double>(1 + permutations);
}

Matrix<double> carriers_of(const shaving::Simulation<>& data) {
  Indices classes;
  for (const double value : data.patterns.col(0)) classes.push_back(value > 0 ? 1 : 0);
  return shaving::class_indicators(classes);
}

}  // namespace

TEST_CASE("a cluster's summaries meet their definitions", "[shaving]") {
  auto data = shaving::simulate({.effect = 1.5});
  for (Matrix<double>* block : {&data.copy_number, &data.expression})
    block->row(data.modules[0][0]) *= -1;
  const shaving::Cluster cluster = studies::fit(data).clusters.at(0);
  const Matrix<double> stack = textbook::prepare(data.copy_number, data.expression);
  const Matrix<double> rows = pick_rows(stack, cluster.members);

  CHECK(cluster.signs.sum() == 48);
  CHECK_THAT(cluster.statistic, near(cross(rows.leftCols(40), rows.rightCols(40)).trace() /
                                         rows.leftCols(40).norm() / rows.rightCols(40).norm(),
                                     1e-12));
  for (const Index block : {0, 1}) {
    const Matrix<double> all = stack.middleCols(40 * block, 40);
    const Matrix<double> members = rows.middleCols(40 * block, 40);
    const Matrix<double> profile = cross(members, cluster.signs) / 50.0;
    const Matrix<double> fitted =
        times(times(all, profile), profile.transpose()) / profile.squaredNorm();
    CHECK(distance(cluster.profiles.col(block), profile) < 1e-12);
    CHECK(stats::pearson(profile.col(0), data.patterns.col(0)) > 0.98);
    CHECK_THAT(cluster.variance_explained(block),
               near(fitted.squaredNorm() / all.squaredNorm(), 1e-12));
    CHECK_THAT(cluster.coherence(block),
               near(50 * profile.squaredNorm() / members.squaredNorm(), 1e-12));
  }
  const Vector<double> first = rows.row(0);
  CHECK_THAT(cluster.correlations(0), near(stats::pearson(first.head(40), first.tail(40)), 1e-12));
}

TEST_CASE("three modules are found in turn, and new samples are scored on them", "[shaving]") {
  const auto all = shaving::simulate({.samples = 60, .modules = 3, .effect = 1.2, .missing = 0.05});
  auto training = all;
  training.copy_number = all.copy_number.leftCols(40);
  training.expression = all.expression.leftCols(40);
  training.expression.row(0).head(21).setConstant(missing_value<>);
  const auto result = studies::fit(training, {.clusters = 3});
  for (const Indices& module : all.modules) CHECK(best_recall(result, module) >= 0.9);
  CHECK(result.left_out == Indices{0});
  CHECK(std::isnan(result.clusters[0].projections(0, 0)));

  for (const Index block : {0, 1}) {
    const Matrix<double> scores =
        shaving::score(result, block == 0 ? all.copy_number : all.expression, block);
    for (Index number = 0; number < 3; ++number) {
      CHECK(distance(scores.col(number).head(40), result.clusters[number].profiles.col(block)) <
            1e-12);
    }
    double best = 0;
    for (const Index module : {0, 1, 2}) {
      best =
          std::max(best, stats::pearson(scores.col(0).tail(20), all.patterns.col(module).tail(20)));
    }
    CHECK(best > 0.95);
  }
  CHECK_REFUSED(shaving::score(result, all.expression, 2), "block is 2");
  CHECK_REFUSED(shaving::score(result, Matrix<double>(5, 1), 0),
                "data has 5 genes, but the fit had 2000");
}

TEST_CASE("the automatic size follows the planted one", "[shaving]") {
  const Index size = GENERATE(20, 50, 150);
  const auto data = shaving::simulate({.module_size = size, .effect = 1.2});
  const auto size_by = [&](SizeRule rule) {
    return static_cast<double>(studies::fit(data, {.size_rule = rule}).clusters[0].members.size());
  };
  // Candidate sizes are 5% apart, and the weakest genes of a module add little.
  CHECK_THAT(size_by(SizeRule::excess) / static_cast<double>(size), near(1, 0.15));
  CHECK(size_by(SizeRule::gap) < static_cast<double>(size));
}

TEST_CASE("along one direction, each round's measure meets its definition", "[shaving]") {
  const SizeRule rule = GENERATE(SizeRule::excess, SizeRule::gap);
  const auto data =
      shaving::simulate({.genes = 400, .samples = 12, .module_size = 20, .effect = 2});
  const Matrix<double> stack = textbook::prepare(data.copy_number, data.expression);
  const shaving::Cluster cluster = studies::fit(data, {.size_rule = rule}).clusters.at(0);
  const Vector<double> along = cluster.projections.rowwise().sum();

  REQUIRE(cluster.rounds.size() > 50);
  const Indices strongest = descending_order(along.cwiseAbs());
  for (Index round = 0; round < std::ssize(cluster.rounds); ++round) {
    const Index genes = cluster.rounds[round].genes;
    Vector<double> sum = Vector<double>::Zero(stack.cols());
    double squares = 0;
    for (const Index gene : std::span(strongest).first(genes)) {
      REQUIRE(cluster.rounds_survived[gene] > round);
      sum += std::copysign(1.0, along(gene)) * stack.row(gene).transpose();
      squares += stack.row(gene).squaredNorm();
    }
    const double excess = sum.squaredNorm() / static_cast<double>(genes);
    const double expected = rule == SizeRule::gap ? excess / squares : excess;
    REQUIRE_THAT(cluster.rounds[round].measure / expected, near(1, 1e-12));
    REQUIRE(cluster.rounds_survived[strongest[genes]] <= round);
  }
}

TEST_CASE("a shuffle is that of Fisher and Yates, gene by gene, on any threads", "[shaving]") {
  const shaving::detail::Stack<double> stack{Random(1).normals(2100, 14), 2};
  Matrix<double> expected = stack.values;
  Random random(2);
  for (const Index first : {0, 7}) {
    for (Index gene = 0; gene < expected.rows(); ++gene) {
      for (Index last = 6; last > 0; --last)
        std::swap(expected(gene, first + last), expected(gene, first + random.below(last + 1)));
    }
  }
  CHECK(distance(shuffled_within_rows(stack, Random(2), GENERATE(1, 3)).values, expected) == 0);
}

TEST_CASE("one matrix is shaved with Hastie's gap statistic", "[shaving]") {
  const auto data = shaving::simulate({.background = Background::noise, .effect = 1.5});
  const auto result =
      shaving::fit(data.copy_number, {.procedure = shaving::pca, .size_rule = SizeRule::gap});
  const shaving::Cluster& cluster = result.clusters.at(0);
  CHECK(studies::recall(data.modules[0], cluster.members) == 1);
  CHECK(cluster.profiles.cols() == 1);
  CHECK(std::isnan(cluster.p));
  const auto best = std::max_element(
      cluster.rounds.begin(), cluster.rounds.end(), [](const auto& a, const auto& b) {
        return a.measure - a.shuffled_measure < b.measure - b.shuffled_measure;
      });
  CHECK(best->genes == std::ssize(cluster.members));
  CHECK_THAT(best->measure, near(cluster.coherence(0), 1e-12));
  CHECK(cluster.rounds.back().genes == 5);
}

TEST_CASE("the p-value is that of repeating the whole fit on permuted samples", "[shaving]") {
  const Index variant = GENERATE(range(0, 7));
  CAPTURE(variant);
  const auto data = shaving::simulate({.genes = 300,
                                       .samples = variant == 6 ? 70 : 12,
                                       .background = Background::dense,
                                       .modules = 0,
                                       .effect = 2});
  shaving::Procedure quick_loop = shaving::algorithm_3;
  quick_loop.keep = 0.5;
  const std::vector<shaving::Options> variants{{},
                                               {.procedure = {.choice = shaving::Choice::variance}},
                                               {.procedure = shaving::pca},
                                               {.procedure = quick_loop},
                                               {.procedure = gsvd_at(shaving::Angle::copy_number)},
                                               {.outcome = Random(5).normals(12, 1)},
                                               {.procedure = quick_loop}};
  shaving::Options options = variants[variant];
  const double expected = p_by_refitting(data, options, 39);
  options.permutations = 39;
  CHECK(studies::fit(data, options).clusters[0].p == expected);
}

TEST_CASE("the permutation test holds its level, and finds a planted module", "[shaving][study]") {
  const Index samples = GENERATE(40, 100);
  const shaving::SimulationOptions null{
      .genes = 500, .samples = samples, .background = Background::dense, .modules = 0};
  CHECK(studies::rejection_rate(null, {.permutations = 99}, 800) <= 0.07);
  CHECK(
      studies::fit(shaving::simulate({.samples = samples}), {.permutations = 199}).clusters[0].p ==
      0.005);
}

TEST_CASE("stability tells planted genes from noise, whatever the order of the clusters",
          "[shaving]") {
  const auto stable_genes = [](const shaving::Cluster& cluster) {
    Indices genes = all_indices(cluster.stability.size());
    std::erase_if(genes, [&](Index gene) { return cluster.stability(gene) < 0.6; });
    return genes;
  };
  const auto data = shaving::simulate({.modules = 2, .effect = 1.2});
  for (const auto& cluster : studies::fit(data, {.clusters = 2, .resamples = 30}).clusters) {
    const Indices& module =
        data.modules[studies::recall(cluster.members, data.modules[0]) > 0.5 ? 0 : 1];
    CHECK(studies::recall(stable_genes(cluster), module) >= 0.9);
    CHECK(studies::recall(module, stable_genes(cluster)) == 1);
    CHECK_THAT(cluster.stability.sum(), near(50, 1e-9));
  }
  const auto noise = shaving::simulate({.background = Background::noise, .modules = 0});
  CHECK(stable_genes(studies::fit(noise, {.resamples = 30}).clusters[0]).empty());
}

TEST_CASE("an outcome brings out a weak module", "[shaving]") {
  const auto data = shaving::simulate({.effect = 0.5});
  Matrix<double> outcome = carriers_of(data);
  outcome.row(0).setConstant(missing_value<>);
  const auto supervised = [&](double weight, Index permutations) {
    return studies::fit(data, {.procedure = {.method = shaving::Method::pca},
                               .permutations = permutations,
                               .outcome = outcome,
                               .supervision = weight})
        .clusters.at(0);
  };
  CHECK(supervised(0, 0).members ==
        studies::fit(data, {.procedure = {.method = shaving::Method::pca}}).clusters[0].members);
  CHECK(studies::recall(supervised(0, 0).members, data.modules[0]) < 0.2);
  CHECK(studies::recall(supervised(0.9, 0).members, data.modules[0]) > 0.6);
  CHECK(studies::recall(supervised(1, 0).members, data.modules[0]) > 0.6);
  CHECK(supervised(0.9, 99).p == 0.01);
}

TEST_CASE("shaving gives the same bits on any number of threads, and can be cancelled",
          "[shaving]") {
  const auto data =
      shaving::simulate<float>({.genes = 4000, .samples = 10, .modules = 2, .effect = 2});
  shaving::Options options{.clusters = 2,
                           .size_rule = SizeRule::excess,
                           .shuffles = 2,
                           .permutations = 20,
                           .resamples = 3};
  const auto serial = studies::fit(data, options);
  options.execution.threads = 3;
  const auto parallel = studies::fit(data, options);
  for (const Index number : {0, 1}) {
    CHECK(parallel.clusters[number].members == serial.clusters[number].members);
    CHECK(parallel.clusters[number].p == serial.clusters[number].p);
    CHECK(distance(parallel.clusters[number].projections, serial.clusters[number].projections) ==
          0);
    CHECK(distance(parallel.clusters[number].stability, serial.clusters[number].stability) == 0);
  }
  options.execution.progress = [](Index, Index) { return false; };
  const auto cancelled = studies::fit(data, options);
  CHECK(cancelled.diagnostics.stop == Stop::cancelled);
  CHECK(cancelled.clusters.empty());
}
