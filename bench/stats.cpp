// Times GlobalANCOVA, enrichment and clustering on simulated data, or with
// "bench_stats EXPRESSION SETS" GlobalANCOVA of the samples' mean expression on those files.
#include <factome/core/random.hpp>
#include <factome/io.hpp>
#include <factome/stats/enrichment.hpp>
#include <factome/stats/global_ancova.hpp>
#include <factome/stats/groups.hpp>
#include <factome/stats/ward.hpp>

#include "timing.hpp"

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

void add_simulated(Index genes, Index samples, Index count) {
  const std::string size = text("/genes:", genes, "/samples:", samples, "/sets:", count);
  timing::add_prepared("ancova" + size, [=] {
    return
        [y = Random(1).normals(genes, samples), x = Random(2).normals(samples, 1),
         sets = random_sets(count, genes)] { return stats::global_ancova(y, x, sets).sets[0].p; };
  });
  timing::add_prepared("ancova_of_own_factors" + size, [=] {
    std::vector<stats::Hypothesis> hypotheses;
    for (const Indices& set : random_sets(count, genes))
      hypotheses.push_back({set, Random(2, set[0]).normals(samples, 1)});
    return [y = Random(1).normals(genes, samples), hypotheses] {
      return stats::global_ancova(y, hypotheses).sets[0].p;
    };
  });
  timing::add_prepared("enrichment" + size, [=] {
    return [=, sets = random_sets(count, genes)] {
      return stats::enrichment(genes, all_indices(genes / 20), sets)[0].p;
    };
  });
  timing::add_prepared("ward" + size, [=] {
    const Matrix<double> half = Random(1).normals(samples, samples).cwiseAbs();
    return [distances = Matrix<double>(half + half.transpose())] {
      return stats::ward(distances).merges.back().height;
    };
  });
}

void add_cases(const Names& files) {
  if (files.size() != 2) {
    for (const auto& [genes, samples, sets] :
         {std::array<Index, 3>{2000, 40, 250}, {20'000, 40, 2500}, {2000, 400, 250}})
      add_simulated(genes, samples, sets);
    return;
  }
  const auto expression = io::read_matrix(files[0]);
  std::vector<Indices> sets;
  for (const auto& match : genome::match_sets(io::read_gmt(files[1]), expression.described()))
    sets.push_back(match.rows);
  const Matrix<double> means =
      stats::group_means(expression.values.transpose(), Indices(expression.values.rows(), 0));
  timing::add("ancova",
              [=] { return stats::global_ancova(expression.values, means, sets).sets[0].p; });
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
