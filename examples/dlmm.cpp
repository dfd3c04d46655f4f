// Lists the genes whose expression follows their copy number.
#include <factome/dlmm.hpp>
#include <factome/genome/chromosomes.hpp>
#include <factome/genome/probe_matching.hpp>
#include <factome/io.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace factome;
  if (argc != 5) throw InvalidInput("usage: example_dlmm COPY_NUMBER PROBES EXPRESSION GENES");
  const auto ratios = io::read_matrix(argv[1]);
  const auto unsorted =
      genome::annotate({ratios.features, argv[1]}, io::read_annotation(argv[2]), argv[2]);
  const auto expression = io::read_matrix(argv[3]);
  const auto genes =
      genome::annotate({expression.features, argv[3]}, io::read_annotation(argv[4]), argv[4]);

  const Indices rows = genome::genome_order(unsorted);
  const Indices columns =
      genome::align({ratios.samples, argv[1]}, {expression.samples, argv[3]}, "sample");
  const auto probes = genome::pick(unsorted, rows);
  const auto fit =
      dlmm::fit(pick(ratios, rows, columns).values,
                genome::chromosome_labels(probes, genome::Include::autosomes), expression.values,
                genome::probes_of_genes(genes, probes), {.execution = {.threads = 0}});

  std::cout << "id\tscore\tq\n";
  for (const Index gene : fit.expression.ranking) {
    if (fit.expression.q(gene) <= 0.1) {
      std::cout << genes.ids[gene] << '\t' << fit.expression.gene_scores(gene) << '\t'
                << fit.expression.q(gene) << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
