#pragma once
#include <factome/genome/annotation.hpp>
#include <span>
#include <string>
#include <vector>

#include "common/findings.hpp"
#include "report/page.hpp"
#include "report/plot/markup.hpp"

// From the library's types to those of the plotting layer.

namespace factome::cli::report {

Numbers numbers(const VectorView<double>& values);

Numbers row_of(const Matrix<double>& values, Index row);

std::span<const double> cells(const Matrix<double>& values);

/// The values must outlive the result.
HeatMap heat_map(const Matrix<double>& values, double limit);

/// Of a heat map: room for the names of its rows, unless they are many.
double height_of_rows(std::size_t rows);

/// The names must outlive the result.
Namer names_from(const Names& names);

/// The symbol, or else the id.
const std::string& short_name(const genome::Annotation& genes, Index gene);

/// "name (id)", or the id alone if that is the name.
std::string with_id(const std::string& name, const std::string& id);

/// Short names with their ids.
Namer full_names(const genome::Annotation& genes);

/// "a, b and c".
std::string listed(const Names& items);

Indices first_of(Indices items, std::size_t most);

/// At most so many of the items, evenly spaced.
Indices spread_over(const Indices& items, std::size_t most);

/// The places of the largest values, largest first and without NaN.
Indices largest(const Numbers& values, std::size_t most);

/// Labels the points of these genes with their short names.
void label_genes(Plot& plot, Series series, const genome::Annotation& genes, const Indices& chosen);

/// Where rows lie on an axis along the genome.
struct Track {
  Axis axis;
  Numbers places;  ///< NaN for a row that is not on it.
};

/// Rows without any positions lie at their numbers.
/// @param wanted The rows to include, if not all.
Track track_of(const std::vector<genome::Locus>& loci, const Filter& wanted = {});

}  // namespace factome::cli::report
