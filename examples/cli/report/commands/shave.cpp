#include <factome/core/median.hpp>
#include <map>

#include "report/commands/sections.hpp"

namespace factome::cli::report {

namespace {

constexpr Index most_clusters = 6;

Indices shown_clusters(const ShaveFindings& findings) {
  return all_indices(std::min(std::ssize(findings.result.clusters), most_clusters));
}

std::string cluster_title(Index cluster) { return text("Cluster ", cluster + 1); }

std::string block_title(const std::string& block) {
  return block == "expression" ? "Expression" : "Copy number";
}

/// Each row's sum over the blocks.
Numbers joint(const Matrix<double>& values) {
  Numbers sums(values.rows());
  for (Index cell = 0; cell < values.size(); ++cell) sums[cell % values.rows()] += values(cell);
  return sums;
}

Numbers strengths(const shaving::Cluster& cluster) {
  Numbers sums = joint(cluster.projections);
  for (double& sum : sums) sum = std::abs(sum);
  return sums;
}

/// A few extreme cells must not bleach the rest.
double colour_limit(const Matrix<double>& values) {
  Numbers sizes;
  for (Index cell = 0; cell < values.size(); cell += 1 + values.size() / 20'000) {
    if (std::abs(values(cell)) > 0) sizes.push_back(std::abs(values(cell)));
  }
  return sizes.empty() ? 1 : quantile_in_place(sizes, 0.97);
}

/// Draws the members over the other genes.
/// @param genes The gene of each point.
void draw_members(Plot& plot, const Series& series, const Indices& genes,
                  const shaving::Cluster& cluster) {
  std::vector<char> members(cluster.projections.rows());
  for (const Index gene : cluster.members) members[gene] = 1;
  const auto is_member = [&](std::size_t item) { return members[genes[item]] == 1; };
  plot.points(series, {colours::grey, "other genes"}, std::not_fn(is_member));
  plot.points(series, {colours::vermilion, "members"}, is_member);
}

/// The genes with the highest values, by their rank.
Plot ranked_genes(const ShaveFindings& findings, Index number, const Numbers& values,
                  const std::string& title, Extent extent) {
  const shaving::Cluster& cluster = findings.result.clusters[number];
  const Indices genes = largest(values, std::max<std::size_t>(200, 2 * cluster.members.size()));
  const Namer name = full_names(findings.labels.genes);
  const Series ranked{sequence(genes.size(), 1), pick(values, genes),
                      [&](std::size_t rank) { return name(genes[rank]); }};
  Plot plot(cluster_title(number), {half_page.width, 150},
            linear_axis("rank of the gene", extent_of(ranked.x)),
            linear_axis(title, extent.with(ranked.y)));
  draw_members(plot, ranked, genes, cluster);
  return plot;
}

Plot size_curve(const shaving::Cluster& cluster, Index number) {
  Series real;
  Series shuffled;
  for (const shaving::Round& round : cluster.rounds) {
    real.x.push_back(static_cast<double>(round.genes));
    real.y.push_back(round.measure);
    shuffled.y.push_back(round.shuffled_measure);
  }
  shuffled.x = real.x;
  Plot plot(cluster_title(number), {half_page.width, 150},
            log_axis("genes left", extent_of(real.x).high),
            linear_axis("strength of the mean profile", extent_of(real.y).with(shuffled.y)));
  plot.line(real, {colours::blue, "real data"});
  plot.line(shuffled, {colours::orange, "shuffled"});
  plot.vertical(static_cast<double>(cluster.members.size()));
  return plot;
}

void show_sizes(Page& page, const ShaveFindings& findings) {
  const std::vector<shaving::Round>& rounds = findings.result.clusters.front().rounds;
  const bool automatic = !rounds.empty() && !std::isnan(rounds.front().shuffled_measure);
  std::vector<Plot> panels;
  for (const Index number : shown_clusters(findings)) {
    const shaving::Cluster& cluster = findings.result.clusters[number];
    panels.push_back(automatic ? size_curve(cluster, number)
                               : ranked_genes(findings, number, strengths(cluster),
                                              "size of the projection", {0, 0}));
  }
  page.figure(
      "sizes", "The size curve",
      automatic
          ? "The dashed line is the chosen size, at which the real data lead the shuffled ones "
            "most."
          : "The size was fixed. A step where the members end supports it; if the curve runs on "
            "smoothly, try --size auto.",
      panels);
}

void show_stability(Page& page, const ShaveFindings& findings) {
  if (findings.result.resamples == 0) {
    page.note("Stability was not measured; --resamples does that.");
    return;
  }
  std::vector<Plot> panels;
  for (const Index number : shown_clusters(findings)) {
    panels.push_back(ranked_genes(findings, number,
                                  numbers(findings.result.clusters[number].stability),
                                  "share of resamples", {0, 1}));
  }
  page.figure(
      "stability", "Stability",
      text("How often each gene is chosen in ", counted(findings.result.resamples, "resample"),
           " of the samples. Members near 1 are firm; those near 0 depend on a few samples."),
      panels);
}

/// Names the chromosome that holds most of the members, if one does.
std::string home_of(const genome::Annotation& genes, const Indices& members) {
  std::map<std::string, Index> counts;
  for (const Index gene : members) ++counts[genes.loci[gene].chromosome];
  for (const auto& [chromosome, count] : counts) {
    if (!chromosome.empty() && 2 * count > std::ssize(members))
      return text(", ", count == std::ssize(members) ? "all" : text(count), " on chromosome ",
                  chromosome);
  }
  return "";
}

}  // namespace

std::string cluster_finding(const ShaveFindings& findings) {
  const shaving::Cluster& first = findings.result.clusters.front();
  Names leaders;
  for (const Index gene : first_of(first.members, 3))
    leaders.push_back(short_name(findings.labels.genes, gene));
  return text("The first cluster has ", counted(std::ssize(first.members), "gene"),
              home_of(findings.labels.genes, first.members), ", led by ", listed(leaders), '.');
}

void show_cluster_maps(Page& page, const ShaveFindings& findings, Index number) {
  const auto& [labels, blocks, result, supervised] = findings;
  const shaving::Cluster& cluster = result.clusters[number];
  Indices genes = cluster.members;
  std::sort(genes.begin(), genes.end());
  genes = spread_over(genes, 150);
  const Indices order = ascending_order(joint(cluster.profiles));
  const Names samples = pick(labels.samples, order);
  Names names;
  for (const Index gene : genes) names.push_back(short_name(labels.genes, gene));

  std::vector<Plot> panels;
  for (Index block = 0; block < std::ssize(blocks); ++block) {
    Matrix<double> values = pick(*blocks[block], genes, order);
    for (Index cell = 0; result.scaling.centred && cell < values.size(); ++cell)
      values(cell) -= result.scaling.means(genes[cell % values.rows()], block);
    panels
        .emplace_back(block_title(labels.blocks[block]),
                      Frame{half_page.width, height_of_rows(genes.size()), 90},
                      item_axis("samples, by their profile", samples),
                      reversed(item_axis("genes", names)))
        .cells(heat_map(values, colour_limit(values)), names_from(samples));
  }
  page.figure(
      text("cluster-", number + 1),
      text(cluster_title(number), ": ", counted(std::ssize(cluster.members), "gene"),
           home_of(labels.genes, cluster.members),
           std::isnan(cluster.p) ? "" : ", p = " + rounded(cluster.p)),
      text(
          "Log2 values", result.scaling.centred ? " less each gene's mean" : "",
          ", grey where missing",
          genes.size() < cluster.members.size()
              ? text(", of ", genes.size(), " evenly spaced members")
              : "",
          ". ",
          blocks.size() > 1
              ? "Both maps have the same genes and samples in the same order, so a pattern in both "
                "means that expression follows copy number."
              : "In a coherent cluster the rows change together from left to right."),
      panels);
}

void show_cluster_places(Page& page, const ShaveFindings& findings) {
  const genome::Annotation& genes = findings.labels.genes;
  const Track track = track_of(genes.loci);
  const Indices all = all_indices(std::ssize(genes.ids));
  std::vector<Plot> panels;
  for (const Index number : shown_clusters(findings)) {
    const shaving::Cluster& cluster = findings.result.clusters[number];
    const Series projections{track.places, joint(cluster.projections), full_names(genes)};
    Plot& plot =
        panels.emplace_back(cluster_title(number), Frame{whole_page.width, 110}, track.axis,
                            linear_axis("projection", extent_of(projections.y), 4));
    draw_members(plot, projections, all, cluster);
    label_genes(plot, projections, genes, first_of(cluster.members, 3));
  }
  page.figure(
      "places",
      genes.any_placed() ? "The clusters along the genome" : "The clusters among all genes",
      text("How strongly each gene follows the pattern of the cluster. ",
           genes.any_placed()
               ? "Members in one peak are a gained or lost region; scattered ones vary together "
                 "for another reason."
               : "Genes are in the order of their ids; --genes lays them along the genome."),
      panels);
}

void tell_shave(Page& page, const ShaveFindings& findings) {
  const std::vector<shaving::Cluster>& clusters = findings.result.clusters;
  page.set_title("Clusters of genes that vary together");
  page.finding(text(
      "Shaving found ", counted(std::ssize(clusters), "cluster"), " among ",
      counted(std::ssize(findings.labels.genes.ids) - std::ssize(findings.result.left_out), "gene"),
      " in ", counted(std::ssize(findings.labels.samples), "sample"), '.'));
  page.finding(cluster_finding(findings));
  if (const double p = clusters.front().p; !std::isnan(p)) {
    page.finding(text(
        "The link between ",
        findings.supervised ? "its genes and the outcome" : "its copy number and its expression",
        p <= significant_q ? " is stronger than chance" : " could be chance", " (p = ", rounded(p),
        ")."));
  }
  page.section("Clusters");
  if (std::ssize(clusters) > most_clusters)
    page.note(
        text("The figures show the first ", most_clusters, " clusters; the tables hold all."));
  for (const Index number : shown_clusters(findings)) show_cluster_maps(page, findings, number);
  show_cluster_places(page, findings);
  page.section("Size and stability");
  show_sizes(page, findings);
  show_stability(page, findings);
}

}  // namespace factome::cli::report
