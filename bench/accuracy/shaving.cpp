// Prints the accuracy of shaving in simulations, and with FACTOME_DATA set, on published data.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "shaving/cohorts.hpp"
#include "shaving/studies.hpp"
#include "suite.hpp"

namespace bench::shaving_accuracy {
namespace {

using namespace factome;

using shaving::Angle, shaving::Background;

constexpr int all_cores = 0;

constexpr std::array<std::pair<const char*, shaving::Procedure>, 9> procedures{
    {{"stable", shaving::stable},
     {"algorithm 1", shaving::algorithm_1},
     {"algorithm 2", shaving::algorithm_2},
     {"algorithm 3", shaving::algorithm_3},
     {"PCA", shaving::pca},
     {"PCA, alternating",
      {.method = shaving::Method::pca, .refit = true, .score = shaving::Score::alternating}},
     {"GSVD copy number", gsvd_at(Angle::copy_number)},
     {"GSVD expression", gsvd_at(Angle::expression)},
     {"GSVD shared", gsvd_at(Angle::shared)}}};

void print_recall() {
  std::puts("Recall of 50 planted genes over 20 seeds: decoy; dense; dense at effect 1.2");
  const std::vector<shaving::SimulationOptions> designs{
      {}, {.background = Background::dense}, {.background = Background::dense, .effect = 1.2}};
  const auto print_row = [&](const char* name, const shaving::Procedure& procedure, Index seeds) {
    std::printf("  %-18s", name);
    for (const auto& design : designs)
      std::printf(" %.3f", studies::planted_recall(design, procedure, seeds, all_cores));
    std::puts("");
  };
  for (const auto& [name, procedure] : procedures) print_row(name, procedure, 20);
  print_row("stable, 400 seeds", shaving::stable, 400);
  for (const double missing : {0.1, 0.3}) {
    std::printf("  stable, decoy, %.0f%% missing: %.3f\n", 100 * missing,
                studies::planted_recall({.missing = missing}, shaving::stable, 20, all_cores));
  }
}

void print_supervision() {
  std::printf("Recall at effect 0.5 with the pattern as outcome; supervision 0, 0.5, 0.9:");
  for (const double weight : {0.0, 0.5, 0.9}) {
    const auto recall = [&](std::uint64_t seed) {
      const auto data = studies::draw({.effect = 0.5}, seed);
      const auto result = studies::fit(data, {.outcome = data.patterns, .supervision = weight});
      return studies::recall(result.clusters[0].members, data.modules[0]);
    };
    std::printf(" %.3f", studies::mean_over_seeds(20, recall, all_cores));
  }
  std::puts("");
}

void print_rejections() {
  std::puts("Null sets with p <= 0.05");
  const auto print_rate = [](const std::string& name, const shaving::SimulationOptions& design,
                             const shaving::Options& options, Index sets) {
    std::printf("  %s: %.1f%% of %td\n", name.c_str(),
                100 * studies::rejection_rate(design, options, sets, all_cores), sets);
  };
  for (const Index samples : {40, 100}) {
    shaving::SimulationOptions null{.samples = samples, .modules = 0};
    print_rate(text(samples, " samples, decoy"), null, {.permutations = 199}, 800);
    null.background = Background::dense;
    print_rate(text(samples, " samples, dense"), null, {.permutations = 199}, 800);
  }
  print_rate("second cluster, after a true first", {.effect = 1.2},
             {.clusters = 2, .permutations = 199}, 800);
  // From here on each permutation needs a new fit, so the data sets are small.
  shaving::SimulationOptions small{.genes = 200, .background = Background::dense, .modules = 0};
  print_rate("an unrelated outcome", small,
             {.permutations = 19, .outcome = Random(0).normals(40, 1)}, 800);
  shaving::Procedure loop = shaving::algorithm_3;
  loop.keep = 0.5;
  print_rate("algorithm 3 keeping half, 40 samples", small, {.procedure = loop, .permutations = 19},
             800);
  small.samples = 100;
  print_rate("algorithm 3 keeping half, 100 samples", small,
             {.procedure = loop, .permutations = 19}, 800);
}

void print_sizes() {
  std::puts("Automatic size over 10 seeds, decoy: true size; mean by excess; mean by gap");
  for (const Index size : {20, 50, 150}) {
    std::printf("  %3td", size);
    for (const auto rule : {shaving::SizeRule::excess, shaving::SizeRule::gap}) {
      const auto found = [&](std::uint64_t seed) {
        const auto result =
            studies::fit(studies::draw({.module_size = size}, seed), {.size_rule = rule});
        return static_cast<double>(result.clusters[0].members.size());
      };
      std::printf(" %6.1f", studies::mean_over_seeds(10, found, all_cores));
    }
    std::puts("");
  }
}

/// The paper's equation 9: the overlap of the 75 genes chosen with and without added noise.
void print_similarity(bool shared) {
  std::printf("Percentage similarity over 100 sets, %s states: noise 0.1, 0.25, 0.5, 1\n",
              shared ? "shared" : "independent");
  for (const auto& [name, procedure] : procedures) {
    const shaving::Options options{.procedure = procedure, .size = 75, .centre = false};
    std::printf("  %-18s", name);
    for (const double noise : {0.1, 0.25, 0.5, 1.0}) {
      const auto similarity = [&](std::uint64_t seed) {
        const auto chosen = [&](double added) {
          return studies::fit(
                     shaving::simulate_states({.shared = shared, .noise = added, .seed = seed}),
                     options)
              .clusters[0]
              .members;
        };
        return 100 * studies::recall(chosen(noise), chosen(0));
      };
      std::printf(" %5.1f", studies::mean_over_seeds(100, similarity, all_cores));
    }
    std::puts("");
  }
}

void print_known_genes(const cohorts::Cohort& cohort, const Names& known,
                       shaving::Options options) {
  for (const auto& [name, procedure] : procedures) {
    options.procedure = procedure;
    const Indices members =
        shaving::fit(cohort.copy_number.values, cohort.expression.values, studies::bare(options))
            .clusters[0]
            .members;
    std::printf("  %-18s", name);
    for (const std::string& symbol : known) {
      const Index clones = cohort.count(symbol, members);
      if (clones > 0)
        std::printf(" %s %td/%td", symbol.c_str(), clones, cohort.count(symbol, cohort.rows()));
    }
    std::puts("");
  }
}

void print_published(const io::Path& data) {
  // The source names no cell lines. CL10 and CL11 are SKBR3 and BT474; three could be UACC812.
  const cohorts::Cohort hyman = cohorts::hyman_17(data);
  for (const Index third : {7, 12, 14}) {
    for (const bool centre : {false, true}) {
      std::printf("Hyman, chromosome 17 of CL10, CL11 and CL%02td, %s: clones among the top 31\n",
                  third, centre ? "centred" : "not centred");
      print_known_genes(hyman.part(hyman.rows(), {9, 10, third - 1}),
                        {"ERBB2", "GRB7", "HOXB3", "HOXB6", "HOXB7"},
                        {.size = 31, .centre = centre});
    }
  }
  std::puts("Pollack, 37 tumours: clones among the top 50");
  print_known_genes(cohorts::pollack_tumours(data),
                    {"ERBB2", "GRB7", "GRB2", "MYC", "TPD52", "CCND1", "MUC1"}, {});
}

/// How much of the first cluster survives noise of 0.1% on the Pollack tumours.
void print_chaos(const io::Path& data) {
  const cohorts::Cohort cohort = cohorts::pollack_tumours(data);
  std::puts("Pollack: genes of 50 that survive noise of s.d. 0.0005, mean over 10 seeds");
  for (const auto& [name, procedure] : {procedures[0], procedures[3]}) {
    const shaving::Options options{.procedure = procedure};
    const auto chosen = [&](double noise, std::uint64_t seed) {
      shaving::Simulation<> noisy{cohort.copy_number.values, cohort.expression.values, {}, {}};
      Random random(seed);
      for (Matrix<double>* block : {&noisy.copy_number, &noisy.expression})
        *block += noise * random.normals(block->rows(), block->cols());
      return studies::fit(noisy, options).clusters[0].members;
    };
    const Indices exact = chosen(0, 0);
    const auto survivors = [&](std::uint64_t seed) {
      return 50 * studies::recall(chosen(0.0005, seed), exact);
    };
    std::printf("  %-18s %.1f\n", name, studies::mean_over_seeds(10, survivors, all_cores));
  }
}

void print_all(const Names& /*arguments*/) {
  print_recall();
  print_supervision();
  print_rejections();
  print_sizes();
  print_similarity(true);
  print_similarity(false);
  if (const char* folder = std::getenv("FACTOME_DATA")) {
    print_published(io::Path(folder) / "data");
    print_chaos(io::Path(folder) / "data");
  }
}

const Suite suite("accuracy/shaving", print_all);

}  // namespace
}  // namespace bench::shaving_accuracy
