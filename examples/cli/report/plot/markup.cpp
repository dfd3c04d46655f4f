#include "report/plot/markup.hpp"

#include <algorithm>
#include <cmath>
#include <factome/core/text.hpp>
#include <vector>

namespace factome::cli::report {

namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::string escaped(std::string_view words) {
  std::string safe;
  for (const char byte : words) {
    switch (byte) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view words) {
  return text('<', tag, '>', escaped(words), "</", tag, '>');
}

std::string prose(std::string_view words) {
  std::string html;
  for (std::size_t space = words.find(" --"); space != std::string_view::npos;
       space = words.find(" --")) {
    const std::size_t end =
        std::min(words.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", space + 1), words.size());
    html += escaped(words.substr(0, space + 1)) +
            element("code", words.substr(space + 1, end - space - 1));
    words.remove_prefix(end);
  }
  return html + escaped(words);
}

std::string shortened(std::string_view words, std::size_t most) {
  if (words.size() <= most) return std::string(words);
  std::vector<std::size_t> starts;
  for (std::size_t place = 0; place < words.size(); ++place) {
    if (starts_character(words[place])) starts.push_back(place);
  }
  if (starts.size() <= most) return std::string(words);
  const std::size_t tail = 1 + most / 3;
  return text(words.substr(0, starts[most - tail - 1]), "…",
              words.substr(starts[starts.size() - tail]));
}

double width_of(std::string_view words, double size) {
  double ems = 0;
  for (const char byte : words) {
    if (starts_character(byte)) ems += byte >= 'A' && byte <= 'Z' ? 0.72 : 0.6;
  }
  return ems * size;
}

std::string rounded(double value, int digits) {
  if (std::isnan(value)) return "NA";
  if (std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e12)
    return std::to_string(std::llround(value));
  std::string number;
  append_number(number, value + 0, digits);  // Adding 0 turns -0 into 0.
  return number;
}

std::string pixels(double value) {
  const long long tenths = std::llround(std::abs(value) * 10);
  std::string number = (value < 0 ? "-" : "") + std::to_string(tenths / 10);
  if (tenths % 10 != 0) number += {'.', static_cast<char>('0' + tenths % 10)};
  return number;
}

std::string at(double x, double y, std::string_view prefix) {
  return text(' ', prefix, "x=\"", pixels(x), "\" ", prefix, "y=\"", pixels(y), '"');
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view words,
                    std::string_view attributes) {
  return text("<text", at(x, y), " text-anchor=\"", anchor, '"', attributes, '>', escaped(words),
              "</text>");
}

std::string stroke(std::string_view path, std::string_view colour, std::string_view attributes) {
  return text(R"(<path fill="none" stroke=")", colour, "\" d=\"", path, '"', attributes, "/>");
}

std::string step(char command, double x, double y) { return command + pixels(x) + ',' + pixels(y); }

}  // namespace factome::cli::report
