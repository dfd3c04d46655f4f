#include "report/commands/shared.hpp"

#include <algorithm>
#include <cmath>
#include <factome/core/text.hpp>
#include <map>
#include <utility>

namespace factome::cli::report {
namespace {

Track row_track(std::size_t rows, const Filter& wanted) {
  Numbers places = sequence(rows, 1);
  for (std::size_t row = 0; row < rows; ++row) {
    if (wanted && !wanted(row)) places[row] = missing_value<>;
  }
  return {linear_axis("row", extent_of(places), 8), places};
}

Track chromosome_track(const std::string& chromosome, Numbers bases) {
  for (double& position : bases) position /= 1e6;
  return {linear_axis(text("chromosome ", chromosome, ", Mb"), extent_of(bases), 8), bases};
}

}  // namespace

Numbers numbers(const VectorView<double>& values) {
  return {values.data(), values.data() + values.size()};
}

Numbers row_of(const Matrix<double>& values, Index row) {
  Numbers entries(values.cols());
  for (Index column = 0; column < values.cols(); ++column) entries[column] = values(row, column);
  return entries;
}

std::span<const double> cells(const Matrix<double>& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

HeatMap heat_map(const Matrix<double>& values, double limit) {
  return {cells(values), static_cast<std::size_t>(values.rows()),
          static_cast<std::size_t>(values.cols()), limit};
}

double height_of_rows(std::size_t rows) {
  return rows > 60 ? 300 : std::max(100.0, 8 * static_cast<double>(rows));
}

Namer names_from(const Names& names) {
  return [&names](std::size_t item) { return names[item]; };
}

const std::string& short_name(const genome::Annotation& genes, Index gene) {
  return genes.symbols[gene].empty() ? genes.ids[gene] : genes.symbols[gene];
}

std::string with_id(const std::string& name, const std::string& id) {
  return name == id ? id : text(name, " (", id, ')');
}

Namer full_names(const genome::Annotation& genes) {
  return [&genes](std::size_t gene) {
    return with_id(short_name(genes, static_cast<Index>(gene)), genes.ids[gene]);
  };
}

std::string listed(const Names& items) {
  std::string words;
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (item > 0) words += item + 1 < items.size() ? ", " : " and ";
    words += items[item];
  }
  return words;
}

Indices first_of(Indices items, std::size_t most) {
  items.resize(std::min(items.size(), most));
  return items;
}

Indices spread_over(const Indices& items, std::size_t most) {
  Indices kept(std::min(items.size(), most));
  for (std::size_t place = 0; place < kept.size(); ++place)
    kept[place] = items[place * items.size() / kept.size()];
  return kept;
}

Indices largest(const Numbers& values, std::size_t most) {
  Indices order = all_indices(std::ssize(values));
  std::erase_if(order, [&](Index place) { return std::isnan(values[place]); });
  const auto end = order.begin() + static_cast<Index>(std::min(order.size(), most));
  std::partial_sort(order.begin(), end, order.end(), [&](Index a, Index b) {
    return values[a] != values[b] ? values[a] > values[b] : a < b;
  });
  return {order.begin(), end};
}

void label_genes(Plot& plot, Series series, const genome::Annotation& genes,
                 const Indices& chosen) {
  series.name = [&](std::size_t gene) { return short_name(genes, static_cast<Index>(gene)); };
  plot.labels(series, {chosen.begin(), chosen.end()});
}

Track track_of(const std::vector<genome::Locus>& loci, const Filter& wanted) {
  const auto precedes = [](const std::string& a, const std::string& b) {
    return std::is_lt(genome::compare_chromosomes(a, b));
  };
  std::map<std::string, Extent, decltype(precedes)> extents;
  std::vector<Extent*> homes(loci.size());
  Track track{{}, Numbers(loci.size(), missing_value<>)};
  for (std::size_t row = 0; row < loci.size(); ++row) {
    const genome::Locus& locus = loci[row];
    if (!locus.placed() || (wanted && !wanted(row))) continue;
    const bool as_before =
        row > 0 && homes[row - 1] != nullptr && loci[row - 1].chromosome == locus.chromosome;
    homes[row] = as_before ? homes[row - 1] : &extents[locus.chromosome];
    track.places[row] = static_cast<double>(locus.start);
    *homes[row] = homes[row]->with(track.places[row]);
  }
  if (extents.empty()) return row_track(loci.size(), wanted);
  if (extents.size() == 1) return chromosome_track(extents.begin()->first, std::move(track.places));

  std::vector<Chromosome> chromosomes;
  for (double offset = 0; auto& [name, extent] : extents) {
    chromosomes.push_back({name, extent.high - extent.low + 1});
    extent.low -= offset;  // From here on, the position that lies at 0 on the axis.
    offset += chromosomes.back().length;
  }
  for (std::size_t row = 0; row < loci.size(); ++row) {
    if (homes[row] != nullptr) track.places[row] -= homes[row]->low;
  }
  track.axis = genome_axis(chromosomes);
  return track;
}

}  // namespace factome::cli::report
