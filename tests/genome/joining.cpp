#include <factome/core/random.hpp>
#include <factome/genome/aliases.hpp>
#include <factome/genome/builds.hpp>
#include <factome/genome/copy_number_scale.hpp>
#include <factome/genome/gene_index.hpp>
#include <factome/genome/pairing_check.hpp>
#include <factome/genome/repeats.hpp>
#include <factome/genome/sample_matching.hpp>
#include <factome/genome/segments_to_genes.hpp>

#include "support/test.hpp"

TEST_CASE("samples pair by name, and barcodes by patient and tissue", "[matching]") {
  const Names dna{"TCGA-AA-0001-10A", "TCGA-AA-0001-01A-11D", "TCGA-AA-0002-11", "7-b", "s1", "S1"};
  CHECK(genome::pair_samples({dna, "dna"}, {{"TCGA.AA.0001.01B.21R", "TCGA-AA-0002-01", "X7.B",
                                             "S1", "TCGA-AA-0001"},
                                            "rna"}) == Indices{1, -1, 3, 5, -1});
  const Names twice{"TCGA-AA-0001-01A", "TCGA-AA-0001-01B"};
  CHECK_REFUSED(genome::pair_samples({twice, "dna"}, {{"TCGA-AA-0001-01"}, "rna"}),
                R"(dna: "TCGA-AA-0001-01A", "TCGA-AA-0001-01B" name the same sample)");
  CHECK_REFUSED(genome::pair_samples({{"TCGA-AA-0001-01"}, "dna"}, {twice, "rna"}), "rna: ");
  CHECK(genome::look_up_samples({{"TCGA-AA-0002", "TCGA-AA-0001"}, "table"}, dna) ==
        Indices{1, 1, 0, -1, -1, -1});
  CHECK((genome::is_tcga_normal(dna[0]) && !genome::is_tcga_normal(dna[1])));
}

TEST_CASE("genes are found by any name, but never by a date or a doubtful alias", "[matching]") {
  genome::Annotation genes =
      genome::unannotated({"TP53|7157", "ENSG00000017373.11", "1-Mar", "OLD", "VAGUE", "MYC"});
  genes.second_ids = {"", "", "64757", "", "", ""};
  CHECK(genome::update_symbols(genes, {{"OLD", "VAGUE", "VAGUE", "MYC", "c-myc"},
                                       {"NEW", "A", "B", "OTHER", "MYC"}}) == 1);
  const genome::GeneIndex index(genes);
  for (const auto& [name, row] : {std::pair{"7157", 0},
                                  {"tp53", 0},
                                  {"P53|7157", 0},
                                  {"ENSG00000017373.4", 1},
                                  {"64757", 2},
                                  {"NEW", 3},
                                  {"MYC", 5}}) {
    CHECK(index.rows(name) == Indices{row});
  }
  for (const char* name : {"1-Mar", "MARCH1", "A", "OTHER"}) CHECK(index.rows(name).empty());
}

TEST_CASE("repeated ids merge by their rule, and equal positions stay apart", "[genome]") {
  genome::Annotation rows = genome::unannotated({"b", "a", "b"});
  rows.loci.assign(3, {"1", 5, 5});
  for (const auto& [rule, merged] :
       {std::pair{genome::Merge::mean, 2.0}, {genome::Merge::highest, 3.0}}) {
    Matrix<double> values{{1, missing_value<>}, {0, 0}, {3, 4}};
    CHECK(genome::merge_repeats(values, rows, genome::genome_order(rows), rule) == Indices{1, 0});
    CHECK(values.row(0) == Matrix<double>{{merged, 4}});
  }
}

TEST_CASE("copy number is brought to log2, and a contradiction is refused", "[genome]") {
  using enum genome::CopyScale;
  const auto convert = [](std::vector<double> values, genome::CopyScale scale) {
    genome::to_log2(values, scale, "c.tsv");
    return values;
  };
  CHECK(convert({4, 0}, copies) == std::vector<double>{1, -5});
  CHECK(convert({4, 0.5}, ratio) == std::vector<double>{2, -1});
  CHECK_THAT(convert({0.30103, -0.1}, log10)[0], near(1, 1e-7));
  CHECK_REFUSED(convert({0.9, 1.1, 2}, log2), "state the copy number scale as ratio");
  CHECK_REFUSED(convert({-1, 0, 2}, log2), "which are calls");
  CHECK_REFUSED(convert({-0.1, 1}, ratio), "are not negative");
}

TEST_CASE("segments become the mean over each gene's bases", "[genome]") {
  Random random(GENERATE(range(0, 10)));
  genome::Segments segments{{"s"}, {}};
  Eigen::ArrayXd bases = Eigen::ArrayXd::Constant(1100, missing_value<>);
  for (Index start = 1; start < 900;) {
    const Index size = 1 + random.below(100);
    segments.rows.push_back({0, {"1", start, start + size - 1}, random.normal()});
    bases.segment(start, size) = segments.rows.back().value;
    start += size + random.below(30);
  }
  segments.rows.push_back({0, {"1", 1, 1000}, -20});
  std::vector<genome::Locus> genes{{}, {"2", 1, 500}};
  while (genes.size() < 200) {
    const Index start = 1 + random.below(1000);
    genes.push_back({"1", start, start + random.below(genes.size() % 2 == 0 ? 5 : 90)});
  }
  const Matrix<double> values = genome::segments_to_genes(segments, genes).values;
  CHECK(values.topRows(2).array().isNaN().all());
  for (Index gene = 2; gene < 200; ++gene) {
    const auto covered = bases.segment(genes[gene].start, genes[gene].end - genes[gene].start + 1);
    const double mean =
        covered.isNaN().select(0, covered).sum() / static_cast<double>(covered.isFinite().count());
    REQUIRE((std::isnan(mean) ? std::isnan(values(gene)) : std::abs(values(gene) - mean) < 1e-12));
  }
}

TEST_CASE("segments are centred on their autosomal markers, and show their build", "[genome]") {
  genome::Segments segments{
      {"s"}, {{0, {"1", 1, 900}, 1, 10}, {0, {"2", 1, 9}, 0.25, 30}, {0, {"X", 1, 9}, -1, 99}}};
  CHECK(genome::centre(segments)(0) == 0.25);
  CHECK(segments.rows[0].value == 0.75);
  CHECK(genome::possible_builds({{"17", 1, 83'000'000}}) == Names{"hg38"});
  CHECK(genome::possible_builds({{"1", 1, 249'200'000}, {"X", 1, 9}}) == Names{"hg19"});
}

TEST_CASE("the data show swapped and shifted samples", "[genome]") {
  Random random(1);
  Matrix<double> dna = 0.3 * random.normals(1000, 12);
  dna.col(11) *= 0.1;
  Matrix<double> rna = dna + 0.5 * random.normals(1000, 12);
  rna.col(2).swap(rna.col(7));
  const auto check = genome::check_pairing(dna, rna);
  for (Index sample = 0; sample < 11; ++sample) {
    CHECK(check.samples[sample].verdict ==
          (sample == 2 || sample == 7 ? genome::Pairing::swapped : genome::Pairing::confirmed));
  }
  CHECK(check.samples[11].verdict == genome::Pairing::flat);
  CHECK(check.gene_correlation > 0.3);
  CHECK(genome::check_pairing(dna.leftCols(11), rna.rightCols(11)).gene_correlation < 0.03);
}
