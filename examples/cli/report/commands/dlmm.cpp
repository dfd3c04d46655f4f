#include <factome/stats/groups.hpp>

#include "report/commands/sections.hpp"

namespace factome::cli::report {

namespace {

using dlmm::Quantity;

/// The fitted sample with the highest value; there is one, or the command has failed.
Index highest_sample(const DlmmFindings& findings,
                     const std::function<double(const dlmm::SampleFit&)>& value) {
  Numbers values;
  for (const dlmm::SampleFit& fit : findings.result.copy_number.samples) {
    const double own = fit.skipped.empty() ? value(fit) : -infinity;
    values.push_back(std::isnan(own) ? -1 : own);
  }
  return largest(values, 1).front();
}

double aberrant_share(const dlmm::SampleFit& fit) {
  return fit.trace(Quantity::aberrant_probes).mean;
}

void show_sample(Page& page, const DlmmFindings& findings) {
  const auto& [cohort, result, track] = findings;
  const dlmm::Segmentation<double>& fit = result.copy_number;
  const Index sample = highest_sample(findings, [](const dlmm::SampleFit& own) {
    return aberrant_share(own) - (own.ambiguous_baseline ? 1 : 0);
  });
  const Series probes{track.places, numbers(cohort.copy_number.col(sample)),
                      full_names(cohort.probes)};
  const Series levels{track.places, numbers(fit.level.col(sample))};
  const double baseline = fit.samples[sample].baseline();
  const double reach = 3 * fit.samples[sample].trace(Quantity::noise).mean;
  const Extent fitted = extent_of(levels.y);
  Plot plot(cohort.samples[sample], {whole_page.width, 200}, track.axis,
            linear_axis("log2 ratio", fitted.with(fitted.low - reach).with(fitted.high + reach)));
  const Numbers calls = numbers(fit.calls.col(sample));
  plot.points(probes, {colours::grey, "normal"},
              [&](std::size_t probe) { return !(std::abs(calls[probe]) > 0); });
  plot.points(probes, {colours::loss, "loss"}, [&](std::size_t probe) { return calls[probe] < 0; });
  plot.points(probes, {colours::gain, "gain"}, [&](std::size_t probe) { return calls[probe] > 0; });
  plot.horizontal(baseline);
  plot.line(levels, {colours::ink, "fitted level"});
  page.figure(
      "sample", "The probes of a highly aberrant sample",
      "Each point is a probe, coloured by its call; outliers lie on the edge. The fitted level "
      "should run through their middle, and the dashed baseline through the normal ones.",
      {plot});
}

Plot trace_plot(const dlmm::Trace& trace, const std::string& title) {
  const Matrix<double>& draws = trace.draws;
  const double r_hat = trace.convergence.r_hat;
  Plot plot(std::isnan(r_hat) ? title : text(title, ", R-hat ", rounded(r_hat, 3)),
            {half_page.width, 110}, linear_axis("draw", {0, static_cast<double>(draws.rows())}),
            linear_axis("", extent_of(cells(draws)), 4));
  for (Index chain = 0; chain < std::min(draws.cols(), std::ssize(colours::groups)); ++chain) {
    plot.line({sequence(draws.rows(), 1), numbers(draws.col(chain))},
              {colours::groups.at(chain), text("chain ", chain + 1)});
  }
  return plot;
}

void show_traces(Page& page, const DlmmFindings& findings) {
  const Index sample = highest_sample(findings, [](const dlmm::SampleFit& fit) {
    return fit.trace(Quantity::aberrant_probes).convergence.r_hat;
  });
  const dlmm::SampleFit& fit = findings.result.copy_number.samples[sample];
  std::vector<Plot> panels;
  for (const auto& [quantity, title] :
       {std::pair{Quantity::aberrant_probes, "Share of aberrant probes"},
        {Quantity::segments, "Segments"},
        {Quantity::baseline, "Baseline"},
        {Quantity::noise, "Noise"}}) {
    if (fit.trace(quantity).draws.size() > 0)
      panels.push_back(trace_plot(fit.trace(quantity), title));
  }
  page.figure(
      "traces", text("The chains of ", findings.cohort.samples[sample]),
      "In this sample the chains agree least on the share of aberrant probes. They should overlap "
      "and not drift, with R-hat near 1; if they do not, raise --burn-in and --sweeps.",
      panels);
}

void show_thresholds(Page& page, const dlmm::Association<double>& genes) {
  if (genes.thresholds.empty()) return;
  Series measure;
  Series real;
  Series shuffled;
  for (const dlmm::Threshold& threshold : genes.thresholds) {
    measure.x.push_back(threshold.value);
    measure.y.push_back(threshold.l_measure);
    real.y.push_back(static_cast<double>(threshold.genes));
    shuffled.y.push_back(threshold.shuffled_genes);
  }
  real.x = shuffled.x = measure.x;
  const Axis thresholds =
      linear_axis("threshold on the score", extent_of(measure.x).with(genes.threshold));
  Plot criterion("L-measure", half_page, thresholds,
                 linear_axis("L-measure", extent_of(measure.y)));
  criterion.line(measure, {});
  criterion.vertical(genes.threshold);
  Plot sizes("Size of the signature", half_page, thresholds,
             log_axis("genes", Extent{1, 3}.with(real.y).with(shuffled.y).high));
  sizes.line(real, {colours::blue, "real expression"});
  sizes.line(shuffled, {colours::orange, "shuffled"});
  sizes.vertical(genes.threshold);
  page.figure("thresholds", "Choosing the signature",
              text("The lower the L-measure, the better the chosen genes predict expression. Genes "
                   "that pass "
                   "with shuffled expression are false discoveries. ",
                   std::isnan(genes.threshold) ? "No threshold was chosen."
                                               : "The dashed line is the threshold in use."),
              {criterion, sizes});
}

Indices best_genes(const dlmm::Association<double>& genes, std::size_t most) {
  Indices best = first_of(genes.ranking, most);
  std::erase_if(best, [&](Index gene) { return std::isnan(genes.gene_scores(gene)); });
  return best;
}

Index significant(const Vector<double>& q) {
  return std::count_if(q.begin(), q.end(), [](double value) { return value <= significant_q; });
}

}  // namespace

DlmmFindings dlmm_findings(const Cohort& cohort, const dlmm::Result<double>& result) {
  const auto fitted = [&](std::size_t probe) {
    return !cohort.chromosomes.empty() && cohort.chromosomes[probe] >= 0;
  };
  return {cohort, result, track_of(cohort.probes.loci, fitted)};
}

std::string gene_finding(const DlmmFindings& findings) {
  const dlmm::Association<double>& genes = findings.result.expression;
  Names best;
  for (const Index gene : best_genes(genes, 3))
    best.push_back(short_name(findings.cohort.genes, gene));
  if (best.empty()) return "No gene could be scored.";
  const auto scored = std::count(genes.skipped.begin(), genes.skipped.end(), "");
  const bool tested = !std::isnan(genes.q(genes.ranking.front()));
  return text("Expression follows copy number in ", counted(significant(genes.correlation_q), ""),
              " of ", counted(scored, "gene"), " by correlation",
              tested ? text(" and in ", counted(significant(genes.q), ""), " by score") : "",
              " (q ≤ ", significant_q, "), with the highest score for ", best.front(),
              best.size() > 1 ? ", then " + listed({best.begin() + 1, best.end()}) : "", '.');
}

void show_aberrations(Page& page, const DlmmFindings& findings) {
  const auto& [cohort, result, track] = findings;
  const bool any_tumour = std::count(cohort.normals.begin(), cohort.normals.end(), false) > 0;
  Indices tumours;
  for (const bool normal : cohort.normals) tumours.push_back(normal && any_tumour ? -1 : 0);
  const Series gain{track.places,
                    numbers(stats::group_means(result.copy_number.gain, tumours).col(0))};
  Series loss{track.places, numbers(stats::group_means(result.copy_number.loss, tumours).col(0))};
  for (double& probability : loss.y) probability = -probability;
  Axis vertical = linear_axis("mean probability", Extent{-0.05, 0.05}.with(gain.y).with(loss.y));
  for (Tick& tick : vertical.ticks) tick.label = rounded(std::abs(tick.value));
  Plot plot("", whole_page, track.axis, vertical);
  plot.area(gain, {colours::gain, "gain", Shape::square});
  plot.area(loss, {colours::loss, "loss", Shape::square});
  page.figure(
      "aberrations", "Gains and losses along the genome",
      "The probability of gain, upwards, and of loss, downwards, averaged over the tumours. Peaks "
      "and plateaus are aberrations that recur.",
      {plot});
}

void show_gene_scores(Page& page, const DlmmFindings& findings) {
  const auto& [cohort, result, track] = findings;
  const dlmm::Association<double>& genes = result.expression;
  if (best_genes(genes, 1).empty()) return;
  Series scores{{}, numbers(genes.gene_scores), full_names(cohort.genes)};
  for (const Index probe : cohort.gene_probes)
    scores.x.push_back(probe < 0 ? missing_value<> : track.places[probe]);
  Plot plot("Genes whose expression follows their copy number", {whole_page.width, 200}, track.axis,
            linear_axis("gene score", extent_of(scores.y)));
  const auto passes = [&](std::size_t gene) {
    return genes.q(static_cast<Index>(gene)) <= significant_q;
  };
  const bool tested = !std::isnan(genes.q(genes.ranking.front()));
  plot.points(scores, {colours::grey, tested ? text("q > ", significant_q) : ""},
              std::not_fn(passes));
  plot.points(scores, {colours::vermilion, text("q ≤ ", significant_q)}, passes);
  label_genes(plot, scores, cohort.genes, best_genes(genes, 12));
  page.figure(
      "gene-scores", "Gene scores along the genome",
      "A score roughly counts the tumours in which the gene is gained and high, or lost and low. "
      "Neighbours share their copy number, so look for the gene that stands above its region.",
      {plot});
}

void show_top_genes(Page& page, const DlmmFindings& findings) {
  const auto& [cohort, result, track] = findings;
  std::vector<Plot> panels;
  for (const Index gene : best_genes(result.expression, 4)) {
    Series samples{row_of(result.copy_number.level, cohort.gene_probes[gene]),
                   row_of(cohort.expression, gene), names_from(cohort.samples)};
    for (std::size_t sample = 0; sample < samples.x.size(); ++sample)
      samples.x[sample] -= result.copy_number.samples[sample].baseline();
    const Numbers responds = row_of(result.expression.responds, gene);
    const auto responding = [&](std::size_t sample) { return responds[sample] > 0.5; };
    Plot& plot =
        panels.emplace_back(text(short_name(cohort.genes, gene),
                                 ", r = ", rounded(result.expression.correlations(gene))),
                            samples, "copy number, log2 above the baseline", "log2 expression");
    plot.points(samples, {colours::grey, "does not respond"}, std::not_fn(responding));
    plot.points(samples, {colours::vermilion, "responds", Shape::triangle}, responding);
  }
  page.figure(
      "top-genes", "Expression against copy number in the top genes",
      "Each point is a sample. It responds if its expression more likely than not stands out along "
      "with its copy number.",
      panels);
}

void tell_dlmm(Page& page, const Cohort& cohort, const dlmm::Result<double>& result) {
  const DlmmFindings findings = dlmm_findings(cohort, result);
  const bool with_expression = cohort.expression.size() > 0;
  Numbers shares;
  for (const dlmm::SampleFit& fit : result.copy_number.samples) {
    if (fit.skipped.empty()) shares.push_back(100 * aberrant_share(fit));
  }
  page.set_title(with_expression ? "Copy number, and the genes that follow it" : "Copy number");
  page.finding(text(counted(std::ssize(shares), "sample"), shares.size() == 1 ? " was" : " were",
                    " segmented, and a typical one has ", rounded(median(shares)),
                    "% of its probes gained or lost."));
  page.finding(with_expression ? gene_finding(findings)
                               : text("The most aberrant is ",
                                      cohort.samples[highest_sample(findings, aberrant_share)],
                                      ", with ", rounded(extent_of(shares).high), "%."));
  page.section("Copy number");
  show_aberrations(page, findings);
  show_sample(page, findings);
  if (with_expression && !best_genes(result.expression, 1).empty()) {
    page.section("Expression");
    show_gene_scores(page, findings);
    show_top_genes(page, findings);
    show_thresholds(page, result.expression);
  }
  page.section("Convergence");
  show_traces(page, findings);
}

}  // namespace factome::cli::report
