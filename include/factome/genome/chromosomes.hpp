#pragma once
#include <algorithm>
#include <cstdint>
#include <factome/genome/annotation.hpp>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace factome::genome {

enum class Numbering : std::uint8_t {
  human,    ///< Where there is no X and no 27, 23 to 26 are X, Y, their shared part XY, and MT.
  literal,  ///< They are autosomes.
};

/// Gives numbered sex chromosomes their names, so that files of either habit can be joined.
template <std::copyable Row, std::invocable<Row&> Place = std::identity>
void name_numbered(std::vector<Row>& rows, Numbering numbering, Place locus_of = {}) {
  const auto name_of = [&](Row& row) -> std::string& {
    return std::invoke(locus_of, row).chromosome;
  };
  const auto rules_out = [&](Row& row) { return name_of(row) == "X" || name_of(row) == "27"; };
  if (numbering == Numbering::literal || std::any_of(rows.begin(), rows.end(), rules_out)) return;
  const std::map<std::string, std::string> names{
      {"23", "X"}, {"24", "Y"}, {"25", "XY"}, {"26", "MT"}};
  for (Row& row : rows) {
    if (const auto found = names.find(name_of(row)); found != names.end())
      name_of(row) = found->second;
  }
}

/// Their copy number follows sex and cell type, not the tumour.
[[nodiscard]] inline bool is_sex_or_organelle(const std::string& chromosome) {
  return chromosome == "X" || chromosome == "Y" || chromosome == "XY" || chromosome == "MT";
}

/// Such as 6_random, Un_gl000220 and KI270728.1, whose order on a chromosome is not known.
[[nodiscard]] inline bool is_unplaced_contig(const std::string& chromosome) {
  const std::string name = lower_case(chromosome);
  return name.empty() || name.starts_with("un") || name.starts_with("gl0") ||
         name.starts_with("ki2") || name.ends_with("_random") || name.ends_with("_alt") ||
         name.ends_with("_fix") || name.find("_hap") != std::string::npos;
}

enum class Include : std::uint8_t { autosomes, all };

/// For each row a number that stands for its chromosome, or -1 if it is unplaced or left out.
[[nodiscard]] inline Indices chromosome_labels(const Annotation& annotation, Include include) {
  std::map<std::string, Index> labels;
  Indices rows;
  rows.reserve(annotation.loci.size());
  for (const Locus& locus : annotation.loci) {
    const auto [label, is_new] = labels.try_emplace(locus.chromosome, std::ssize(labels));
    if (is_new && (is_unplaced_contig(locus.chromosome) ||
                   (include == Include::autosomes && is_sex_or_organelle(locus.chromosome))))
      label->second = -1;
    rows.push_back(label->second);
  }
  return rows;
}

}  // namespace factome::genome
