#pragma once
#include <algorithm>
#include <compare>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/order.hpp>
#include <factome/core/text.hpp>
#include <string>
#include <string_view>

namespace factome::genome {

/// Orders names as people do: s2 before s10. Only equal names tie.
[[nodiscard]] inline std::strong_ordering compare_names(std::string_view a, std::string_view b) {
  const std::size_t shared =
      std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  const bool within_number = shared > 0 && is_digits(a.substr(shared - 1, 1));
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  const std::size_t run = leading_digits(a);
  const std::size_t other_run = leading_digits(b);
  if (run != other_run && (within_number || (run > 0 && other_run > 0))) return run <=> other_run;
  return a <=> b;
}

/// The indices that sort `names` by `compare_names`.
[[nodiscard]] inline Indices name_order(const Names& names) {
  return sorted_indices(std::ssize(names), [&](Index a, Index b) {
    return std::is_lt(compare_names(names[a], names[b]));
  });
}

/// The first three names, quoted, for a message.
[[nodiscard]] inline std::string examples(const Names& names) {
  std::string list;
  for (std::size_t index = 0; index < std::min(names.size(), std::size_t{3}); ++index) {
    list += (index == 0 ? "\"" : ", \"") + names[index] + '"';
  }
  return names.size() > 3 ? list + ", ..." : list;
}

}  // namespace factome::genome
