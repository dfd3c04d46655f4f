#include <factome/efa/distance.hpp>
#include <factome/stats/enrichment.hpp>
#include <factome/stats/global_ancova.hpp>
#include <factome/stats/score_tests.hpp>
#include <factome/stats/ward.hpp>

#include "efa/pathways.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("GlobalANCOVA gives the numbers of the package", "[ancova][published]") {
  const Pathways data(published("data"));
  const Matrix<double> design =
      io::read_matrix(published("reference/global-ancova/design.tsv")).values;
  const auto columns = [&](const Indices& chosen) {
    return pick(design, all_indices(design.rows()), chosen);
  };
  const auto genes = io::read_matrix(published("reference/global-ancova/genes-GO-0007043.tsv"));
  const genome::NameIndex index(data.expression.features);
  for (const auto& [model, tested, adjust] :
       {std::tuple{'a', Indices{0}, Indices{}}, {'b', {1}, {2, 0}}, {'c', {0, 1}, {2}}}) {
    const auto ours = stats::global_ancova(data.expression.values, columns(tested), data.rows,
                                           {.adjust = columns(adjust)});
    const Matrix<double> peer =
        io::read_matrix(published(text("reference/global-ancova/sets-", model, ".tsv"))).values;
    for (Index set = 0; const stats::SetTest& test : ours.sets) {
      REQUIRE(gap(Eigen::RowVector3d(test.extra, test.error, test.f)
                      .cwiseQuotient(peer.row(set).segment(1, 3)),
                  Eigen::RowVector3d::Ones()) < 1e-9);
      // Both are estimates, and the peer's can be 0, so the larger gives the standard error.
      const double p = std::max(test.p, peer(set, 5));
      if (model == 'a')
        REQUIRE_THAT(test.p, near(peer(set, 5), 4 * std::sqrt(p * (1 - p) / 2000) + 1.0 / 2000));
      ++set;
    }
    for (Index row = 0; model != 'c' && row < genes.values.rows(); ++row) {
      const Index gene = index.rows(genes.features[row]).at(0);
      const Index first = model == 'a' ? 0 : 2;
      REQUIRE_THAT(ours.genes[0].extra(gene) / genes.values(row, first), near(1, 1e-9));
      REQUIRE_THAT(ours.genes[0].error(gene) / genes.values(row, first + 1), near(1, 1e-9));
    }
  }
}

TEST_CASE("the samples of chromosome 16 cluster as in R", "[efa][published]") {
  const auto tree = stats::ward(
      efa::sample_distances(read_published_calls(published("data/calls-pollack-chr16"), ".tsv")));
  const Matrix<double> peer = io::read_matrix(published("reference/efa/ward-chr16.tsv")).values;
  const auto in_r = [&](Index cluster) {
    return static_cast<double>(cluster < tree.items() ? -cluster - 1 : cluster - tree.items() + 1);
  };
  for (Index step = 0; const auto& [left, right, height] : tree.merges) {
    CHECK(gap(Eigen::RowVector3d(in_r(left), in_r(right), height), peer.row(step++)) < 1e-9);
  }
}

TEST_CASE("the log-rank statistic of the adrenocortical groups is R's", "[stats][published]") {
  const io::SampleTable table = io::read_sample_table(published("data/tcga-acc/samples.tsv"));
  Indices rows = all_indices(table.size());
  std::erase_if(rows,
                [&](Index row) { return io::is_missing(table.column("expression_group")[row]); });
  const io::SampleTable known = io::keep_rows(table, rows);
  Vector<double> second(known.size());
  for (Index row = 0; row < known.size(); ++row)
    second(row) = known.column("expression_group")[row] == "C1B" ? 1 : 0;
  CHECK_THAT(stats::log_rank(known.numbers("days"), known.numbers("dead"), second).statistic,
             near(19.97650593, 1e-8));
}

TEST_CASE("lists turned round the colorectal genome are enriched no more than by chance",
          "[stats][published]") {
  const auto copy_number = io::read_matrix(published("data/tcga-crc/copy_number.tsv.gz"));
  const auto genes = io::read_annotation(published("data/tcga-crc/probes.tsv"));
  std::vector<Indices> sets;
  for (auto& match :
       genome::match_sets(io::read_gmt(published("data/gene-sets/go-bp.gmt.gz")), genes))
    sets.push_back(std::move(match.rows));
  const Index count = copy_number.values.rows();
  Indices variable = descending_order(
      (copy_number.values.colwise() - copy_number.values.rowwise().mean()).rowwise().norm());
  variable.resize(count / 20);

  constexpr Index runs = 250;
  std::atomic<Index> by_rotation = 0;
  std::atomic<Index> by_usual_test = 0;
  parallel_for(runs, {.threads = 2}, [&](Index run, Monitor&) {
    Indices list = variable;
    for (Index& gene : list) gene = (gene + (2 * run + 1) * count / (2 * runs)) % count;
    const auto found = stats::enrichment(count, list, sets, {.rotations = 199});
    const auto best = std::min_element(
        found.begin(), found.end(),
        [](const auto& a, const auto& b) { return a.hypergeometric_p < b.hypergeometric_p; });
    by_rotation += best->adjusted_p <= 0.05 ? 1 : 0;
    by_usual_test += best->hypergeometric_p * static_cast<double>(found.size()) <= 0.05 ? 1 : 0;
  });
  CAPTURE(by_rotation.load(), by_usual_test.load());
  CHECK(100 * by_rotation <= 6 * runs);
  CHECK(by_usual_test > runs / 3);
}
