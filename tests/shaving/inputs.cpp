#include <factome/shaving.hpp>
#include <factome/stats/ica.hpp>

#include "support/layouts.hpp"

TEST_CASE("shaving and ICA take matrices in any layout, from several threads at once",
          "[shaving]") {
  const auto data = shaving::simulate({.genes = 300, .samples = 10, .effect = 2});
  check_any_layout(data.expression, [&](const auto& values) {
    return shaving::fit(data.copy_number, values, {.permutations = 9, .resamples = 2})
        .clusters[0]
        .profiles;
  });
  check_any_layout(data.expression, [](const auto& values) {
    return stats::ica(values, {.components = 2}).variance_explained;
  });
  CHECK_REFUSED(shaving::fit(data.expression, {.execution = {.memory = 1e4}}), "GB of memory");
  CHECK_REFUSED(stats::ica(data.expression, {.execution = {.memory = 1e4}}), "GB of memory");
}

TEST_CASE("a resample's Gram matrix follows from that of all samples", "[shaving]") {
  using namespace shaving::detail;
  const bool centre = GENERATE(true, false);
  const auto data = shaving::simulate({.genes = 200, .samples = 12, .missing = 0.1});
  const MatrixView<double> first = data.copy_number;
  const MatrixView<double> second = data.expression;
  const Blocks<double> blocks{&first, &second};
  const Indices chosen{0, 2, 3, 5, 8, 9, 11};
  const auto all = prepare(blocks, all_indices(200), all_indices(12), centre);
  const auto part = prepare(blocks, all_indices(200), chosen, centre, 1, all.scaling.means);
  CHECK(gap(resampled_gram({all.scaling, gram(all.stack.values)}, chosen, part.scaling),
            gram(part.stack.values)) < 1e-10);
}

TEST_CASE("the Gram matrix follows the stack through a deflation", "[shaving]") {
  using namespace shaving::detail;
  const int threads = GENERATE(1, 3);
  Stack<double> stack{Random(1).normals(30'000, 12), 2};
  Selection selection;
  selection.members = {4, 9, 700};
  selection.signs = Vector<double>{{1, -1, 1}};
  // The members say nothing about the second block, which must then stay as it is.
  for (const Index member : selection.members) stack.block(1).row(member).setZero();
  const Matrix<double> second = stack.block(1);
  Matrix<double> followed = gram(stack.values);

  const Factor factor = factor_of(stack, selection, threads);
  const double left = deflate(stack, factor, threads);
  deflate_gram<double>(followed, factor.profiles);
  CHECK(gap(followed, gram(stack.values)) < 1e-9);
  CHECK(gap(stack.block(1), second) == 0);
  CHECK(std::abs(left - stack.block(0).squaredNorm() / 180'000) < 1e-12);
}
