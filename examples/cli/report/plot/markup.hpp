#pragma once
#include <cstddef>
#include <string>
#include <string_view>

// Text and numbers as they stand in HTML and SVG.

namespace factome::cli::report {

/// Safe between tags and in a quoted attribute. All text reaches a page through here.
std::string escaped(std::string_view words);

/// `<tag>words</tag>`, with the words escaped.
std::string element(std::string_view tag, std::string_view words);

/// Escaped, with options such as --size set as code, so that no line breaks within them.
std::string prose(std::string_view words);

/// At most so many characters. The middle goes, since names tend to differ at their ends.
std::string shortened(std::string_view words, std::size_t most);

/// An estimate in pixels, on the wide side: the reader's font is not known.
double width_of(std::string_view words, double size);

/// With so many significant digits, or "NA".
std::string rounded(double value, int digits = 2);

/// To a tenth of a pixel.
std::string pixels(double value);

/// ` x="1" y="2"`, with the given prefix to each name.
std::string at(double x, double y, std::string_view prefix = "");

/// A `<text>` that is anchored at its "start", "middle" or "end".
std::string text_at(double x, double y, std::string_view anchor, std::string_view words,
                    std::string_view attributes = "");

/// A `<path>` of straight lines without a fill.
std::string stroke(std::string_view path, std::string_view colour,
                   std::string_view attributes = "");

/// "M1,2" or "L1,2".
std::string step(char command, double x, double y);

}  // namespace factome::cli::report
