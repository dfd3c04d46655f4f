#include "farms/reference.hpp"
#include "farms/spike_in.hpp"

namespace {

const SpikeIn& spike_in() {
  static const SpikeIn data(published("data/affy-spikein-u95"));
  return data;
}

Matrix<double> spike_pm() {
  return spike_in().scans.intensities.topRows(std::ssize(spike_in().chip.pm));
}

Matrix<double> in_order_of(const genome::Chip& chip, const io::MatrixFile<>& table) {
  return pick_rows(table.values,
                   genome::align({table.features, "peer"}, {chip.sets, "chip"}, "set"));
}

Matrix<double> peer_table(const genome::Chip& chip, const std::string& file) {
  return in_order_of(chip, io::read_matrix(published("reference/farms/" + file)));
}

}  // namespace

TEST_CASE("the presets give the peers' numbers on whole chips", "[farms][published]") {
  const auto& [concentrations, chip, scans] = spike_in();
  const auto robust = farms::process(scans.intensities, chip, {.robust = true});
  CHECK(gap(with_var_z(robust), peer_table(chip, "qfarms.tsv.gz")) < 1e-8);
  CHECK(informative_sets(robust) == 188);
  const auto rma = farms::process(scans.intensities, chip, {.chain = farms::presets::rma});
  CHECK(gap(rma.expression, peer_table(chip, "rma.tsv.gz")) < 1e-8);

  CHECK(spike_in().score(farms::process(scans.intensities, chip).expression).weighted >= 0.60);
  CHECK_THAT(spike_in().score(rma.expression).weighted, near(0.454, 0.0005));
  // The peer draws its subset at random, and two of its seeds differ by more than this.
  CHECK_THAT(
      spike_in()
          .score(
              farms::process(scans.intensities, chip, {.chain = farms::presets::lfarms}).expression)
          .weighted,
      near(0.603, 0.02));
}

