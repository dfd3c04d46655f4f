#include "shaving/cohorts.hpp"
#include "shaving/studies.hpp"
#include "shaving/textbook.hpp"
#include "support/files.hpp"

namespace {

shaving::Result shave_cohort(const cohorts::Cohort& cohort, const shaving::Options& options) {
  return shaving::fit(cohort.copy_number.values, cohort.expression.values, studies::bare(options));
}

}  // namespace

TEST_CASE("the joint ICA of Pollack's tumours is python-picard's, and finds ERBB2", "[published]") {
  const auto cohort = cohorts::pollack_tumours(published("data"));
  const auto result = shave_cohort(cohort, {.permutations = 199});
  Indices genes = cohort.rows();
  std::erase_if(genes, [&](Index gene) { return std::isnan(result.scaling.means(gene, 0)); });
  REQUIRE(genes.size() == 6079);
  const Matrix<double> stack = textbook::prepare(pick_rows(cohort.copy_number.values, genes),
                                                 pick_rows(cohort.expression.values, genes));
  CHECK(distance(leading_eigen(gram(stack) / 6079.0, 3).values,
                 Vector<double>{{4.16951522, 3.66252405, 3.32440229}}) < 1e-8);

  const Matrix<double> expected =
      io::read_matrix(published("reference/shaving/picard_pollack_mixing.tsv")).values;
  const auto ica = stats::ica(stack, {.components = 10, .centre = false});
  CHECK(ica.diagnostics.stop == Stop::converged);
  CHECK(distance_up_to_order(ica.mixing, expected) < 1e-4);

  Indices strongest =
      pick(genes, descending_order(times(stack, expected.col(0)).col(0).cwiseAbs()));
  strongest.resize(50);
  const shaving::Cluster& cluster = result.clusters.at(0);
  CHECK(cluster.members == strongest);
  CHECK(cohort.on_chromosome("17", cluster.members).size() == 44);
  for (const char* symbol : {"ERBB2", "GRB7", "GRB2"})
    CHECK(cohort.count(symbol, cluster.members) > 0);
  CHECK(cluster.p == 0.005);

  const auto narrow =
      shaving::fit(Matrix<float>(cohort.copy_number.values.cast<float>()),
                   Matrix<float>(cohort.expression.values.cast<float>()), studies::bare());
  CHECK(studies::recall(narrow.clusters.at(0).members, strongest) == 1);
}

TEST_CASE("the first cluster of colorectal tumours lies on chromosome 20", "[published]") {
  const auto cohort = cohorts::tcga_colorectal(published("data"));
  for (const auto& procedure : {shaving::stable, shaving::algorithm_3}) {
    const Indices members = shave_cohort(cohort, {.procedure = procedure}).clusters.at(0).members;
    CHECK(cohort.on_chromosome("20", members).size() == 50);
  }
}

TEST_CASE("whitening by leading eigenpairs equals a full decomposition on real data",
          "[published]") {
  const Matrix<double> data = cohorts::tcga_colorectal(published("data")).expression.values;
  const Matrix<double> centred = centre_rows(data.transpose()).transpose();
  const Matrix<double> full =
      whitening(cross(centred, centred) / static_cast<double>(data.rows()), data.cols(), 0)
          .whiten.leftCols(25)
          .transpose();
  const stats::IcaOptions options{.components = 25, .max_iterations = 1};
  CHECK(distance(stats::ica(data, options).whitening, full) < 1e-10);
  CHECK(distance(stats::ica(Matrix<float>(data.cast<float>()), options).whitening, full) < 1e-4);
}
