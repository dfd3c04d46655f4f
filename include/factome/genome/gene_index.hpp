#pragma once
#include <array>
#include <factome/genome/annotation.hpp>
#include <factome/genome/name_index.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <string_view>

namespace factome::genome {

/// Whether a spreadsheet made the name from a symbol. MARC1 and MARCH1 both become "1-Mar".
[[nodiscard]] inline bool is_spreadsheet_date(std::string_view name) {
  const std::size_t dash = name.find('-');
  if (dash == std::string_view::npos || name.size() > 6) return false;
  const auto is_month = [](std::string_view word) {
    return is_one_of(word, {"feb", "mar", "apr", "sep", "oct", "nov", "dec"});
  };
  return (is_digits(name.substr(0, dash)) && is_month(name.substr(dash + 1))) ||
         (is_month(name.substr(0, dash)) && is_digits(name.substr(dash + 1)));
}

/// Finds genes by any of their names: the id, the symbol, the second id, and then any of these in
/// any letter case, without a version (ENSG00000017373.11), or as one part of "TP53|7157".
/// A name brings every row of the first kind that matches. Spreadsheet dates match nothing.
class GeneIndex {
 public:
  explicit GeneIndex(const Annotation& genes)
      : exact_{NameIndex(genes.ids), NameIndex(genes.symbols), NameIndex(genes.second_ids)} {
    for (const Names* names : {&genes.ids, &genes.symbols, &genes.second_ids}) {
      for (Index row = 0; row < std::ssize(*names); ++row) {
        for (const std::string& key : loose_keys((*names)[row])) loose_.add(key, row);
      }
    }
  }

  [[nodiscard]] const Indices& rows(const std::string& name) const {
    if (is_spreadsheet_date(name)) return loose_.rows("");
    for (const NameIndex& index : exact_) {
      if (const Indices& found = index.rows(name); !found.empty()) return found;
    }
    const auto keys = loose_keys(name);
    return loose_.rows(keys[0]).empty() ? loose_.rows(keys[1]) : loose_.rows(keys[0]);
  }

  /// The rows of the first of that gene's names that finds any.
  [[nodiscard]] const Indices& rows(const Annotation& others, Index gene) const {
    for (const Names* names : {&others.ids, &others.second_ids, &others.symbols}) {
      if (!names->empty() && !rows((*names)[gene]).empty()) return rows((*names)[gene]);
    }
    return loose_.rows("");
  }

 private:
  /// The number after a bar comes first, since symbols change.
  static std::array<std::string, 2> loose_keys(std::string_view name) {
    const auto key = [](std::string_view part) {
      std::string lower = lower_case(part == "?" || is_spreadsheet_date(part) ? "" : part);
      const std::size_t dot = lower.rfind('.');
      const bool versioned =
          lower.starts_with("ens") || lower.starts_with("nm_") || lower.starts_with("nr_");
      if (versioned && dot != std::string::npos && is_digits(lower.substr(dot + 1)))
        lower.resize(dot);
      return lower;
    };
    const std::size_t bar = name.find('|');
    if (bar == std::string_view::npos) return {key(name), ""};
    return {key(name.substr(bar + 1)), key(name.substr(0, bar))};
  }

  std::array<NameIndex, 3> exact_;
  NameIndex loose_;
};

}  // namespace factome::genome
