// Prints DLMM's accuracy beside the paper's Table 1, and with FACTOME_DATA set, on real data.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "dlmm/studies.hpp"
#include "suite.hpp"

namespace bench::dlmm_accuracy {
namespace {

using namespace factome;

/// Table 1 of Choi, Qin and Ghosh (2010), in thousandths. A row for each signal and frequency;
/// confounding of 10% to 40% with 15 samples, then with 30.
constexpr std::array<std::array<int, 8>, 9> papers_table{{
    {826, 791, 756, 736, 840, 817, 789, 775},
    {835, 807, 784, 747, 844, 824, 789, 771},
    {848, 815, 792, 779, 861, 826, 783, 745},
    {886, 864, 833, 800, 914, 900, 878, 828},
    {899, 865, 840, 828, 910, 903, 881, 839},
    {916, 902, 880, 868, 926, 907, 877, 860},
    {923, 909, 869, 848, 921, 905, 871, 859},
    {931, 908, 873, 848, 916, 915, 880, 866},
    {928, 916, 891, 868, 915, 911, 885, 870},
}};

void print_table_1() {
  std::puts(
      "AUC, ours (the paper's); 20 repeats. Columns: confounding 10% to 40% with 15 samples, then "
      "30.");
  double least_lead = 1;
  for (int row = 0; row < 9; ++row) {
    const int signal = 1 + row / 3;
    const double frequency = 0.1 * (1 + row % 3);
    std::printf("S/N %d, frequency %.1f:", signal, frequency);
    for (int column = 0; column < 8; ++column) {
      Vector<double> areas(20);
      parallel_for(areas.size(), {.threads = 0}, [&](Index repeat, Monitor&) {
        areas(repeat) = studies::cell_auc({.samples = column < 4 ? 15 : 30,
                                           .frequency = frequency,
                                           .effect = static_cast<double>(signal),
                                           .confounding = 0.1 * (1 + column % 4),
                                           .seed = static_cast<std::uint64_t>(repeat + 1)});
      });
      const double theirs = papers_table.at(row).at(column) / 1000.0;
      std::printf("  %.3f (%.3f)", areas.mean(), theirs);
      least_lead = std::min(least_lead, areas.mean() - theirs);
    }
    std::puts("");
  }
  std::printf("Least lead over the paper: %.3f\n", least_lead);
  std::printf("Harder design, gene-level AUC: %.3f\n", studies::harder_auc({.threads = 0}));
}

void print_sampling_error(const char* name, const Matrix<double>& ratios,
                          const Indices& chromosomes) {
  std::printf("%s, RMS error of P(aberrant) with one chain: %.4f\n", name,
              studies::sampling_error(ratios, chromosomes, {.chains = 1}));
}

void print_real_data(const io::Path& folder) {
  const auto truth = studies::read_cuts(folder / "data/segments-h1395/truth.tsv");
  const auto print_f1 = [&](const studies::Cuts& cuts) {
    for (const char* purity : {"p100", "p070", "p050", "p030"})
      std::printf(" %.3f", studies::breakpoint_f1(truth, cuts, purity));
    std::puts("");
  };
  std::printf("DNAcopy: H1395 F1 at purity 1, 0.7, 0.5, 0.3:");
  print_f1(studies::read_cuts(folder / "reference/dlmm/cbs_h1395.tsv"));
  for (int seed = 1; seed <= 8; ++seed) {
    const dlmm::Options options{.seed = static_cast<std::uint64_t>(seed),
                                .execution = {.threads = 0}};
    const auto score = studies::score_coriell(folder / "data/segments-coriell", options);
    std::printf("seed %d: Coriell AUC %.5f, %td false and %td missed calls; H1395 F1", seed,
                score.auc, score.false_calls, score.missed_calls);
    print_f1(studies::h1395_cuts(folder / "data/segments-h1395", options));
  }
  const auto all = studies::read_cohort(folder / "data/pollack2002", "copy_number.tsv.gz");
  print_sampling_error("Pollack, 41 samples as published", all.copy_number.values, all.chromosomes);
  const auto tumours = studies::pollack_tumours(folder / "data/pollack2002");
  print_sampling_error("Pollack, 37 tumours as in the paper", tumours.copy_number.values,
                       tumours.chromosomes);
}

void print_all(const Names& /*arguments*/) {
  print_table_1();
  const auto dense = dlmm::simulate(studies::dense_array);
  print_sampling_error("440,000 probes", dense.copy_number, dense.chromosomes);
  if (const char* folder = std::getenv("FACTOME_DATA")) print_real_data(folder);
}

const Suite suite("accuracy/dlmm", print_all);

}  // namespace
}  // namespace bench::dlmm_accuracy
