#include "shaving/studies.hpp"
#include "shaving/textbook.hpp"

using shaving::Angle;
using shaving::Background;

namespace {

Indices sorted(Indices indices) {
  std::sort(indices.begin(), indices.end());
  return indices;
}

Indices members_of(const shaving::Result& result) { return sorted(result.clusters.at(0).members); }

constexpr std::array procedures{shaving::stable,
                                shaving::algorithm_1,
                                shaving::algorithm_2,
                                shaving::algorithm_3,
                                shaving::pca,
                                gsvd_at(Angle::copy_number),
                                gsvd_at(Angle::expression),
                                gsvd_at(Angle::shared)};

bool is_finite(const shaving::Cluster& cluster) {
  return std::isfinite(cluster.projections.sum() + cluster.loadings.sum() + cluster.profiles.sum() +
                       cluster.coherence.sum() + cluster.variance_explained.sum() +
                       cluster.statistic);
}

}  // namespace

TEST_CASE("every procedure keeps the genes of the textbook loop in every round", "[shaving]") {
  const Index preset = GENERATE(range(0, 8));
  CAPTURE(preset);
  const auto data = shaving::simulate(
      {.genes = 400, .samples = 12, .module_size = 20, .effect = 2, .missing = 0.02});
  const auto expected =
      textbook::shave(textbook::prepare(data.copy_number, data.expression), procedures[preset], 20);
  const auto result = studies::fit(data, {.procedure = procedures[preset], .size = 20});
  const shaving::Cluster& cluster = result.clusters.at(0);

  CHECK(result.diagnostics.stop == Stop::converged);
  CHECK(members_of(result) == expected.back());
  REQUIRE(cluster.rounds.size() == expected.size());
  for (Index round = 0; round < std::ssize(expected); ++round) {
    Indices left = all_indices(400);
    std::erase_if(left, [&](Index gene) { return cluster.rounds_survived[gene] <= round; });
    REQUIRE(left == expected[round]);
    REQUIRE(cluster.rounds[round].genes == std::ssize(left));
  }
}

TEST_CASE("the pool's Gram matrix stays that of its genes when huge ones leave", "[shaving]") {
  Matrix<double> values = Random(1).normals(500, 6);
  values.row(250) *= 1e5;
  const shaving::detail::Stack<float> stack{values.cast<float>(), 2};
  shaving::detail::Pool<float> pool(stack, 1);
  for (Index round = 0; pool.size() > 10; ++round) {
    const Matrix<double> left = pick_rows(values, pool.genes());
    if (round % 7 != 3)
      REQUIRE(distance(pool.gram(), cross(left, left)) < 1e-6 * left.squaredNorm());
    pool.remove({pool.size() - 1, pool.size() / 2 + 1, pool.size() / 2, 0});
  }
}

TEST_CASE("planted modules are recalled among decoys and dense factors", "[shaving][study]") {
  CHECK(studies::planted_recall({}, shaving::stable, 20) >= 0.95);
  CHECK(studies::planted_recall({.background = Background::dense}, shaving::stable, 20) >= 0.78);
  CHECK(studies::planted_recall({}, shaving::algorithm_3, 20) >= 0.88);
  CHECK(studies::planted_recall({.missing = 0.1}, shaving::stable, 20) >= 0.9);
}

TEST_CASE("the loops work on 64 patterns when there are more samples", "[shaving]") {
  const auto data =
      shaving::simulate({.genes = 600, .samples = 100, .background = Background::noise});
  for (const auto& procedure : {shaving::algorithm_3, shaving::pca}) {
    CHECK(members_of(studies::fit(data, {.procedure = procedure})) == data.modules[0]);
  }
  const auto baseline =
      studies::fit(data, {.procedure = gsvd_at(Angle::copy_number)}).clusters.at(0);
  CHECK(baseline.rounds.front().components == 64);
  CHECK(baseline.rounds.back().components == 0);  // Fewer genes than patterns.
}

TEST_CASE("precision, scale, offsets and order do not change the default cluster", "[shaving]") {
  auto data = shaving::simulate({.effect = 1});
  const Indices expected = members_of(studies::fit(data));
  CHECK(members_of(studies::fit(shaving::simulate<float>({.effect = 1}))) == expected);

  data.copy_number *= 1e-3;
  data.expression.array() += 7;
  CHECK(members_of(studies::fit(data)) == expected);

  const Indices genes = Random(1).permutation(2000);
  const Indices samples = Random(2).permutation(40);
  for (Matrix<double>* block : {&data.copy_number, &data.expression}) {
    *block = pick_rows(pick_rows(*block, genes).transpose(), samples).transpose();
  }
  CHECK(sorted(pick(genes, members_of(studies::fit(data)))) == expected);
}

TEST_CASE("FastICA and the choice by variance can drive the loop", "[shaving]") {
  const auto data = shaving::simulate({.effect = 1.5});
  CHECK(members_of(studies::fit(data, {.procedure = {.solver = stats::IcaSolver::symmetric}})) ==
        data.modules[0]);
  // The decoys have more variance than the module.
  const auto by_variance = studies::fit(data, {.procedure = {.choice = shaving::Choice::variance}});
  CHECK(studies::recall(members_of(by_variance), data.modules[0]) == 0);

  const auto hurried = studies::fit(data, {.procedure = {.max_iterations = 2}}).diagnostics;
  CHECK(hurried.stop == Stop::iteration_limit);
  CHECK_THAT(hurried.warnings.at(0), has("cluster 1: ICA did not converge in 1 of 1 rounds"));
}

