#pragma once
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/plot/plot.hpp"

namespace factome::cli::report {

/// What a command tells. Everything is given as plain text, never as markup.
class Page {
 public:
  void set_title(std::string title) { title_ = std::move(title); }

  /// Adds a sentence to the finding that opens the report.
  void finding(std::string_view sentence);

  void section(std::string_view heading);

  /// Says why a figure is not there, for example.
  void note(std::string_view words);

  /// Nothing without panels.
  /// @param id Its anchor in the page.
  /// @param reading How to read it.
  void figure(std::string_view id, std::string_view subject, std::string_view reading,
              const std::vector<Plot>& panels);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::string& finding_html() const { return finding_; }
  [[nodiscard]] const std::string& body_html() const { return body_; }

 private:
  std::string title_;
  std::string finding_;
  std::string body_;
  int figures_ = 0;
};

}  // namespace factome::cli::report
