#include <factome/genome/chromosomes.hpp>
#include <factome/genome/expression_scale.hpp>
#include <factome/genome/probe_matching.hpp>

#include "support/test.hpp"

TEST_CASE("sex chromosomes are left out by name or by human number", "[genome]") {
  const auto labels = [](const Names& names, genome::Include include) {
    genome::Annotation annotation;
    for (const std::string& name : names) annotation.loci.push_back({name});
    genome::name_numbered(annotation.loci, genome::Numbering::human);
    return genome::chromosome_labels(annotation, include);
  };
  CHECK(labels({"1", "1", "23", "X", ""}, genome::Include::autosomes) == Indices{0, 0, 1, -1, -1});
  CHECK(labels({"1", "23", "24"}, genome::Include::autosomes) == Indices{0, -1, -1});
  CHECK(labels({"1", "X", "", "6_random"}, genome::Include::all) == Indices{0, 1, -1, -1});
  CHECK(labels({"23", "27"}, genome::Include::autosomes) == Indices{0, 1});
}

TEST_CASE("a gene gets its namesake or the nearest probe", "[genome]") {
  const genome::Annotation probes{{"1", "2", "3", "4"},
                                  {{"1", 10, 20}, {"1", 100, 110}, {"1", 500, 510}, {"2", 10, 20}},
                                  Names(4)};
  const genome::Annotation genes{
      {"a", "b", "c", "1", "2", "d", "e"},
      {{"1", 1, 2}, {"1", 200, 300}, {"1", 900, 999}, {"2", 50, 60}, {}, {"3", 1, 2}, {}},
      Names(7)};
  CHECK(genome::probes_of_genes(genes, probes) == Indices{0, 1, 2, 3, 1, -1, -1});
  CHECK(genome::probes_of_genes(genes, probes, 100) == Indices{0, 1, -1, 3, 1, -1, -1});
}

TEST_CASE("expression is brought to log2, and a contradiction is refused", "[genome]") {
  const auto convert = [](double first, genome::ExpressionScale scale) {
    LabelledMatrix<> matrix{Matrix<double>{{first}, {999'997}}, {"g", "h"}, {"s"}};
    genome::to_log2(matrix, scale, "e.tsv");
    return matrix.values(0);
  };
  CHECK(convert(7, genome::ExpressionScale::linear) == 3);
  CHECK(convert(3, genome::ExpressionScale::counts) == 2);
  CHECK_REFUSED(convert(3, genome::ExpressionScale::log2),
                R"(e.tsv: gene "h" is 999997 in sample "s", too high for log2)");
  CHECK_REFUSED(convert(-1, genome::ExpressionScale::counts), "are not negative");
  CHECK_REFUSED(genome::check_counts(Matrix<double>{{7.5}, {12}}, "e.tsv"), "holds no counts");
  LabelledMatrix<> unread{Matrix<double>{{5, 0}, {70, 0}}, {"g", "h"}, {"s", "t"}};
  CHECK_REFUSED(genome::to_log2(unread, genome::ExpressionScale::counts, "e.tsv"),
                "\"t\" has no reads");
}
