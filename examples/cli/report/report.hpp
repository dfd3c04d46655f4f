#pragma once
#include <functional>
#include <string>
#include <vector>

#include "common/result_folder.hpp"

namespace factome::cli::report {

inline constexpr const char* file_name = "report.html";

/// Only declared, so that a change to the plotting layer does not recompile the models.
class Page;

/// Writes a command's finding and figures on the page.
using Story = std::function<void(Page&)>;

/// The whole document: the story, with the warnings, the top of each table and the summary.
std::string render(const Story& story, const Json& summary, const std::vector<Path>& tables);

}  // namespace factome::cli::report
