#include "report/commands/dosage.hpp"

#include "report/commands/sections.hpp"

namespace factome::cli::report {

namespace {

using genome::Pairing;

std::string pairing_finding(const Study& study) {
  const std::vector<genome::SamplePairing>& samples = study.cohort.pairs.check.samples;
  const std::string paired =
      text("Copy number and expression were paired in ", counted(std::ssize(samples), "sample"));
  if (std::ssize(study.shaved.genes.ids) < genome::genes_to_judge)
    return paired + ", with too few genes to check the pairs.";
  const auto judged = [&](Pairing verdict) {
    return std::count_if(samples.begin(), samples.end(),
                         [&](const auto& sample) { return sample.verdict == verdict; });
  };
  const Index questioned = judged(Pairing::doubtful) + judged(Pairing::swapped);
  return text(paired, "; the data confirm ", counted(judged(Pairing::confirmed), ""),
              " of the pairs and question ", questioned == 0 ? "none" : counted(questioned, ""),
              '.');
}

void show_pairs(Page& page, const SamplePairs& pairs) {
  const std::vector<genome::SamplePairing>& samples = pairs.check.samples;
  Series own{{}, {}, names_from(pairs.copy_number)};
  Series best{{}, {}, [&](std::size_t sample) {
                return text(pairs.copy_number[sample], " fits ",
                            pairs.expression[samples[sample].best], " best");
              }};
  for (const genome::SamplePairing& sample : samples) {
    own.x.push_back(sample.altered);
    own.y.push_back(sample.correlation);
    best.x.push_back(sample.best_correlation);
  }
  best.y = own.y;
  const char* const title = "correlation with its own expression";
  std::vector<Plot> panels{
      {"How well the pairs agree", own, "share of genes altered", title},
      {"Whether another fits better", best, "highest correlation with any sample", title}};
  panels.back().diagonal();
  for (const auto& [verdict, colour, shape] :
       {std::tuple{Pairing::flat, colours::grey, Shape::circle},
        {Pairing::confirmed, colours::blue, Shape::circle},
        {Pairing::doubtful, colours::orange, Shape::triangle},
        {Pairing::swapped, colours::vermilion, Shape::square}}) {
    const Filter has_verdict = [&, wanted = verdict](std::size_t sample) {
      return samples[sample].verdict == wanted;
    };
    const Style style{colour, std::string(name(verdict)), shape};
    panels.front().points(own, style, has_verdict);
    panels.back().points(best, style, has_verdict);
  }
  page.figure("pairs", "The pairing check",
              "Each point is a sample's copy number. The more of its genes are altered, the better "
              "it should agree with its own "
              "expression; flat ones have too few to tell. Below the diagonal, another sample's "
              "expression fits better.",
              panels);
}

void show_pathways(Page& page, const EfaFindings& pathways) {
  const FactorTests& tests = pathways.associations.front();
  Indices sets = pick(tests.sets, first_of(best_tests(tests), 2));
  if (sets.empty()) sets = first_of(pathways.results.order, 2);
  show_associations(page, pathways);
  show_factor_space(page, pathways, sets);
  show_calls(page, pathways, sets.front());
  show_set_ranking(page, pathways);
}

}  // namespace

void tell_dosage(Page& page, const Study& study) {
  const DlmmFindings genes = dlmm_findings(study.cohort, study.genes);
  const EfaFindings pathways{study.calls, study.pathways, study.facts, study.expression,
                             study.associations};
  const ShaveFindings clusters{
      study.labels, {&study.shaved.copy_number, &study.shaved.expression}, study.clusters};
  page.set_title("What copy number drives");
  page.finding(pairing_finding(study));
  page.finding(gene_finding(genes));
  page.finding(association_finding(pathways));

  page.section("Do the two files hold the same tumours?");
  show_pairs(page, study.cohort.pairs);
  page.section("Where is the genome gained and lost?");
  show_aberrations(page, genes);
  page.section("Which genes follow?");
  show_gene_scores(page, genes);
  show_top_genes(page, genes);
  page.section("Which pathways follow?");
  show_pathways(page, pathways);
  page.section("Which genes vary together?");
  page.note(cluster_finding(clusters));
  show_cluster_maps(page, clusters, 0);
  show_cluster_places(page, clusters);
}

}  // namespace factome::cli::report
