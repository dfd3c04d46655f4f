// Ranks gene sets by how well two factors describe their copy number calls.
#include <factome/efa.hpp>
#include <factome/io.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace factome;
  if (argc != 5) throw InvalidInput("usage: example_efa LOSS NORMAL GAIN SETS.gmt");
  const auto loss = io::read_matrix(argv[1]);
  const auto normal = genome::aligned(io::read_matrix(argv[2]), argv[2], loss, argv[1]);
  const auto gain = genome::aligned(io::read_matrix(argv[3]), argv[3], loss, argv[1]);
  const auto gene_sets = io::read_gmt(argv[4]);

  std::vector<efa::FeatureSet> sets;
  for (const auto& match : genome::match_sets(gene_sets, genome::unannotated(loss.features)))
    sets.push_back({match.rows});

  const auto calls = efa::soft_calls(loss.values, normal.values, gain.values);
  const auto fits = efa::fit_sets(calls, sets, {.factors = 2, .execution = {.threads = 0}});

  std::cout << "set\tkl\tfactor1_aberration\n";
  for (const Index set : efa::ranking(fits)) {
    if (fits[set].diagnostics.stop == Stop::skipped) continue;
    std::cout << gene_sets[set].name << '\t' << fits[set].kl << '\t'
              << fits[set].aberration_correlations(0) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
