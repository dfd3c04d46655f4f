#pragma once
#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace factome {

template <class Type>
concept Printable = std::convertible_to<const Type&, std::string_view> || std::integral<Type> ||
                    std::floating_point<Type>;

/// Appends a number with so many significant digits, the same in every locale.
inline void append_number(std::string& out, double value, int digits) {
  std::array<char, 32> buffer{};
  char* const first = buffer.data();
  out.append(
      first,
      std::to_chars(first, first + buffer.size(), value, std::chars_format::general, digits).ptr);
}

template <Printable Part>
void append(std::string& out, const Part& part) {
  if constexpr (std::floating_point<Part>) {
    append_number(out, part, 6);
  } else if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
    out += std::to_string(part);
  } else {
    out += part;
  }
}

/// Joins words and numbers into a message.
template <Printable... Parts>
[[nodiscard, gnu::cold]] std::string text(const Parts&... parts) {
  std::string joined;
  (append(joined, parts), ...);
  return joined;
}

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

[[nodiscard]] inline std::size_t leading_digits(std::string_view name) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return std::find_if_not(name.begin(), name.end(), is_digit) - name.begin();
}

[[nodiscard]] inline bool is_digits(std::string_view name) {
  return !name.empty() && leading_digits(name) == name.size();
}

}  // namespace factome