TEST_CASE("every variant and summary gives the peers' numbers", "[farms][published]") {
  const auto& [concentrations, chip, scans] = spike_in();
  const Matrix<double> normalised = quantiles_of(spike_pm());
  const Matrix<double> logs = log2_of(normalised);
  const std::map<std::string, farms::Options> variants{
      {"default", {}},
      {"mean", {.centre = farms::Centre::mean}},
      {"weighted", {.weighted_mean = true}},
      {"norobust", {}},
      {"weight0.1", {.weight = 0.1}},
      {"mu0.3", {.mu = 0.3}},
      {"converged", {.max_iterations = 100'000, .tolerance = 1e-13}},
      {"laplacian", {.laplacian = true}}};
  for (auto [variant, options] : variants) {
    CAPTURE(variant);
    options.robust = variant != "norobust";
    const PeerRows peer(published("reference/farms/farms_variants.tsv"), variant);
    CHECK(gap(peer.of_sets(with_var_z(farms::fit(logs, chip.sizes, options)), chip), peer.values) <
          1e-8);
  }

  farms::Chain unscaled = farms::presets::mas5;
  unscaled.scale_to = 0;
  const std::map<std::string, Matrix<double>> summaries{
      {"medianpolish", farms::median_polish(logs, chip.sizes).expression},
      {"tukey",
       farms::process(scans.intensities, chip, {.chain = {.summary = farms::Summary::biweight}})
           .signal},
      {"avgdiff", farms::set_medians(normalised, chip.sizes)},
      {"liwong", farms::li_wong(normalised, chip.sizes)},
      {"liwong_plain", farms::li_wong(normalised, chip.sizes, farms::Outliers::keep)},
      {"mas5", farms::process(scans.intensities, chip, {.chain = farms::presets::mas5}).signal},
      {"mas5_unscaled", farms::process(scans.intensities, chip, {.chain = unscaled}).signal}};
  for (const auto& summary : summaries) {
    CAPTURE(summary.first);
    const PeerRows peer(published("reference/farms/summaries.tsv"), summary.first);
    CHECK(relative_gap(peer.of_sets(summary.second, chip), peer.values) < 1e-8);
  }
  const PeerRows peer(published("reference/farms/summaries.tsv"), "mas5_detection_p");
  CHECK(gap(peer.of_sets(farms::detection_p_values(
                             spike_pm(), scans.intensities.bottomRows(logs.rows()), chip.sizes),
                         chip),
            peer.values) < 1e-4);
}

TEST_CASE("every stage gives the peers' numbers on whole chips", "[farms][published]") {
  const SpikeIn& data = spike_in();
  const Path file = published("reference/farms/probe_stages.tsv.gz");
  const auto error = [&](const std::string& stage, const Matrix<double>& ours) {
    const PeerRows peer(file, stage, 2);
    return relative_gap(peer.of_probes(ours), peer.values);
  };
  const Matrix<double> pm = spike_pm();
  CHECK(error("raw_pm", pm) == 0);
  CHECK(error("quantile", quantiles_of(pm)) < 1e-9);
  CHECK(error("rma_background",
              after(pm, [](auto& copy) { farms::correct_rma_background(copy); })) < 1e-9);
  CHECK(error("constant", after(pm, [&](auto& copy) {
                farms::normalise_constant(copy, data.scans.chip_means);
              })) < 1e-9);
  Matrix<double> both = data.scans.intensities;
  farms::correct_mas_background(both, data.chip);
  CHECK(error("mas_background_pm", both) < 1e-9);
  CHECK(error("mas_background_mm", both.bottomRows(pm.rows())) < 1e-9);
  farms::subtract_ideal_mismatch(both.topRows(pm.rows()), both.bottomRows(pm.rows()),
                                 data.chip.sizes);
  CHECK(error("pm_minus_ideal_mm", both) < 1e-9);

  Indices subset;
  for (Index row = 0; row < pm.rows(); row += 40) subset.push_back(row);
  const PeerRows loess(file, "loess", 2);
  const Matrix<double> errors =
      (log2_of(loess.of_probes(
           after(pm, [&](auto& copy) { farms::normalise_loess(copy, {}, subset); }))) -
       log2_of(loess.values))
          .cwiseAbs();
  CHECK(errors.maxCoeff() < 0.05);
  CHECK(median({errors.data(), errors.data() + errors.size()}) < 1e-3);

  const Matrix<double> few = pick_rows(pm, subset);
  for (const auto& [kind, share] : {std::pair{"ml", 1.0}, {"trimmed", 0.9}}) {
    const Matrix<double> peer = PeerRows(published("reference/farms/vsn_fit.tsv"), kind, 0).values;
    const farms::VsnFit fit = farms::fit_vsn(few, {.kept_share = share});
    const auto transformed = [&](const farms::VsnFit& by) {
      return log2_of(after(few, [&](auto& copy) { farms::apply_vsn(copy, by); }));
    };
    CHECK(gap(transformed(fit), transformed({peer.col(1), peer.col(2), 0, 0, {}})) < 1e-3);
    CHECK(static_cast<double>(fit.kept) == peer(0, 4));
  }
}

TEST_CASE("the test chip gives the peers' and the vendor's numbers", "[farms][published]") {
  const Path folder = published("data/affy-formats");
  genome::Chip chip = io::read_chip(folder / "Test3.xda.CDF");
  const auto scans = io::read_scans(
      {folder / "TestA1.CEL", folder / "TestA2.CEL", folder / "TestB1.CEL", folder / "TestB2.CEL"},
      chip);
  const Matrix<double> peer = peer_table(chip, "test3_farms_rma.tsv");
  const auto fit = farms::process(scans.intensities, chip, {.robust = true});
  CHECK(gap(with_var_z(fit), peer.leftCols(5)) < 1e-8);
  CHECK(informative_sets(fit) == 42);
  CHECK(gap(farms::process(scans.intensities, chip, {.chain = farms::presets::rma}).expression,
            peer.rightCols(4)) < 1e-8);

  const Matrix<double> pairs =
      io::read_scans({folder / "Test3-1.calvin.CEL", folder / "Test3-2.calvin.CEL"}, chip, true)
          .intensities;
  const Matrix<double> p = farms::detection_p_values(
      pairs.topRows(pairs.rows() / 2), pairs.bottomRows(pairs.rows() / 2), chip.sizes);
  const genome::NameIndex index(chip.sets);
  io::TableReader vendor(published("reference/farms/test3_vendor_mas5.tsv"));
  for (io::Cells cells; vendor.next(cells);) {
    for (const Index array : {0, 1}) {
      const double ours = p(index.rows(std::string(cells[0])).at(0), array);
      REQUIRE_THAT(ours, near(io::parse_number(cells[2 + 3 * array]).value_or(-1), 1e-6));
      REQUIRE("PMA"[static_cast<int>(farms::detection_call(ours))] == cells[3 + 3 * array].front());
    }
  }
}
