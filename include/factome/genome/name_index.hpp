#pragma once
#include <algorithm>
#include <factome/core/labelled_matrix.hpp>
#include <string>
#include <unordered_map>

namespace factome::genome {

/// Finds the rows that bear a name. The empty name has none.
class NameIndex {
 public:
  NameIndex() = default;

  explicit NameIndex(const Names& names) {
    rows_.reserve(names.size());
    for (Index row = 0; row < std::ssize(names); ++row) add(names[row], row);
  }

  void add(const std::string& name, Index row) {
    if (name.empty()) return;
    Indices& known = rows_[name];
    const auto place = std::lower_bound(known.begin(), known.end(), row);
    if (place == known.end() || *place != row) known.insert(place, row);
  }

  /// Ascending.
  [[nodiscard]] const Indices& rows(const std::string& name) const {
    const auto found = rows_.find(name);
    return found == rows_.end() ? none_ : found->second;
  }

 private:
  std::unordered_map<std::string, Indices> rows_;
  Indices none_;
};

/// Those of `sought` that are not among `names`.
[[nodiscard]] inline Names absent_from(const Names& names, const Names& sought) {
  const NameIndex index(names);
  Names absent;
  for (const std::string& name : sought) {
    if (index.rows(name).empty()) absent.push_back(name);
  }
  return absent;
}

}  // namespace factome::genome
