#include <factome/efa/distance.hpp>
#include <factome/stats/groups.hpp>
#include <factome/stats/ward.hpp>

#include "report/commands/colouring.hpp"
#include "report/commands/sections.hpp"

namespace factome::cli::report {

namespace {

using SetFit = efa::Result<double>;

/// A sample without data scores 0, which is no measurement.
Numbers factor_of(const SetFit& fit, Index factor) {
  Numbers scores = numbers(fit.scores.col(factor));
  for (Index sample = 0; sample < std::ssize(scores); ++sample) {
    if (std::isnan(fit.aberration(sample))) scores[sample] = missing_value<>;
  }
  return scores;
}

std::string set_name(const EfaResults& results, Index set) {
  return results.sets[set].members.empty() ? "all features" : results.sets[set].name;
}

/// As it stands in a sentence, where a name such as "driven" would pass for a word.
std::string set_in_words(const EfaResults& results, Index set) {
  const PlacedSet& placed = results.sets[set];
  return placed.members.empty() ? set_name(results, set) : text("the set “", placed.name, "”");
}

void show_meaning(Page& page, const EfaResults& results, Index set) {
  const SetFit& fit = results.fits[set];
  std::vector<Plot> panels;
  const auto add = [&](Index factor, const char* title, const Vector<double>& values,
                       double correlation) {
    const Series samples{numbers(values), factor_of(fit, factor), names_from(results.samples)};
    panels
        .emplace_back(text("Factor ", factor + 1, ", rank correlation ", rounded(correlation)),
                      samples, title, text("factor ", factor + 1))
        .points(samples, {});
  };
  for (Index factor = 0; factor < std::min<Index>(fit.scores.cols(), 3); ++factor) {
    add(factor, "proportion of aberrations", fit.aberration, fit.aberration_correlations(factor));
    add(factor, "gains less losses", fit.contrast, fit.contrast_correlations(factor));
  }
  page.figure(
      "meaning", text("What the factors of ", set_in_words(results, set), " measure"),
      "Each point is a sample. A factor that rises on the left measures how much of the set is "
      "aberrant, and one that rises or falls on the right whether it is gained or lost.",
      panels);
}

Plot dendrogram_plot(const stats::Dendrogram& tree, const Frame& frame) {
  Numbers places(tree.items());
  Numbers heights(tree.items());
  for (double place = 0; const Index leaf : tree.leaves()) places[leaf] = place++;
  // Roots keep the first merges visible beside the last.
  for (const auto& merge : tree.merges) heights.push_back(std::sqrt(std::max(0.0, merge.height)));
  Plot plot("", frame, item_axis("", places.size()), {"", 0, extent_of(heights).high + 1e-9});
  for (const auto& [left, right, _] : tree.merges) {
    const double top = heights[places.size()];
    plot.line({{places[left], places[left], places[right], places[right]},
               {heights[left], top, top, heights[right]}},
              {"#555"});
    places.push_back((places[left] + places[right]) / 2);
  }
  return plot;
}

Plot score_bars(const Series& scores, Index factor, const Frame& frame) {
  Plot plot("", frame, item_axis("", scores.x.size()),
            linear_axis(text("factor ", factor + 1), extent_of(scores.y).with(0), 2));
  plot.bars(scores, 0.85, {"#555"});
  return plot;
}

std::string factor_finding(const SetFit& fit) {
  if (fit.scores.cols() == 0) return "No factor was chosen for it.";
  Names clauses;
  for (Index factor = 0; factor < std::min<Index>(fit.scores.cols(), 2); ++factor) {
    const double aberration = fit.aberration_correlations(factor);
    const double contrast = fit.contrast_correlations(factor);
    const bool by_contrast = std::abs(contrast) > std::abs(aberration);
    clauses.push_back(text("factor ", factor + 1, " has a rank correlation of ",
                           rounded(by_contrast ? contrast : aberration), " with ",
                           by_contrast ? "gains less losses" : "the proportion of aberrations"));
  }
  return text("There, ", listed(clauses), '.');
}

}  // namespace

Indices best_tests(const FactorTests& tests) {
  Numbers evidence;
  for (const stats::SetTest& test : tests.ancova.sets) evidence.push_back(-test.approximate_p);
  return largest(evidence, evidence.size());
}

std::string association_finding(const EfaFindings& findings) {
  const FactorTests& tests = findings.associations.front();
  const Indices best = best_tests(tests);
  if (best.empty()) return "No set could be tested against expression.";
  const std::string name = set_in_words(findings.results, tests.sets[best.front()]);
  const std::string subject = findings.residual ? "Residual expression" : "Expression";
  if (std::isnan(tests.ancova.sets[best.front()].p))
    return text("Without permutations no set was tested; ", name, " ranks first.");
  if (best.size() == 1) {
    const stats::SetTest& test = tests.ancova.sets[best.front()];
    return text(subject, " of ", name,
                test.p <= significant_q ? " follows" : " is not shown to follow",
                " the first factor (p = ", rounded(test.p), ").");
  }
  const auto linked =
      std::count_if(tests.ancova.sets.begin(), tests.ancova.sets.end(),
                    [](const stats::SetTest& test) { return test.q <= significant_q; });
  return text(subject, " follows the first factor in ", counted(linked, ""), " of ",
              counted(std::ssize(best), "set"), " (q ≤ ", significant_q, ')',
              linked > 0 ? ", most clearly in " + name : "", '.');
}

void show_factor_space(Page& page, const EfaFindings& findings, const Indices& sets) {
  const EfaResults& results = findings.results;
  std::vector<Plot> panels;
  Colouring colouring;
  for (const Index set : sets) {
    const SetFit& fit = results.fits[set];
    if (fit.scores.cols() == 0) continue;
    const bool plane = fit.scores.cols() > 1;
    const Series samples{factor_of(fit, 0), plane ? factor_of(fit, 1) : numbers(fit.contrast),
                         names_from(results.samples)};
    if (panels.empty()) colouring = colour_samples(findings.facts, samples.x);
    colouring.draw(panels.emplace_back(set_name(results, set), samples, "factor 1",
                                       plane ? "factor 2" : "gains less losses"),
                   samples);
  }
  page.figure("factor-space", "Samples in factor space",
              text("Samples that lie close have similar aberrations in the set. ",
                   colouring.column.empty() ? "With --samples they are coloured by an attribute."
                                            : text("They are coloured by ", colouring.column,
                                                   "; --colour-by chooses the column.")),
              panels);
}

void show_calls(Page& page, const EfaFindings& findings, Index set) {
  const EfaResults& results = findings.results;
  const SetFit& fit = results.fits[set];
  // Clustering takes time in the square of the samples, and more would not be visible.
  const Indices rows = spread_over(results.sets[set].rows, 150);
  const Indices shown = spread_over(all_indices(std::ssize(results.samples)), 300);
  const efa::Calls<double> calls = efa::subset(findings.data.calls, rows, shown);
  const stats::Dendrogram tree = stats::ward(efa::sample_distances(calls));
  const Indices order = pick(shown, tree.leaves());
  const Names samples = pick(results.samples, order);
  const Matrix<double> contrasts =
      pick(efa::contrasts(calls), all_indices(calls.features()), tree.leaves());

  constexpr Frame strip{whole_page.width, 54, 90};
  std::vector<Plot> panels{dendrogram_plot(tree, strip)};
  for (Index factor = 0; factor < std::min<Index>(fit.scores.cols(), 3); ++factor) {
    panels.push_back(score_bars(
        {sequence(order.size()), pick(factor_of(fit, factor), order), names_from(samples)}, factor,
        strip));
  }
  Names features;
  for (const Index row : rows) features.push_back(short_name(findings.data.features, row));
  panels
      .emplace_back("", Frame{strip.width, height_of_rows(rows.size()), strip.left},
                    item_axis("samples", samples), reversed(item_axis("features", features)))
      .cells(heat_map(contrasts, 1), names_from(samples));
  const bool whole =
      rows.size() == results.sets[set].rows.size() && shown.size() == results.samples.size();
  page.figure(
      "calls", text("The calls of ", set_in_words(results, set)),
      text("Vermilion is a sure gain, blue a sure loss and grey missing. Samples are clustered by "
           "their "
           "calls alone, so the bars above show whether the factors capture the clusters.",
           whole
               ? ""
               : text(" Shown are ", rows.size(), " of ",
                      counted(std::ssize(results.sets[set].rows), "feature"), " and ", shown.size(),
                      " of ", counted(std::ssize(results.samples), "sample"), ", evenly spaced.")),
      panels);
}

void show_set_ranking(Page& page, const EfaFindings& findings) {
  const EfaResults& results = findings.results;
  if (results.order.size() < 2) return;
  Names names;
  Series all{{}, {}, names_from(names)};
  for (const Index set : results.order) {
    names.push_back(results.sets[set].name);
    all.x.push_back(static_cast<double>(results.sets[set].rows.size()));
    all.y.push_back(results.fits[set].kl);
  }
  const Indices leading = first_of(all_indices(std::ssize(names)), 15);
  const Series best{pick(all.y, leading), sequence(leading.size()), all.name};
  Axis rows = reversed(item_axis("", pick(names, leading)));
  rows.grid = best.y;
  Plot ranking("The best sets", {half_page.width, half_page.height, 150},
               linear_axis("KL", extent_of(best.x).with(0), 3), rows);
  ranking.points(best, {});
  Plot sizes("All sets", all, "features in the set", "KL");
  sizes.points(all, {});
  page.figure("sets", "The ranking of the sets",
              "KL is how much better the factors predict a call than the feature's mean does. It "
              "is above 0 even for "
              "noise and scatters most among small sets, so compare a set with others of its size.",
              {ranking, sizes});
}

void show_associations(Page& page, const EfaFindings& findings) {
  const FactorTests& tests = findings.associations.front();
  const SetExpression& expression = findings.expression;
  const Names samples = pick(findings.results.samples, expression.samples);
  std::vector<Plot> panels;
  for (const Index test : first_of(best_tests(tests), 4)) {
    const stats::Hypothesis& hypothesis = tests.hypotheses[test];
    Indices members(expression.values.rows(), -1);
    for (const Index gene : hypothesis.genes) members[gene] = 0;
    const Series points{numbers(hypothesis.tested.col(0)),
                        numbers(stats::group_means(expression.values.transpose(), members).col(0)),
                        names_from(samples)};
    panels
        .emplace_back(text(shortened(set_name(findings.results, tests.sets[test]), 32),
                           ", q = ", rounded(tests.ancova.sets[test].q)),
                      points, "factor 1",
                      findings.residual ? "mean residual expression" : "mean log2 expression")
        .points(points, {});
  }
  page.figure("associations", "Expression against the first factor",
              "The sets whose expression follows their factor most clearly; each point is a "
              "sample. The test is "
              "of all genes jointly, so a set can pass with a level mean if some genes rise and "
              "others fall.",
              panels);
}

void tell_efa(Page& page, const EfaFindings& findings) {
  const EfaResults& results = findings.results;
  const Index best = results.order.front();
  const std::string size = text(counted(std::ssize(results.sets[best].rows), "feature"), ", KL ",
                                rounded(results.fits[best].kl));
  const std::string samples = counted(std::ssize(results.samples), "sample");
  page.set_title("Factors of copy number calls");
  page.finding(results.order.size() == 1
                   ? text("One set was fitted in ", samples, ": ", set_in_words(results, best),
                          " (", size, ").")
                   : text("Of ", counted(std::ssize(results.order), "set"), " in ", samples,
                          ", the factors explain the calls best in ", set_in_words(results, best),
                          " (", size, ")."));
  page.finding(factor_finding(results.fits[best]));
  if (!findings.associations.empty()) page.finding(association_finding(findings));

  page.section("Factors");
  show_factor_space(page, findings, first_of(results.order, 4));
  show_meaning(page, results, best);
  show_calls(page, findings, best);
  show_set_ranking(page, findings);
  if (findings.associations.empty() || best_tests(findings.associations.front()).empty()) return;
  page.section("Expression");
  show_associations(page, findings);
}

}  // namespace factome::cli::report
