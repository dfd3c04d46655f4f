#include "report/page.hpp"

#include <factome/core/text.hpp>

#include "report/plot/markup.hpp"

namespace factome::cli::report {

void Page::finding(std::string_view sentence) {
  finding_ += (finding_.empty() ? "" : " ") + escaped(sentence);
}

void Page::section(std::string_view heading) { body_ += element("h2", heading) + '\n'; }

void Page::note(std::string_view words) {
  body_ += text("<p class=\"note\">", prose(words), "</p>\n");
}

void Page::figure(std::string_view id, std::string_view subject, std::string_view reading,
                  const std::vector<Plot>& panels) {
  if (panels.empty()) return;
  body_ += text("<figure id=\"", escaped(id), "\"><div class=\"",
                panels.front().wide() ? "wide" : "halves", "\">\n");
  for (const Plot& panel : panels) body_ += panel.svg() + '\n';
  body_ += text("</div><figcaption>", element("b", text("Figure ", ++figures_, ". ", subject, '.')),
                ' ', prose(reading), "</figcaption></figure>\n");
}

}  // namespace factome::cli::report
