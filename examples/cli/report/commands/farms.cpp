#include "report/commands/farms.hpp"

#include <factome/stats/describe.hpp>

#include "report/commands/shared.hpp"

namespace factome::cli::report {

namespace {

using farms::Call;

Style call_style(Call call) {
  const std::string key(name(call));
  if (call == Call::undetermined) return {colours::sky, key};
  return {call == Call::informative ? colours::vermilion : colours::grey, key};
}

Extent whiskers_of(const std::vector<Box>& boxes, Extent extent = {}) {
  for (const Box& box : boxes) extent = extent.with(box);
  return extent;
}

Plot array_boxes(const std::string& title, const Names& arrays, const std::vector<Box>& boxes,
                 const Axis& vertical) {
  Plot plot(title, {whole_page.width, 130}, item_axis("arrays", arrays), vertical);
  plot.boxes(boxes, names_from(arrays), {colours::sky});
  return plot;
}

void show_intensities(Page& page, const Names& arrays, const farms::Inspection& inspection) {
  const std::vector<Box> before = stats::box_summaries(inspection.raw);
  const std::vector<Box> after = stats::box_summaries(inspection.prepared);
  const Axis logs = linear_axis("log2 intensity", whiskers_of(before, whiskers_of(after)), 4);
  page.figure("intensities", "Intensities before and after normalisation",
              text("Boxes hold the middle half and whiskers 90% of ",
                   counted(inspection.raw.rows(), "evenly spaced PM probe"),
                   ". After normalisation, and any correction that the chain makes, the arrays "
                   "should look alike."),
              {array_boxes("As scanned", arrays, before, logs),
               array_boxes("As they enter the summary", arrays, after, logs)});
}

void show_quality(Page& page, const Names& arrays, const std::vector<Box>& relative) {
  Plot plot = array_boxes("", arrays, relative,
                          linear_axis("log2, less the median", whiskers_of(relative), 4));
  plot.horizontal(0);
  page.figure("quality", "The quality of each array",
              "Each normalised probe less its median over the arrays. A good array has a narrow "
              "box at 0; one that "
              "is wider than the others, or off centre, is noisy or unlike them.",
              {plot});
}

std::string quality_finding(const Names& arrays, const std::vector<Box>& relative) {
  Numbers widths;
  for (const auto& [least, lower, middle, upper, most] : relative) widths.push_back(upper - lower);
  const double typical = median(widths);
  if (!(typical > 0)) return "";
  const Index worst = largest(widths, 1).front();
  if (widths[worst] < 1.25 * typical)
    return "No array departs from the others much more than a typical one.";
  return text("The array that departs most from the others is ", arrays[worst], ", by ",
              rounded(widths[worst] / typical), " times as much as a typical one.");
}

void show_levels(Page& page, const genome::Chip& chip, const farms::Result& result) {
  const Matrix<double> moments = stats::row_means_and_sds(result.expression);
  const Series sets{numbers(moments.col(0)), numbers(moments.col(1)), names_from(chip.sets)};
  Plot plot("", {whole_page.width, 240}, linear_axis("mean log2 expression", extent_of(sets.x), 8),
            root_axis("standard deviation", extent_of(sets.y).high));
  if (result.sets.empty()) plot.points(sets, {});
  for (const Call call : {Call::non_informative, Call::undetermined, Call::informative}) {
    plot.points(sets, call_style(call), [&](std::size_t set) {
      return !result.sets.empty() && result.sets[set].call == call;
    });
  }
  const Indices most_variable = largest(sets.y, 8);
  plot.labels(sets, {most_variable.begin(), most_variable.end()});
  page.figure("levels", "Variation against level",
              "Each point is a probe set. Calls rest on whether the probes of a set agree, so a "
              "dim set can be "
              "informative and a bright one not. FARMS shrinks sets without a signal to a standard "
              "deviation of 0.",
              {plot});
}

void show_var_z(Page& page, const std::vector<farms::SetFit>& sets) {
  constexpr std::size_t bins = 50;
  Numbers variances;
  for (const farms::SetFit& set : sets) {
    if (set.call != Call::undetermined) variances.push_back(set.var_z);
  }
  if (variances.empty()) return;
  const Series counts = histogram(variances, {0, 1}, bins);
  Plot plot("", whole_page, linear_axis("var(z | x)", {0, 1}, 10),
            root_axis("probe sets", extent_of(counts.y).high));
  const auto informative = [&](std::size_t bin) { return counts.x[bin] < 0.5; };
  plot.bars(counts, 0.9 / bins, call_style(Call::informative), informative);
  plot.bars(counts, 0.9 / bins, call_style(Call::non_informative), std::not_fn(informative));
  plot.vertical(0.5);
  page.figure(
      "var-z", "How much the probes tell of each set",
      "var(z | x) is the uncertainty that the probes leave about the hidden concentration: 0 if "
      "they agree "
      "fully, and 1 if they are noise. Two separate humps mean that the calls at 0.5 are clear.",
      {plot});
}

void show_probes(Page& page, const Arrays& arrays, const farms::Result& result) {
  const Indices shown = spread_over(all_indices(std::ssize(arrays.names)), 60);
  const std::string title =
      shown.size() < arrays.names.size() ? text(shown.size(), " evenly spaced arrays") : "arrays";
  std::vector<Plot> panels;
  for (const auto& [set, logs] : result.inspection.examples) {
    const Call call = result.sets[set].call;
    const Matrix<double> centred =
        stats::relative_to_row_medians(pick(logs, all_indices(logs.rows()), shown));
    Plot& plot = panels.emplace_back(
        text(arrays.chip.sets[set], ", ", name(call)), half_page,
        item_axis(title, pick(arrays.names, shown)),
        linear_axis("log2, less the probe's median", extent_of(cells(centred))));
    for (const Index probe : spread_over(all_indices(logs.rows()), 25))
      plot.line({sequence(shown.size()), row_of(centred, probe)}, {call_style(call).colour});
  }
  page.figure("probes", "The probes of the clearest sets",
              "Each line is a probe. In an informative set they rise and fall together across the "
              "arrays; in a "
              "non-informative one each goes its own way. The scales differ.",
              panels);
}

}  // namespace

void tell_farms(Page& page, const Arrays& arrays, const farms::Result& result) {
  const auto called = [&](Call call) {
    return std::count_if(result.sets.begin(), result.sets.end(),
                         [&](const farms::SetFit& set) { return set.call == call; });
  };
  const Index sets = std::ssize(arrays.chip.sets);
  const Index informative = called(Call::informative);
  page.set_title("Expression from Affymetrix arrays");
  page.finding(text("The probes of ", counted(sets, "probe set"), " were summarised on ",
                    counted(std::ssize(arrays.names), "array"), '.'));
  page.finding(
      informative + called(Call::non_informative) == 0
          ? "No I/NI calls were made."
          : text(counted(informative, ""), " of the sets (",
                 rounded(100 * static_cast<double>(informative) / static_cast<double>(sets)),
                 "%) are informative: their probes vary together beyond noise."));
  page.section("Arrays");
  show_intensities(page, arrays.names, result.inspection);
  if (arrays.names.size() < 2) {
    page.note("The other figures compare arrays, so they need two.");
    return;
  }
  const std::vector<Box> relative =
      stats::box_summaries(stats::relative_to_row_medians(result.inspection.prepared));
  if (arrays.names.size() > 2) page.finding(quality_finding(arrays.names, relative));
  show_quality(page, arrays.names, relative);
  page.section("Probe sets");
  show_var_z(page, result.sets);
  show_levels(page, arrays.chip, result);
  show_probes(page, arrays, result);
}

}  // namespace factome::cli::report
