// Lists the informative probe sets of some Affymetrix arrays, with their log2 expression.
#include <factome/farms.hpp>
#include <factome/io/cdf.hpp>
#include <factome/io/cel.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace factome;
  if (argc < 3) throw InvalidInput("usage: example_farms CDF CEL...");
  genome::Chip chip = io::read_chip(argv[1]);
  io::Scans scans = io::read_scans({argv + 2, argv + argc}, chip);

  const farms::Result result =
      farms::process(std::move(scans.intensities), chip, {.chain = farms::presets::farms});
  for (const std::string& warning : result.diagnostics.warnings) std::cerr << warning << '\n';

  for (Index set = 0; set < result.expression.rows(); ++set) {
    if (result.sets[set].call != farms::Call::informative) continue;
    std::cout << chip.sets[set];
    for (const double value : result.expression.row(set)) std::cout << '\t' << value;
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
