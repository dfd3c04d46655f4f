#pragma once
#include <concepts>
#include <cstddef>
#include <vector>

namespace factome {

/// Visits the items in order, for a loop that stores at the addresses that they hold. Where no load
/// may pass a store of unknown address, a plain loop waits for every item; this waits once for
/// four.
template <std::copyable Item, std::invocable<Item> Visit>
[[gnu::flatten]] void visit_loading_ahead(const std::vector<Item>& items, const Visit& visit) {
  const Item* item = items.data();
  std::size_t left = items.size();
  for (; left >= 4; left -= 4, item += 4) {
    const Item first = item[0];
    const Item second = item[1];
    const Item third = item[2];
    const Item fourth = item[3];
    visit(first);
    visit(second);
    visit(third);
    visit(fourth);
  }
  for (; left > 0; --left, ++item) visit(*item);
}

}  // namespace factome
