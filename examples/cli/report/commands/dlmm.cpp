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

Plot probe_plot(const DlmmFindings& findings, Index sample, const std::string& title,
                const Track& track) {
  const auto& [axis, places] = track;
  const dlmm::Segmentation<double>& fit = findings.result.copy_number;
  const Series probes{places, numbers(findings.cohort.copy_number.col(sample)),
                      full_names(findings.cohort.probes)};
  const Series levels{places, numbers(fit.level.col(sample))};
  const double reach = 3 * fit.samples[sample].trace(Quantity::noise).mean;
  const Extent fitted = extent_of(levels.y);
  Plot plot(title, {whole_page.width, 180}, axis,
            linear_axis("log2 ratio", fitted.with(fitted.low - reach).with(fitted.high + reach)));
  const Numbers calls = numbers(fit.calls.col(sample));
  plot.points(probes, {colours::grey, "normal"},
              [&](std::size_t probe) { return !(std::abs(calls[probe]) > 0); });
  plot.points(probes, {colours::loss, "loss"}, [&](std::size_t probe) { return calls[probe] < 0; });
  plot.points(probes, {colours::gain, "gain"}, [&](std::size_t probe) { return calls[probe] > 0; });
  plot.horizontal(fit.samples[sample].baseline());
  plot.line(levels, {colours::ink, "fitted level"});
  return plot;
}

/// The probes around the level that lies furthest from the baseline.
Plot close_up(const DlmmFindings& findings, Index sample) {
  constexpr Index reach = 150;
  const Cohort& cohort = findings.cohort;
  const dlmm::Segmentation<double>& fit = findings.result.copy_number;
  Numbers departures = numbers(fit.level.col(sample));
  for (double& level : departures) level = std::abs(level - fit.samples[sample].baseline());
  const Index peak = largest(departures, 1).front();
  const auto is_near = [&](Index probe) {
    return std::abs(probe - peak) <= reach &&
           (cohort.chromosomes.empty() || cohort.chromosomes[probe] == cohort.chromosomes[peak]);
  };
  const Track near = track_of(
      cohort.probes.loci, [&](std::size_t probe) { return is_near(static_cast<Index>(probe)); });
  return probe_plot(findings, sample, "Around its largest aberration", near);
}

void show_sample(Page& page, const DlmmFindings& findings) {
  const Index sample = highest_sample(findings, [](const dlmm::SampleFit& fit) {
    return aberrant_share(fit) - (fit.ambiguous_baseline ? 1 : 0);
  });
  std::vector<Plot> panels{
      probe_plot(findings, sample, findings.cohort.samples[sample], findings.probes)};
  if (findings.probes.places.size() > 1000) panels.push_back(close_up(findings, sample));
  page.figure(
      "sample", "The probes of a highly aberrant sample",
      "Each point is a probe, coloured by its call; outliers lie on the edge. The fitted level "
      "should run through their middle, and the dashed baseline through the normal ones.",
      panels);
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

}  // namespace

DlmmFindings dlmm_findings(const Cohort& cohort, const dlmm::Result<double>& result) {
  const auto fitted = [&](std::size_t probe) {
    return cohort.chromosomes.empty() || cohort.chromosomes[probe] >= 0;
  };
  return {cohort, result, track_of(cohort.probes.loci, fitted)};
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
  if (with_expression) show_genes(page, findings);
  page.section("Convergence");
  show_traces(page, findings);
}

}  // namespace factome::cli::report
