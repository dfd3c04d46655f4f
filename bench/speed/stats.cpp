// Surveys the statistics that stand alone and the pairing check, or times with
// "speed/stats EXPRESSION SETS" GlobalANCOVA of the samples' mean expression on those files.
#include <factome/core/random.hpp>
#include <factome/genome/pairing_check.hpp>
#include <factome/io.hpp>
#include <factome/stats.hpp>

#include "timing.hpp"

namespace bench::stats_speed {
namespace {

using namespace factome;

std::vector<Indices> random_sets(Index count, Index genes) {
  Random random(1);
  std::vector<Indices> sets(count);
  for (Indices& set : sets) {
    for (Index member = 20 + random.below(50); member > 0; --member)
      set.push_back(random.below(genes));
  }
  return sets;
}

/// The job gets expression, and a set for every eighth gene.
void survey_use(
    const std::string& name, Sizes sizes,
    const std::function<double(const Matrix<double>&, const std::vector<Indices>&)>& use) {
  survey(name, sizes, [=](Shape shape) {
    return [use, values = Random(1).normals(shape.features, shape.samples),
            sets = random_sets(shape.features / 8, shape.features)] { return use(values, sets); };
  });
}

void add_survey() {
  constexpr Sizes few_sets{{16, 8}, {400, 40}};
  constexpr Sizes many_genes{{16, 8}, {5000, 40}};
  survey_use("stats::global_ancova", few_sets, [](const auto& values, const auto& sets) {
    return stats::global_ancova(values, Random(2).normals(values.cols(), 1), sets).sets[0].p;
  });
  survey_use("stats::global_ancova, a covariate a set", few_sets,
             [](const auto& values, const auto& sets) {
               std::vector<stats::Hypothesis> hypotheses;
               hypotheses.reserve(sets.size());
               for (const Indices& set : sets)
                 hypotheses.push_back({set, Random(2, set[0]).normals(values.cols(), 1)});
               return stats::global_ancova(values, hypotheses).sets[0].p;
             });
  survey_use("stats::enrichment", many_genes, [](const auto& values, const auto& sets) {
    return stats::enrichment(values.rows(), all_indices(1 + values.rows() / 20), sets)[0]
        .adjusted_p;
  });
  survey_use("stats::residual_expression", many_genes, [](const auto& values, const auto&) {
    return stats::residual_expression(values, values)(0);
  });
  survey_use("stats::centre_columns", many_genes, [](Matrix<double> values, const auto&) {
    stats::centre_columns(values);
    return values(0);
  });
  survey_use("stats::benjamini_hochberg", many_genes, [](const auto& values, const auto&) {
    return stats::benjamini_hochberg(values.col(0).cwiseAbs())(0);
  });
  survey_use("stats::test_score", few_sets, [](const auto& values, const auto&) {
    return stats::test_score(values.row(0), {stats::Attribute::Kind::numbers, values.row(1)}).p;
  });
  survey_use("genome::check_pairing", many_genes, [](const auto& values, const auto&) {
    return genome::check_pairing(values, values).gene_correlation;
  });
  // A yardstick: how much slower memory is than the cache.
  survey_use("a plain copy", {{16, 8}, {20'000, 24}}, [](const auto& values, const auto&) {
    Matrix<double> copy = owned_copy(values);
    benchmark::DoNotOptimize(copy.data());
    return copy(0);
  });
  survey("stats::ward", {{1, 8}, {1, 100}}, [](Shape shape) {
    const Matrix<double> half = Random(1).normals(shape.samples, shape.samples).cwiseAbs();
    return [distances = Matrix<double>(half + half.transpose())] {
      return stats::ward(distances).merges.back().height;
    };
  });
}

void add_cases(const Names& files) {
  if (files.size() != 2) {
    add_survey();
    return;
  }
  const auto expression = io::read_matrix(files[0]);
  std::vector<Indices> sets;
  for (const auto& match : genome::match_sets(io::read_gmt(files[1]), expression.described()))
    sets.push_back(match.rows);
  const Matrix<double> means =
      stats::group_means(expression.values.transpose(), Indices(expression.values.rows(), 0));
  add("ancova", [=] { return stats::global_ancova(expression.values, means, sets).sets[0].p; });
}

const Suite suite("speed/stats", add_cases);

}  // namespace
}  // namespace bench::stats_speed
