// Lists three clusters of genes whose copy number and expression vary together.
#include <factome/genome/matching.hpp>
#include <factome/io.hpp>
#include <factome/shaving.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace factome;
  if (argc != 3) throw InvalidInput("usage: example_shaving COPY_NUMBER EXPRESSION");
  const auto ratios = io::read_matrix<float>(argv[1]);
  const auto expression =
      genome::aligned(io::read_matrix<float>(argv[2]), argv[2], ratios, argv[1]);

  const auto fit =
      shaving::fit(ratios.values, expression.values, {.clusters = 3, .execution = {.threads = 0}});

  std::cout << "cluster\tp\tid\tstability\n";
  for (int number = 1; const shaving::Cluster& cluster : fit.clusters) {
    for (const Index gene : cluster.members) {
      std::cout << number << '\t' << cluster.p << '\t' << ratios.features[gene] << '\t'
                << cluster.stability(gene) << '\n';
    }
    ++number;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
