// Lists the genes that change in a two-colour experiment.
#include <factome/cfa.hpp>
#include <factome/io/matrix.hpp>
#include <factome/io/targets.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace factome;
  if (argc != 5) throw InvalidInput("usage: example_cfa TARGETS RED GREEN CONTRAST");
  const io::SampleTable targets = io::read_targets(argv[1]);
  const auto table = io::read_matrix(argv[2]);
  const auto red = pick(table, all_indices(table.values.rows()),
                        io::match_rows(targets, {table.samples, argv[2]}));
  const auto green = genome::aligned(io::read_matrix(argv[3]), argv[3], red, argv[2]);

  const cfa::Design design = cfa::hybridisation_design(
      io::dye_samples(targets, "Cy5"), io::dye_samples(targets, "Cy3"), {.contrasts = {argv[4]}});
  const cfa::Result fit = cfa::fit(cfa::two_colour(red.values, green.values).data, design);

  for (const std::string& warning : fit.diagnostics.warnings) std::cerr << warning << '\n';
  std::cout << "id\teffect\tq\n";
  for (const Index gene : fit.selected[0]) {
    std::cout << red.features[gene] << '\t' << fit.tests.effects(gene, 0) << '\t'
              << fit.tests.q(gene, 0) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
