#pragma once
#include <cstdint>
#include <factome/genome/annotation.hpp>
#include <map>
#include <set>
#include <string>

namespace factome::genome {

enum class Include : std::uint8_t { autosomes, all };

/// For each row a number that stands for its chromosome, or -1 if it is unplaced or left out.
/// X, Y and MT follow sex and cell type, not the tumour. Where there is no X and no chromosome 27,
/// 23 to 26 are taken for the human X, Y, their shared region and MT, as PLINK numbers them.
[[nodiscard]] inline Indices chromosome_labels(const Annotation& annotation, Include include) {
  std::map<std::string, Index> labels;
  for (const Locus& locus : annotation.loci)
    labels.try_emplace(locus.chromosome, std::ssize(labels));
  std::set<std::string> left_out{""};
  if (include == Include::autosomes) {
    left_out.insert({"X", "Y", "MT"});
    if (!labels.contains("X") && !labels.contains("27")) left_out.insert({"23", "24", "25", "26"});
  }
  for (const std::string& name : left_out) labels[name] = -1;

  Indices rows;
  rows.reserve(annotation.loci.size());
  for (const Locus& locus : annotation.loci) rows.push_back(labels[locus.chromosome]);
  return rows;
}

}  // namespace factome::genome
