#pragma once
#include <algorithm>
#include <compare>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/order.hpp>
#include <initializer_list>
#include <string>
#include <string_view>

namespace factome::genome {

/// ASCII only, so that the result does not depend on the locale.
[[nodiscard]] inline std::string lower_case(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

/// Whether `name` is one of the lower-case `words`, in any letter case.
[[nodiscard]] inline bool is_one_of(std::string_view name,
                                    std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return word.size() == name.size() && word == lower_case(name);
  });
}

[[nodiscard]] inline bool is_digits(std::string_view name) {
  return !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Orders names as people do: s2 before s10. Only equal names tie.
[[nodiscard]] inline std::strong_ordering compare_names(std::string_view a, std::string_view b) {
  const auto digits = [](std::string_view name, std::size_t from) {
    return std::min(name.find_first_not_of("0123456789", from), name.size()) - from;
  };
  for (std::size_t at = 0; at < std::min(a.size(), b.size());) {
    const std::size_t run = digits(a, at);
    const std::size_t other_run = digits(b, at);
    if (run != other_run && run > 0 && other_run > 0) return run <=> other_run;
    const std::size_t length = std::max(std::size_t{1}, std::min(run, other_run));
    if (const int order = a.compare(at, length, b, at, length); order != 0) return order <=> 0;
    at += length;
  }
  return a.size() <=> b.size();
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
