#include <factome/io/targets.hpp>
#include <factome/stats/ranks.hpp>

#include "cfa/reference.hpp"
#include "cfa/studies.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

namespace {

Reference reference(const std::string& study, const std::string& file) {
  return Reference(published(text("reference/cfa/", study, '/', file)));
}

struct Study {
  cfa::Data data;
  cfa::Design design;
  cfa::Hybridisation hybridisation = {};
};

io::SampleTable targets_of(const std::string& folder) {
  return io::read_targets(published(text("data/", folder, "/targets.tsv")));
}

Study two_colour_study(const std::string& name, const cfa::Plan& plan) {
  const io::SampleTable targets =
      name == "swirl" ? io::read_targets(published("data/twocolor-swirl/SwirlSample.txt"))
                      : targets_of("twocolor-" + name);
  cfa::TwoColour arrays;
  if (name == "swirl") {
    const io::ScannedArrays scans = io::read_arrays(io::array_files(targets));
    arrays = cfa::two_colour(scans.red, scans.green);
  } else {
    arrays = studies::read_two_colour(published("data/twocolor-" + name));
  }
  return {arrays.data,
          cfa::hybridisation_design(io::dye_samples(targets, "Cy5"),
                                    io::dye_samples(targets, "Cy3"), plan),
          arrays.hybridisation};
}

cfa::Counts pasilla_counts() {
  return cfa::counts(io::read_matrix(published("data/counts-pasilla/counts.tsv.gz")).values);
}

/// The rows of pasilla are the genes that pass the filter, as in the references.
Study study(const std::string& name) {
  if (name == "swirl") return two_colour_study(name, {.reference = "wild type"});
  if (name == "apoai") return two_colour_study(name, {.contrasts = {"ApoAI-/- - C57BL/6"}});
  if (name == "ccl4") {
    return two_colour_study(
        name, {.contrasts = {"(CCl4_RIN9.7 + CCl4_RIN5.0 + CCl4_RIN2.5) / 3 - DMSO"}});
  }
  cfa::Data data = pasilla_counts().data;
  data.input_genes = data.values.rows();
  data.genes = all_indices(data.input_genes);
  return {data, cfa::group_design(targets_of("counts-pasilla").labels("condition"))};
}

/// How many of limma's top genes, from its usual pipeline, are selected.
Index among_limmas_top(const std::string& name, const cfa::Result& result, Index top) {
  const Reference limma = reference(name, "limma_top500.tsv");
  Vector<double> rows(top);
  if (name == "pasilla") {
    const Names ids = io::read_matrix(published("data/counts-pasilla/counts.tsv.gz")).features;
    const genome::NameIndex index(pick(ids, pasilla_counts().data.genes));
    for (Index rank = 0; rank < top; ++rank) {
      rows(rank) = static_cast<double>(index.rows(limma.table.ids()[rank]).at(0));
    }
  } else {
    rows = limma["spot"].head(top).array() - 1;
  }
  return std::count_if(rows.begin(), rows.end(), [&](double row) {
    return result.tests.q(static_cast<Index>(row), 0) <= 0.05;
  });
}

}  // namespace

TEST_CASE("the common factors of both dyes agree with R", "[cfa][published]") {
  const auto [name, red_share, green_share, correlation] =
      GENERATE(table<std::string, double, double, double>(
          {{"swirl", 0.9306921456, 0.9469047969, 0.7345983533},
           {"apoai", 0.8801401700, 0.9085811390, 0.8220518372},
           {"ccl4", 0.9549563629, 0.9581729903, 0.1931131394}}));
  const cfa::Hybridisation found = study(name).hybridisation;
  const Reference expected = reference(name, "channels.tsv");
  CHECK(gap(found.red.sds, expected["sd_Cy5"]) < 1e-9);
  CHECK(gap(found.green.sds, expected["sd_Cy3"]) < 1e-9);
  CHECK(gap(found.red.loadings, expected["loading_Cy5"]) < 1e-9);
  CHECK(gap(found.green.loadings, expected["loading_Cy3"]) < 1e-9);
  CHECK(gap(found.correlations, expected["residual_correlation"]) < 1e-9);
  CHECK_THAT(found.red.variance_explained, near(red_share, 1e-9));
  CHECK_THAT(found.green.variance_explained, near(green_share, 1e-9));
  CHECK_THAT(found.correlation, near(correlation, 1e-9));
  // The six most degraded samples and one bad array.
  if (name == "ccl4") CHECK(found.poor_arrays.size() == 7);
}

TEST_CASE("factors and mirror tests agree with R's svd", "[cfa][published]") {
  const std::string name = GENERATE("swirl", "apoai", "ccl4", "pasilla");
  INFO(name);
  const Study input = study(name);
  const cfa::Factors factors =
      cfa::fit(input.data, input.design, {.rule = cfa::Rule::paper}).factors;
  const Reference tests = reference(name, "factors.tsv");
  const Reference loadings = reference(name, "loadings.tsv");
  CHECK(gap(factors.sds, loadings["ratio_sd"]) < 1e-8);
  // Centring leaves nothing but rounding in the last factor of pasilla.
  for (Index k = 0; k < tests.table.size() - (name == "pasilla" ? 1 : 0); ++k) {
    const cfa::Factor& factor = factors.all[k];
    const Vector<double> found{{factor.singular_value, factor.variance_explained, factor.design_r2,
                                factor.nuisance_r2, factor.p, factor.adjusted_p}};
    for (Index column = 0; column < found.size(); ++column) {
      CHECK_THAT(found(column) / tests[tests.table.header[column + 1]](k), near(1, 1e-8));
    }
    CHECK(gap(factors.loadings.col(k), loadings[text('F', k + 1)]) < 1e-8);
  }
  const Reference scores = reference(name, "scores.tsv.gz");
  for (Index k = 1; k < std::ssize(scores.table.header); ++k) {
    CHECK(gap(factors.scores.col(k - 1), scores[text('F', k)]) < 1e-8);
  }
}

