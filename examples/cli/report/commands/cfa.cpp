#include "report/commands/cfa.hpp"

#include <factome/cfa/ranked_scores.hpp>
#include <set>

#include "report/commands/shared.hpp"

namespace factome::cli::report {

namespace {

constexpr std::size_t most_panels = 4;

/// Technical replicates are one array in the result, under the name of the first.
Names of_fitted_arrays(const CfaFindings& findings, const Names& of_input) {
  Names names;
  for (const Indices& replicates : findings.result.arrays)
    names.push_back(of_input[replicates.front()]);
  return names;
}

/// What each array of the input holds.
Names conditions_of(const CfaFindings& findings) {
  const io::SampleTable& targets = findings.experiment.targets;
  if (!findings.group.empty()) return targets.labels(findings.group);
  Names conditions = io::dye_samples(targets, "Cy5");
  for (std::size_t array = 0; const std::string& cy3 : io::dye_samples(targets, "Cy3"))
    conditions[array++] += " / " + cy3;
  return conditions;
}

const std::string& spot_name(const io::Layout& spots, std::size_t spot) {
  return spots.names.empty() || spots.names[spot].empty() ? spots.ids[spot] : spots.names[spot];
}

Namer spot_names(const io::Layout& spots) {
  return [&spots](std::size_t spot) { return with_id(spot_name(spots, spot), spots.ids[spot]); };
}

bool is_confirmed(const cfa::Factors& factors, Index factor) {
  return std::count(factors.confirmed.begin(), factors.confirmed.end(), factor) > 0;
}

std::string factor_title(const cfa::Factors& factors, Index factor) {
  return text("Factor ", factor + 1,
              is_confirmed(factors, factor) ? ", confirmed" : ", not confirmed");
}

/// The confirmed ones first.
Indices leading_factors(const cfa::Factors& factors) {
  Indices leading = factors.confirmed;
  leading.insert(leading.end(), factors.noise.begin(), factors.noise.end());
  return first_of(leading, most_panels);
}

void show_common_factor(Page& page, const Experiment& experiment) {
  const cfa::Hybridisation& found = experiment.hybridisation;
  if (found.red.loadings.size() == 0) return;
  const Series red{sequence(experiment.arrays.size()), numbers(found.red.loadings),
                   names_from(experiment.arrays)};
  const Series green{red.x, numbers(found.green.loadings), red.name};
  Plot plot("", whole_page, item_axis("arrays", experiment.arrays),
            linear_axis("loading", extent_of(red.y).with(green.y).with(1)));
  plot.points(red, {colours::vermilion, "Cy5"});
  plot.points(green, {colours::blue, "Cy3", Shape::triangle});
  page.figure("common-factor", "Loadings on the common factor",
              "The common factor is the brightness that a spot has on every array. A loading is an "
              "array's correlation "
              "with it, so one well below the others marks a poor hybridisation.",
              {plot});
}

void show_array_noise(Page& page, const Names& arrays, const Vector<double>& scales) {
  const Series noise{sequence(scales.size()), numbers(scales), names_from(arrays)};
  const Extent extent = extent_of(noise.y);
  if (!(extent.low < extent.high)) return;
  Plot plot("", {whole_page.width, 110}, item_axis("arrays", arrays),
            linear_axis("relative noise", extent.with(0), 3));
  plot.bars(noise, 0.7, {colours::sky});
  plot.horizontal(1);
  page.figure("array-noise", "The noise of each array",
              "A typical array has 1. The tests give less weight to noisier ones.", {plot});
}

void show_shares(Page& page, const cfa::Factors& factors) {
  Names names;
  Series shares{{}, {}, names_from(names)};
  for (const Index factor : first_of(all_indices(std::ssize(factors.all)), 30)) {
    names.push_back(text(factor + 1));
    shares.y.push_back(100 * factors.all[factor].variance_explained);
  }
  shares.x = sequence(names.size());
  Plot plot("", {whole_page.width, 110}, item_axis("factor", names),
            linear_axis("% of variance", extent_of(shares.y).with(0), 3));
  const auto confirmed = [&](std::size_t factor) {
    return is_confirmed(factors, static_cast<Index>(factor));
  };
  plot.bars(shares, 0.7, {colours::vermilion, "confirmed", Shape::square}, confirmed);
  plot.bars(shares, 0.7, {colours::grey, "not confirmed", Shape::square}, std::not_fn(confirmed));
  page.figure("shares", "The factors of the arrays",
              "A factor is confirmed if it mirrors the design. A strong one that does not may be a "
              "batch or a dye effect.",
              {plot});
}

void show_loadings(Page& page, const CfaFindings& findings, const Names& arrays) {
  const cfa::Factors& factors = findings.result.factors;
  const Names conditions = of_fitted_arrays(findings, conditions_of(findings));
  const std::set<std::string> distinct(conditions.begin(), conditions.end());
  Axis rows = reversed(item_axis("", Names(distinct.begin(), distinct.end())));
  rows.grid = sequence(distinct.size());
  Series loadings{{}, {}, names_from(arrays)};
  for (const std::string& condition : conditions) {
    // A small offset keeps the arrays of one condition apart.
    const double offset = 0.08 * (static_cast<double>(loadings.y.size() % 5) - 2);
    loadings.y.push_back(
        static_cast<double>(std::distance(distinct.begin(), distinct.find(condition))) + offset);
  }
  const Frame frame{half_page.width,
                    std::clamp(24 * static_cast<double>(distinct.size()), 100.0, 400.0), 130};
  std::vector<Plot> panels;
  for (const Index factor : leading_factors(factors)) {
    loadings.x = numbers(factors.loadings.col(factor));
    Plot& plot =
        panels.emplace_back(factor_title(factors, factor), frame,
                            linear_axis("loading", extent_of(loadings.x).with(0), 4), rows);
    plot.vertical(0);
    plot.points(loadings, {is_confirmed(factors, factor) ? colours::vermilion : colours::blue});
  }
  page.figure(
      "loadings", "Loadings laid out by the design",
      text("Each point is an array, in the row of ",
           findings.group.empty() ? "its samples (Cy5 / Cy3)" : "its group",
           ". A factor mirrors the design if the points of a row agree and the rows differ",
           findings.group.empty() ? ", with dye swaps on opposite sides and self-self arrays at 0."
                                  : "."),
      panels);
}

/// Of ascending values, less the few that lie far beyond the tails.
Extent bulk_of(const Numbers& sorted) {
  const std::size_t tail = sorted.size() / 2000;
  return {std::max(sorted.front(), 2 * sorted[tail]),
          std::min(sorted.back(), 2 * sorted[sorted.size() - 1 - tail])};
}

void show_scores(Page& page, const CfaFindings& findings) {
  const cfa::Result& result = findings.result;
  const cfa::Factors& factors = result.factors;
  if (factors.confirmed.empty()) {
    page.note("No factor is confirmed, so there are no scores to set against noise.");
    return;
  }
  const bool of_all = result.noise_curve.size() > 0;
  const Numbers curve = of_all ? numbers(result.noise_curve) : cfa::kept_noise_curve(factors);
  if (curve.empty()) {
    page.note(
        "No noise factor has scores to set beside the confirmed ones; --scores keeps more of "
        "them.");
    return;
  }
  const Namer name = spot_names(findings.experiment.spots);
  std::vector<Plot> panels;
  for (const Index factor : first_of(factors.confirmed, most_panels)) {
    const Indices genes = cfa::genes_by_score(factors.scores.col(factor));
    const Series ranked{curve, pick(numbers(factors.scores.col(factor)), genes),
                        [&](std::size_t rank) { return name(genes[rank]); }};
    Plot& plot =
        panels.emplace_back(factor_title(factors, factor), half_page,
                            linear_axis("mean score of noise at the same rank", bulk_of(curve)),
                            linear_axis("score", bulk_of(ranked.y)));
    plot.points(ranked, {});
    plot.diagonal();
  }
  page.figure(
      "scores", "Scores against noise",
      text("Each point is a gene; outliers lie on the edge. Noise is the mean, rank by rank, of ",
           of_all ? "all factors" : "those factors in scores.tsv",
           " that do not mirror the design. Genes that leave the dashed diagonal at either "
           "end are more extreme than noise."),
      panels);
}

void show_volcanoes(Page& page, const CfaFindings& findings) {
  const cfa::Tests& tests = findings.result.tests;
  const io::Layout& spots = findings.experiment.spots;
  std::vector<Plot> panels;
  for (const Index contrast : first_of(all_indices(tests.q.cols()), 6)) {
    Series genes{numbers(tests.effects.col(contrast)), numbers(tests.t.col(contrast)),
                 spot_names(spots)};
    for (double& t : genes.y) t = std::abs(t);
    const auto selected = [&](std::size_t gene) {
      return tests.q(static_cast<Index>(gene), contrast) <= findings.options.fdr;
    };
    Plot& plot = panels.emplace_back(findings.lists[contrast], genes, "effect, log2",
                                     "size of the moderated t");
    plot.points(genes, {colours::grey, text("q > ", findings.options.fdr)}, std::not_fn(selected));
    plot.points(genes, {colours::vermilion, text("q ≤ ", findings.options.fdr)}, selected);
    Indices best = largest(genes.y, 6);
    std::erase_if(best, std::not_fn(selected));
    genes.name = [&](std::size_t spot) { return spot_name(spots, spot); };
    plot.labels(genes, {best.begin(), best.end()});
  }
  page.figure(
      "volcano", "The size and the certainty of each change",
      "Each point is a gene: the further from 0, the larger its change, and the higher, the surer. "
      "Those in the upper corners are both.",
      panels);
}

std::string design_finding(const cfa::Factors& factors) {
  if (factors.confirmed.empty())
    return text("None of the ", factors.all.size(), " factors mirrors the design.");
  double share = 0;
  for (const Index factor : factors.confirmed) share += factors.all[factor].variance_explained;
  return text(factors.confirmed.size(), " of the ", factors.all.size(), " factors ",
              factors.confirmed.size() == 1 ? "mirrors" : "mirror", " the design, with ",
              rounded(100 * share), "% of the variance.");
}

std::string selection_finding(const CfaFindings& findings) {
  const std::vector<Indices>& selected = findings.result.selected;
  if (selected.empty()) return "No gene was selected.";
  const bool paper = findings.options.rule == cfa::Rule::paper;
  Names counts;
  for (const Index list : first_of(all_indices(std::ssize(selected)), most_panels))
    counts.push_back(text(counted(std::ssize(selected[list]), "gene"), " for ",
                          paper ? "factor " : "", findings.lists[list]));
  if (selected.size() > most_panels)
    counts.push_back("those of " +
                     counted(std::ssize(selected) - std::ssize(counts), "further list"));
  return text(paper ? "The paper's uncalibrated rule selects "
                    : text("The tests select, at q ≤ ", findings.options.fdr, ", "),
              listed(counts), '.');
}

}  // namespace

void tell_cfa(Page& page, const CfaFindings& findings) {
  const cfa::Result& result = findings.result;
  const Names arrays = of_fitted_arrays(findings, findings.experiment.arrays);
  page.set_title("Genes that change in a designed experiment");
  page.finding(design_finding(result.factors));
  page.finding(selection_finding(findings));

  page.section("Arrays and factors");
  show_common_factor(page, findings.experiment);
  show_array_noise(page, arrays, result.tests.array_scales);
  show_shares(page, result.factors);
  show_loadings(page, findings, arrays);
  if (result.factors.confirmed.empty() && result.tests.q.size() == 0) return;
  page.section("Genes");
  show_scores(page, findings);
  show_volcanoes(page, findings);
}

}  // namespace factome::cli::report
