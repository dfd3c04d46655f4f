#include "report/commands/sections.hpp"

// The second layer of `dlmm`: the genes whose expression follows their copy number.

namespace factome::cli::report {
namespace {

Indices best_genes(const dlmm::Association<double>& genes, std::size_t most) {
  Indices best = first_of(genes.ranking, most);
  std::erase_if(best, [&](Index gene) { return std::isnan(genes.gene_scores(gene)); });
  return best;
}

Index significant(const Vector<double>& q) {
  return std::count_if(q.begin(), q.end(), [](double value) { return value <= significant_q; });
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

}  // namespace

std::string gene_finding(const DlmmFindings& findings) {
  const dlmm::Association<double>& genes = findings.result.expression;
  Names best;
  for (const Index gene : best_genes(genes, 3))
    best.push_back(short_name(findings.cohort.genes, gene));
  if (best.empty()) return "No gene could be scored.";
  const auto scored = std::count(genes.skipped.begin(), genes.skipped.end(), "");
  const std::string leaders =
      text("the highest score for ", best.front(),
           best.size() > 1 ? ", then " + listed({best.begin() + 1, best.end()}) : "", '.');
  if (std::isnan(genes.q(genes.ranking.front())))
    return text("Without permutations, ", counted(scored, "gene"),
                " were ranked but not tested, with ", leaders);
  return text("Expression follows copy number in ", counted(significant(genes.correlation_q), ""),
              " of ", counted(scored, "gene"), " by correlation and in ",
              counted(significant(genes.q), ""), " by score (q ≤ ", significant_q, "), with ",
              leaders);
}

void show_gene_scores(Page& page, const DlmmFindings& findings) {
  const auto& [cohort, result, track] = findings;
  const dlmm::Association<double>& genes = result.expression;
  if (best_genes(genes, 1).empty()) return;
  Series scores{{}, numbers(genes.gene_scores), full_names(cohort.genes)};
  for (const Index probe : cohort.gene_probes)
    scores.x.push_back(probe < 0 ? missing_value<> : track.places[probe]);
  Plot plot("How far each gene's expression follows its copy number", {whole_page.width, 200},
            track.axis, linear_axis("gene score", extent_of(scores.y)));
  const auto passes = [&](std::size_t gene) {
    return genes.q(static_cast<Index>(gene)) <= significant_q;
  };
  const bool tested = !std::isnan(genes.q(genes.ranking.front()));
  plot.points(scores, {colours::grey, tested ? text("q > ", significant_q) : ""},
              std::not_fn(passes));
  plot.points(scores, {colours::vermilion, text("q ≤ ", significant_q)}, passes);
  label_genes(plot, scores, cohort.genes, best_genes(genes, 12));
  page.figure("gene-scores", "Gene scores along the genome",
              "A score roughly counts the tumours in which the gene is gained and high, or lost "
              "and low, less those in which it goes the other way. Neighbours share their copy "
              "number, so look for the gene that stands above its region.",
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

void show_genes(Page& page, const DlmmFindings& findings) {
  if (best_genes(findings.result.expression, 1).empty()) return;
  page.section("Expression");
  show_gene_scores(page, findings);
  show_top_genes(page, findings);
  show_thresholds(page, findings.result.expression);
}

}  // namespace factome::cli::report