TEST_CASE("without scales, artefacts and trend the t statistics are limma's", "[cfa][published]") {
  const auto [name, prior_df, prior_variance, selected] =
      GENERATE(table<std::string, double, double, std::size_t>(
          {{"swirl", 4.8098143278, 0.052621477174, 156},
           {"apoai", 6.2275224317, 0.043256570164, 8},
           {"ccl4", 5.2822307300, 0.011450940367, 18'957},
           {"pasilla", 2.4879196190, 0.029036126291, 555}}));
  INFO(name);
  const Study input = study(name);
  const cfa::Tests tests = cfa::fit(input.data, input.design, studies::like_limma).tests;
  const Reference expected = reference(name, "limma_same_input.tsv.gz");
  const Index genes = expected.table.size();

  CHECK(gap(tests.t.topRows(genes), expected["t"]) < 1e-7);
  CHECK(gap(tests.effects.topRows(genes), expected["effect"]) < 1e-9);
  CHECK_THAT(tests.prior.df, near(prior_df, 1e-8));
  CHECK_THAT(tests.prior.variances(0), near(prior_variance, 1e-10));
  CHECK(studies::selected_by(studies::limma_q(input.data, input.design)).size() == selected);
}

TEST_CASE("the paper's rule selects as it does on R's scores", "[cfa][published]") {
  const auto selections = [](const std::string& name) {
    const Study input = study(name);
    return cfa::fit(input.data, input.design, {.rule = cfa::Rule::paper}).selections;
  };
  const auto swirl = selections("swirl");
  REQUIRE(swirl.size() == 1);
  CHECK_THAT(swirl[0].low, near(-8.061981177, 1e-8));
  CHECK(swirl[0].high == infinity);
  CHECK(swirl[0].genes.size() == 5);
  CHECK_THAT(swirl[0].uncalibrated_fdr, near(0.2, 1e-12));

  const auto ccl4 = selections("ccl4");
  REQUIRE(ccl4.size() == 2);
  CHECK(gap(Vector<double>{{ccl4[0].low, ccl4[0].high, ccl4[1].low, ccl4[1].high}},
            Vector<double>{{-3.319339464, 3.378805883, -3.098024195, 3.754028901}}) < 1e-8);
  CHECK(ccl4[0].genes.size() == 481 + 379);
  CHECK(ccl4[1].genes.size() == 682 + 232);
  CHECK_THAT(ccl4[0].uncalibrated_fdr, near(0.3162791, 1e-7));
  CHECK_THAT(ccl4[1].uncalibrated_fdr, near(0.3019694, 1e-7));

  CHECK(selections("pasilla").at(0).genes.empty());
  CHECK(selections("apoai").empty());
}

TEST_CASE("the calibrated rule finds what limma's usual pipeline finds", "[cfa][published]") {
  const auto fitted = [](const std::string& name) {
    const Study input = study(name);
    return cfa::fit(input.data, input.design);
  };
  CHECK(among_limmas_top("swirl", fitted("swirl"), 100) >= 95);

  const cfa::Result apoai = fitted("apoai");
  CHECK(apoai.selected[0].size() == 8);
  CHECK(among_limmas_top("apoai", apoai, 8) == 8);

  const cfa::Result ccl4 = fitted("ccl4");
  CHECK(among_limmas_top("ccl4", ccl4, 100) == 100);
  CHECK(ccl4.tests.confounded);

  // limma was told the type of each library; here it must be found.
  const cfa::Result pasilla = fitted("pasilla");
  CHECK(among_limmas_top("pasilla", pasilla, 500) >= 475);
  const Matrix<double> paired =
      cfa::detail::indicators(targets_of("counts-pasilla").labels("library"), {"paired-end"});
  CHECK(std::abs(stats::pearson(pasilla.tests.artefacts.patterns.col(0), paired.col(0))) > 0.95);
}

TEST_CASE("pasilla's filter and size factors agree with R", "[cfa][published]") {
  const cfa::Counts counts = pasilla_counts();
  CHECK(counts.data.genes.size() == 8148);
  CHECK(
      gap(counts.size_factors, Vector<double>{{1.143904063, 1.79128106, 0.6459939808, 0.7507275201,
                                               1.629706697, 0.7611622476, 0.8303119218}}) < 1e-8);
}

TEST_CASE("self-self arrays give their spiked spots and hardly any other", "[cfa][published]") {
  const Path folder = published("data/twocolor-selfself");
  const cfa::Design design{Vector<double>{{1, -1, 1, -1}}, Matrix<double>::Ones(1, 1)};
  const Names classes = pick(io::read_sample_table(folder / "spots.tsv.gz").column("class"),
                             cfa::fit(studies::read_two_colour(folder).data, design).selected[0]);
  const auto count = [&](const char* name) {
    return std::count(classes.begin(), classes.end(), name);
  };

  CHECK(count("EC1") + count("EC2") + count("EC3") + count("EC5") >= 645);  // Of 672.
  CHECK(count("Gene") <= 10);                                               // Of 12,776.
}
