#pragma once
#include <factome/genome/annotation.hpp>
#include <factome/genome/name_index.hpp>

namespace factome::genome {

/// Pairs of names: `from[k]` stands for `to[k]`.
struct NameMap {
  Names from;
  Names to;
};

/// Replaces each name that the map knows in one way only, unless it is itself among the map's
/// results, as a current symbol is. Returns how many changed.
inline Index rename(Names& names, const NameMap& map) {
  const NameIndex old_names(map.from);
  const NameIndex new_names(map.to);
  Index changed = 0;
  for (std::string& name : names) {
    const Indices& rows = old_names.rows(name);
    const auto agrees = [&](Index row) { return map.to[row] == map.to[rows.front()]; };
    if (rows.empty() || !new_names.rows(name).empty() ||
        !std::all_of(rows.begin(), rows.end(), agrees))
      continue;
    name = map.to[rows.front()];
    ++changed;
  }
  return changed;
}

/// Brings old symbols up to date, also where the id is the only symbol. Ids never change.
inline Index update_symbols(Annotation& genes, const NameMap& aliases) {
  Names symbols = genes.symbols;
  for (std::size_t row = 0; row < symbols.size(); ++row) {
    if (symbols[row].empty()) symbols[row] = genes.ids[row];
  }
  const Index changed = rename(symbols, aliases);
  for (std::size_t row = 0; row < symbols.size(); ++row) {
    if (symbols[row] != genes.ids[row]) genes.symbols[row] = symbols[row];
  }
  return changed;
}

}  // namespace factome::genome