TEST_CASE("without centring, what all samples share is found", "[shaving]") {
  const auto data = shaving::simulate_states({.noise = 0.1});
  const auto aberrant_share = [&](bool centre) {
    return studies::recall(data.modules[0],
                           members_of(studies::fit(data, {.size = 75, .centre = centre})));
  };
  CHECK(aberrant_share(false) == 1);
  CHECK(aberrant_share(true) < 1);
}

TEST_CASE("degenerate data give finite clusters under every procedure", "[shaving]") {
  const Index preset = GENERATE(range(0, 8));
  CAPTURE(preset);
  auto data =
      shaving::simulate({.genes = 300, .samples = 8, .background = Background::noise, .effect = 5});
  Matrix<double>& copy_number = data.copy_number;
  bool module_stands_out = true;
  SECTION("duplicated and constant samples") {
    for (Matrix<double>* block : {&copy_number, &data.expression}) {
      block->col(1) = block->col(0);
      block->col(2).setConstant(3);
    }
  }
  SECTION("centred and constant genes") {
    copy_number = centre_rows(copy_number);
    for (Index gene = 0; gene < 300; ++gene) {
      if (studies::recall(data.modules[0], {gene}) == 0) data.expression.row(gene).setConstant(0.3);
    }
  }
  SECTION("two runs of identical rows, and the same matrix twice") {
    for (Index gene = 0; gene < 300; ++gene)
      copy_number.row(gene) = copy_number.row(gene / 150 * 150);
    data.expression = copy_number;
    module_stands_out = false;
  }
  const shaving::Options options{.procedure = procedures[preset], .clusters = 3};
  for (const auto& result :
       {studies::fit(data, options), studies::fit(shaving::detail::cast<float>(data), options)}) {
    CHECK(result.clusters.size() == (module_stands_out ? 3 : 2));
    CHECK(std::all_of(result.clusters.begin(), result.clusters.end(), is_finite));
    CHECK(result.clusters.back().projections.norm() < 70);  // The whole stack has a norm of 69.3.
    if (module_stands_out && procedures[preset].method != shaving::Method::gsvd) {
      CHECK(studies::recall(members_of(result), data.modules[0]) >= 0.9);
    }
  }
}

TEST_CASE("ties go to the earlier rows, with a warning", "[shaving]") {
  auto data = shaving::simulate({.genes = 300, .samples = 8, .modules = 0});
  for (Index gene = 100; gene < 180; ++gene)
    data.copy_number.row(gene) = 9 * data.copy_number.row(0);
  const auto result = studies::fit(data, {.procedure = shaving::algorithm_1});
  CHECK(members_of(result).front() == 100);
  CHECK(members_of(result).back() == 149);
  CHECK_THAT(result.diagnostics.warnings.back(),
             has("30 other genes score exactly as its weakest member"));
}

TEST_CASE("a sample without values counts as average, with a warning", "[shaving]") {
  auto data = shaving::simulate({.effect = 1.5});
  data.expression.col(4).setConstant(missing_value<>);
  const auto result = studies::fit(data);
  CHECK(members_of(result) == data.modules[0]);
  CHECK(result.clusters[0].profiles(4, 1) == 0);
  CHECK_THAT(result.diagnostics.warnings.at(0), has("1 samples have no values in expression"));
}

TEST_CASE("shaving refuses what it cannot do", "[shaving]") {
  auto data = shaving::simulate({.genes = 60, .samples = 5, .modules = 0});
  const auto refuses = [&](const shaving::Options& options, const std::string& message) {
    CHECK_REFUSED(studies::fit(data, options), message);
  };
  refuses({.procedure = {.keep = 1.5}}, "keep is 1.5");
  refuses({.procedure = {.components = 0}}, "components is 0");
  refuses({.procedure = {.contrast = stats::Contrast::exp}}, "only the contrast logcosh");
  refuses({.clusters = 0}, "clusters is 0");
  refuses({.size = 0}, "size is 0");
  refuses({.size = 61}, "size is 61, but only 60 genes");
  refuses({.shuffles = 0}, "shuffles is 0");
  refuses({.permutations = -1}, "permutations is -1");
  refuses({.resamples = -1}, "resamples is -1");
  refuses({.resample_share = 0}, "resample_share is 0");
  refuses({.outcome = Matrix<double>::Ones(4, 1)}, "outcome has 4 rows for 5 samples");
  refuses({.outcome = Matrix<double>::Constant(5, 1, 0.1)}, "outcome is the same in all samples");
  refuses({.outcome = Matrix<double>::Constant(5, 1, infinity)}, "outcome holds infinity");
  refuses({.supervision = 2}, "supervision is 2");
  CHECK_REFUSED(shaving::fit(data.expression, {.procedure = shaving::algorithm_3}),
                "needs two matrices");
  CHECK_REFUSED(shaving::fit(data.expression, {.permutations = 9}), "permutations test a link");
  CHECK_REFUSED(shaving::simulate({.genes = 60, .modules = 2}),
                "modules is 2, but must be between 0 and 1");

  data.expression(3, 4) = 1e200;
  refuses({}, "the squares of expression overflow");
  data.expression(3, 4) = -infinity;
  refuses({}, "at feature 4, sample 5 (counting from 1) expression is infinite");
  data.expression.setConstant(0.1);
  refuses({}, "no gene of expression varies");
  data.expression.setConstant(missing_value<>);
  refuses({}, "no gene has values in at least half");
  data.expression.resize(60, 4);
  refuses({}, "copy_number is 60 x 5 and expression is 60 x 4");
  data = shaving::simulate({.genes = 6, .samples = 7, .modules = 0});
  refuses({.procedure = gsvd_at(Angle::shared), .size = 2},
          "the GSVD needs at least as many genes as samples");
  data = shaving::simulate({.genes = 60, .samples = 2, .modules = 0});
  refuses({.resamples = 5}, "resamples need at least 3 samples");
}
