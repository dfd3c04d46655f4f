#pragma once
#include <algorithm>
#include <charconv>
#include <cmath>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace factome::cfa::detail {

inline std::string quoted_list(const Names& names) {
  constexpr std::size_t most = 12;
  std::string list;
  for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
    list += text(index == 0 ? "\"" : ", \"", names[index], '"');
  }
  return names.size() > most ? list + ", ..." : list;
}

/// Reads a formula such as "(CP70 + C30) / 2 - A2780" into a weight for each sample. Names may hold
/// spaces and signs, as "wild type" and "ApoAI-/-" do, so the longest that fits is taken.
class ContrastParser {
 public:
  ContrastParser(std::string_view formula, const Names& samples)
      : formula_(formula), rest_(formula), samples_(samples) {}

  Vector<double> weights() {
    Vector<double> total = Vector<double>::Zero(std::ssize(samples_));
    std::vector<Vector<double>> outer;  // The sums that open brackets have interrupted.
    std::vector<double> multipliers;
    for (double sign = take('-') ? -1 : 1;;) {
      const double multiplier = sign * leading_number();
      Vector<double> term = Vector<double>::Zero(total.size());
      if (const auto sample = take_sample()) {
        term(*sample) = multiplier;
      } else if (take('(')) {
        outer.push_back(std::exchange(total, term));
        multipliers.push_back(multiplier);
        sign = take('-') ? -1 : 1;
        continue;
      } else {
        expected(text("one of the samples ", quoted_list(samples_)));
      }
      total += term * trailing_numbers();
      for (; !outer.empty() && take(')'); outer.pop_back(), multipliers.pop_back()) {
        total = outer.back() + total * (multipliers.back() * trailing_numbers());
      }
      sign = take('-') ? -1 : 1;
      if (sign > 0 && !take('+')) break;
    }
    if (!outer.empty() || !rest_.empty()) expected(outer.empty() ? "+ or -" : "+, - or )");
    return total;
  }

 private:
  [[noreturn]] void expected(const std::string& what) const {
    Check{text("contrast \"", formula_, '"')}.fail(
        "expected ", what, rest_.empty() ? " at the end" : text(" at \"", rest_, '"'),
        R"(; write it like "A - B" or "(A + B) / 2 - C")");
  }

  static std::string_view after_spaces(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  }

  bool take(char symbol) {
    rest_ = after_spaces(rest_);
    const bool found = rest_.starts_with(symbol);
    if (found) rest_ = after_spaces(rest_.substr(1));
    return found;
  }

  std::optional<Index> take_sample() {
    std::optional<Index> best;
    for (Index sample = 0; sample < std::ssize(samples_); ++sample) {
      const std::string& name = samples_[sample];
      if (!rest_.starts_with(name) || (best && samples_[*best].size() > name.size())) continue;
      const std::string_view next = after_spaces(rest_.substr(name.size()));
      if (next.empty() || next.find_first_of("+-*/)") == 0) best = sample;
    }
    if (best) rest_.remove_prefix(samples_[*best].size());
    return best;
  }

  std::optional<double> take_number() {
    double value = 0;
    const char* const first = rest_.data();
    const auto [end, error] = std::from_chars(first, first + rest_.size(), value);
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    rest_.remove_prefix(end - first);
    return value;
  }

  /// As in "0.5 * A". A number without a star may be a name.
  double leading_number() {
    const std::string_view before = rest_;
    if (const auto number = take_number(); number && take('*')) return *number;
    rest_ = before;
    return 1;
  }

  /// As in "A / 3 * 2".
  double trailing_numbers() {
    for (double product = 1;;) {
      const bool divides = take('/');
      if (!divides && !take('*')) return product;
      const std::string_view before = rest_;
      const double number = take_number().value_or(0);
      if (number == 0) {
        rest_ = before;
        expected("a number other than 0");
      }
      product = divides ? product / number : product * number;
    }
  }

  std::string_view formula_;
  std::string_view rest_;
  const Names& samples_;
};

}  // namespace factome::cfa::detail
