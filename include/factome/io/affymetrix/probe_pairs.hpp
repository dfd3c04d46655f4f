#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/genome/chip.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace factome::io::detail {

/// A cell as a CDF file lists it. The cells of one atom form a pair.
struct ListedCell {
  Index atom = 0;
  bool mismatch = false;
  genome::Cell cell;
};

/// A perfect match has the complement of the target's base.
inline bool is_mismatch(char probe_base, char target_base) {
  constexpr std::string_view bases = "ACGTacgt";
  const std::size_t probe = bases.find(probe_base);
  const std::size_t target = bases.find(target_base);
  return probe == std::string_view::npos || target == std::string_view::npos ||
         probe % 4 + target % 4 != 3;
}

inline void add_probe_set(const Check& check, std::string name, std::vector<ListedCell>& cells,
                          genome::Chip& chip) {
  const auto before = [](const ListedCell& a, const ListedCell& b) {
    return std::tie(a.atom, a.mismatch, a.cell.y, a.cell.x) <
           std::tie(b.atom, b.mismatch, b.cell.y, b.cell.x);
  };
  if (!std::is_sorted(cells.begin(), cells.end(), before))
    std::sort(cells.begin(), cells.end(), before);
  const std::size_t known = chip.pm.size();
  for (std::size_t item = 0; item < cells.size(); ++item) {
    const auto& [atom, mismatch, cell] = cells[item];
    if (cell.x >= chip.width || cell.y >= chip.height) {
      check.fail("probe set \"", name, "\" has a cell at (", cell.x, ", ", cell.y,
                 "), outside the chip; the file is damaged, so download or copy it again");
    }
    if (!mismatch) {
      chip.pm.push_back(cell);
    } else if (item > 0 && cells[item - 1].atom == atom && !cells[item - 1].mismatch) {
      chip.mm.push_back(cell);
    }
  }
  if (chip.pm.size() == known) return;  // Controls of mismatches alone measure no gene.
  chip.sizes.push_back(static_cast<Index>(chip.pm.size() - known));
  chip.sets.push_back(std::move(name));
}

[[noreturn]] inline void refuse_unit_type(const Check& check, Index type) {
  check.fail("has a unit of type ", type,
             ", as genotyping and resequencing chips do; give the CDF of an expression chip");
}

}  // namespace factome::io::detail
