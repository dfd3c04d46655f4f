#pragma once
#include <array>
#include <charconv>
#include <concepts>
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

}  // namespace factome
