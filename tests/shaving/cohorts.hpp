#pragma once
#include <algorithm>
#include <factome/core/random.hpp>
#include <factome/core/thin_product.hpp>
#include <factome/genome/expression_scale.hpp>
#include <factome/genome/matching.hpp>
#include <factome/io.hpp>
#include <string>

// The data on which shaving and ICA are judged, for the benchmarks and the tests.

namespace cohorts {

using namespace factome;

struct Mixtures {
  Matrix<double> data;
  Matrix<double> mixing;
};

/// Laplace sources with normal weights, and standard normal noise.
inline Mixtures mixtures(Index rows, Index columns, Index sources) {
  Random random(1);
  Matrix<double> values(rows, sources);
  for (Index cell = 0; cell < values.size(); ++cell)
    values(cell) = random.exponential() - random.exponential();
  Mixtures mixed{random.normals(rows, columns), random.normals(columns, sources)};
  mixed.data += times_thin(values, mixed.mixing.transpose());
  return mixed;
}

/// Both matrices have the same rows and columns.
struct Cohort {
  LabelledMatrix<> copy_number;
  LabelledMatrix<> expression;
  genome::Annotation genes;

  [[nodiscard]] Cohort part(const Indices& rows, const Indices& columns) const {
    return {pick(copy_number, rows, columns), pick(expression, rows, columns),
            genome::pick(genes, rows)};
  }

  [[nodiscard]] Indices on_chromosome(const std::string& name, Indices rows) const {
    std::erase_if(rows, [&](Index row) { return genes.loci[row].chromosome != name; });
    return rows;
  }

  [[nodiscard]] Index count(const std::string& symbol, const Indices& rows) const {
    return std::count_if(rows.begin(), rows.end(),
                         [&](Index row) { return genes.symbols[row] == symbol; });
  }

  [[nodiscard]] Indices rows() const { return all_indices(expression.values.rows()); }
  [[nodiscard]] Indices columns() const { return all_indices(expression.values.cols()); }
};

inline Cohort read(const io::Path& folder) {
  return {io::read_matrix(folder / "copy_number.tsv.gz"),
          io::read_matrix(folder / "expression.tsv.gz"), io::read_annotation(folder / "genes.tsv")};
}

/// The 37 tumours of Pollack et al. (2002), without the four cell lines before them.
inline Cohort pollack_tumours(const io::Path& data) {
  const Cohort all = read(data / "pollack2002");
  Indices tumours = all.columns();
  tumours.erase(tumours.begin(), tumours.begin() + 4);
  return all.part(all.rows(), tumours);
}

/// The 619 clones of Hyman et al. (2002) on chromosome 17.
inline Cohort hyman_17(const io::Path& data) {
  const Cohort all = read(data / "hyman2002");
  return all.part(all.on_chromosome("17", all.rows()), all.columns());
}

/// The 83 colorectal tumours of TCGA that have both measurements.
inline Cohort tcga_colorectal(const io::Path& data) {
  Cohort all = read(data / "tcga-crc");
  genome::to_log2(all.expression, genome::ExpressionScale::counts, "expression");
  for (std::string& barcode : all.expression.samples)
    barcode.resize(all.copy_number.samples[0].size());
  const auto places = [](const Names& among, const Names& wanted) {
    const genome::NameIndex index(among);
    Indices found;
    for (const std::string& name : wanted) found.push_back(index.rows(name).at(0));
    return found;
  };
  const Indices rows = places(all.expression.features, all.copy_number.features);
  return {all.copy_number,
          pick(all.expression, rows, places(all.expression.samples, all.copy_number.samples)),
          genome::pick(all.genes, rows)};
}

}  // namespace cohorts
