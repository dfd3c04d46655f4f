#include "farms/reference.hpp"

namespace {

struct Fixture {
  genome::Chip chip;
  Matrix<double> pm;
  Matrix<double> mm;

  Fixture() {
    const auto input = io::read_matrix(fixture("farms/input.tsv"));
    Indices rows;
    chip = genome::group_probes(input.features, rows);
    pm = input.values.leftCols(8);
    mm = input.values.rightCols(8);
  }
};

}  // namespace

TEST_CASE_METHOD(Fixture, "FARMS gives the numbers of the authors' package", "[farms]") {
  const Matrix<double> logs = log2_of(quantiles_of(pm));
  const auto compare = [&](const std::string& variant, const farms::Options& options) {
    const auto fit = farms::fit(logs, chip.sizes, options);
    CHECK(gap(with_var_z(fit), PeerRows(fixture("farms/farms.tsv"), variant).values) < 1e-8);
    return informative_sets(fit);
  };
  CHECK(compare("default", {}) == 30);
  CHECK(compare("weighted", {.weighted_mean = true}) == 30);
  CHECK(compare("laplacian", {.laplacian = true}) == 38);

  const auto whole = farms::process(pm.cast<float>(), chip);
  CHECK(whole.expression == farms::fit(logs, chip.sizes).expression);
  CHECK(std::count_if(whole.sets.begin(), whole.sets.end(), [](auto set) { return set.flat; }) ==
        27);
  CHECK(std::count_if(whole.sets.begin(), whole.sets.end(),
                      [](auto set) { return !set.converged; }) == 34);
}

TEST_CASE_METHOD(Fixture, "the other summaries give affy's numbers", "[farms]") {
  const auto peer = [](const std::string& method) {
    return PeerRows(fixture("farms/summaries.tsv"), method).values;
  };
  const Matrix<double> normalised = quantiles_of(pm);
  CHECK(gap(farms::median_polish(log2_of(normalised), chip.sizes).expression,
            peer("medianpolish")) < 1e-8);
  CHECK(gap(farms::biweight(log2_of(normalised), chip.sizes), log2_of(peer("tukey"))) < 1e-8);
  CHECK(relative_gap(farms::li_wong(normalised, chip.sizes, farms::Outliers::keep),
                     peer("liwong_plain")) < 1e-8);
  CHECK(relative_gap(farms::li_wong(normalised, chip.sizes), peer("liwong")) < 1e-8);

  const Matrix<double> p = farms::detection_p_values(pm, mm, chip.sizes);
  const Matrix<double> theirs = peer("detection_p");
  CHECK(gap(p, theirs) < 5e-4);  // affy miscounts ties, which 20 of the cells have.
  CHECK(((p - theirs).array().abs() > 1e-6).count() <= 20);
  for (Index cell = 0; cell < p.size(); ++cell)
    REQUIRE(farms::detection_call(p(cell)) == farms::detection_call(theirs(cell)));
}

TEST_CASE_METHOD(Fixture, "the stages give the peers' numbers", "[farms]") {
  const auto error = [](const std::string& stage, const Matrix<double>& ours) {
    const PeerRows peer(fixture("farms/probe_stages.tsv"), stage);
    return relative_gap(peer.of_probes(ours), peer.values);
  };
  CHECK(error("quantile", quantiles_of(pm)) < 1e-9);
  CHECK(error("rma_background",
              after(pm, [](auto& copy) { farms::correct_rma_background(copy); })) < 1e-9);
  CHECK(error("pm_minus_ideal_mm", after(pm, [&](auto& copy) {
                farms::subtract_ideal_mismatch(copy, mm, chip.sizes);
              })) < 1e-9);
}

TEST_CASE_METHOD(Fixture, "VSN has the package's likelihood, and reaches its minimum", "[farms]") {
  const Vector<double> point = io::read_matrix(fixture("farms/vsn_point.tsv")).values;
  const Eigen::ArrayXd number = Eigen::ArrayXd::LinSpaced(8, 1, 8);
  const Eigen::ArrayXd scales = (number / 20 - 4).exp();
  Vector<double> x(16);
  x << -number / 10 / scales, number / 20 - 4;
  const MatrixView<double> view(pm);
  const Indices rows = all_indices(pm.rows());
  const Vector<double> units = Vector<double>::Ones(8);
  const Point ours = farms::detail::VsnLikelihood(view, rows, units, 1).evaluate(x);
  Vector<double> in_their_terms(17);
  in_their_terms << ours.value, ours.gradient.head(8).array() / scales,
      ours.gradient.tail(8) - ours.gradient.head(8).cwiseProduct(x.head(8));
  CHECK(relative_gap(in_their_terms, point) < 1e-9);

  for (const auto& [kind, share] : {std::pair{"ml", 1.0}, {"trimmed", 0.9}}) {
    const Matrix<double> peer = PeerRows(fixture("farms/vsn_fit.tsv"), kind, 0).values;
    const farms::VsnFit fit = farms::fit_vsn(pm, {.kept_share = share});
    CHECK(fit.diagnostics.stop == Stop::converged);
    CHECK(gap(fit.offsets, peer.col(1)) < 1e-4);
    CHECK(gap(fit.log_scales, peer.col(2)) < 1e-4);
    CHECK(static_cast<double>(fit.kept) == peer(0, 4));
    if (share == 1) continue;
    const PeerRows output(fixture("farms/probe_stages.tsv"), "vsn");
    const auto transformed = [&](const farms::VsnFit& by) {
      return output.of_probes(log2_of(after(pm, [&](auto& copy) { farms::apply_vsn(copy, by); })));
    };
    CHECK(gap(transformed(fit), output.values) < 1e-4);
    CHECK(gap(transformed({peer.col(1), peer.col(2), 0, 0, {}}), output.values) < 1e-8);
  }
}
