#pragma once
#include <algorithm>
#include <compare>
#include <cstdint>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace factome::genome {

/// Where a probe or gene lies; 1-based and inclusive.
struct Locus {
  std::string chromosome;  ///< As from `chromosome_name`; empty if unknown.
  std::int64_t start = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool placed() const { return !chromosome.empty(); }
  bool operator==(const Locus&) const = default;
};

struct Annotation {
  Names ids;
  std::vector<Locus> loci;
  Names symbols;          ///< Empty strings where unknown.
  Names second_ids = {};  ///< Such as Entrez ids beside symbols; one for each row, or none.

  [[nodiscard]] bool any_placed() const {
    return std::any_of(loci.begin(), loci.end(), [](const Locus& locus) { return locus.placed(); });
  }
};

/// One spelling for each chromosome: no "chr", and X, Y and MT in capitals.
[[nodiscard]] inline std::string chromosome_name(std::string_view name) {
  if (lower_case(name).starts_with("chr")) name.remove_prefix(3);
  if (is_one_of(name, {"x"})) return "X";
  if (is_one_of(name, {"y"})) return "Y";
  if (is_one_of(name, {"m", "mt"})) return "MT";
  while (name.size() > 1 && name.front() == '0') name.remove_prefix(1);
  return std::string(name);
}

/// Numbered chromosomes, then X, Y and MT, then other contigs, then the unknown.
[[nodiscard]] inline std::strong_ordering compare_chromosomes(const std::string& a,
                                                              const std::string& b) {
  if (a == b) return std::strong_ordering::equal;
  const auto group = [](const std::string& name) {
    if (name.empty()) return 4;
    if (is_digits(name)) return 0;
    if (name == "X" || name == "Y") return 1;
    return name == "MT" ? 2 : 3;
  };
  return group(a) != group(b) ? group(a) <=> group(b) : compare_names(a, b);
}

/// The indices that sort by chromosome, start, end and id.
[[nodiscard]] inline Indices genome_order(const Annotation& annotation) {
  return sorted_indices(std::ssize(annotation.ids), [&](Index a, Index b) {
    const Locus& left = annotation.loci[a];
    const Locus& right = annotation.loci[b];
    auto order = compare_chromosomes(left.chromosome, right.chromosome);
    if (std::is_eq(order))
      order = std::tie(left.start, left.end) <=> std::tie(right.start, right.end);
    if (std::is_eq(order)) order = compare_names(annotation.ids[a], annotation.ids[b]);
    if (std::is_eq(order) && !annotation.second_ids.empty())
      order = compare_names(annotation.second_ids[a], annotation.second_ids[b]);
    return std::is_lt(order);
  });
}

[[nodiscard]] inline Annotation pick(const Annotation& annotation, const Indices& rows) {
  return {factome::pick(annotation.ids, rows), factome::pick(annotation.loci, rows),
          factome::pick(annotation.symbols, rows),
          annotation.second_ids.empty() ? Names{} : factome::pick(annotation.second_ids, rows)};
}

/// Ids alone, with nothing known of them.
[[nodiscard]] inline Annotation unannotated(const Names& ids) {
  return {ids, std::vector<Locus>(ids.size()), Names(ids.size())};
}

/// Fills the gaps of each gene from its probe: the position, and a namesake's symbol.
/// @param rows Of each gene's probe, or -1.
[[nodiscard]] inline Annotation completed(Annotation genes, const Annotation& probes,
                                          const Indices& rows) {
  for (std::size_t gene = 0; gene < rows.size(); ++gene) {
    const Index probe = rows[gene];
    if (probe < 0) continue;
    if (!genes.loci[gene].placed()) genes.loci[gene] = probes.loci[probe];
    if (genes.symbols[gene].empty() && genes.ids[gene] == probes.ids[probe])
      genes.symbols[gene] = probes.symbols[probe];
  }
  return genes;
}

}  // namespace factome::genome
