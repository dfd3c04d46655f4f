#pragma once
#include <CLI/CLI.hpp>
#include <factome/core/execution.hpp>
#include <iostream>
#include <string>
#include <utility>

#include "common/arguments.hpp"
#include "common/findings.hpp"
#include "common/progress.hpp"
#include "common/read_once.hpp"
#include "common/result_folder.hpp"
#include "common/stopwatch.hpp"
#include "report/report.hpp"

namespace factome::cli {

/// One run of a command: its folder, its summary and what it tells the user.
class Run {
 public:
  /// @param files Every file that the command may write, apart from the summary and the report.
  Run(const CLI::App& command, const CommonArguments& arguments, Names files)
      : arguments_(arguments),
        reports_(!arguments.no_report && !simulates(command)),
        inputs_(inputs_of(command)),
        folder_(arguments.output, with_report(std::move(files)), inputs_, arguments.force) {
    summary_["program"] = "factome";
    summary_["version"] = FACTOME_VERSION;
    summary_["command"] = (simulates(command) ? "simulate " : "") + command.get_name();
    summary_["options"] = options_of(command);
  }

  /// A section of summary.json. The reference is valid until another section is added.
  Json& summary(const std::string& section) { return summary_[section]; }

  [[nodiscard]] const CommonArguments& arguments() const { return arguments_; }

  [[nodiscard]] int threads() const { return arguments_.threads; }

  [[nodiscard]] bool reports() const { return reports_; }

  ReadOnce& read_once() { return read_once_; }

  Path file(const std::string& name) { return folder_.file(name); }

  /// @param more_inputs Those that the options do not name, such as the files in a folder.
  Path side_file(const Path& target, const Names& more_inputs) {
    inputs_.insert(inputs_.end(), more_inputs.begin(), more_inputs.end());
    return folder_.side_file(target, inputs_, arguments_.force);
  }

  /// Names the work from here on, for --timings.
  void stage(const std::string& label) { stopwatch_.begin(label); }

  /// For a stage that begins now.
  [[nodiscard]] Execution execution(const std::string& label) {
    stage(label);
    return {arguments_.threads, ProgressLine(label, arguments_.quiet), 1e9 * arguments_.max_memory};
  }

  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  void finish(const std::string& outcome, const report::Story& story = {}) {
    stop_if_interrupted();
    summary_["warnings"] = warnings_;
    if (reports_) {
      stage("Drawing the report");
      const std::string page = report::render(story, summary_, folder_.files());
      io::write_file(file(report::file_name), page);
    }
    stage("Publishing");
    stop_if_interrupted();
    folder_.publish(summary_);
    if (arguments_.timings) stopwatch_.print(std::cerr);
    if (arguments_.quiet) return;
    constexpr std::size_t most_shown = 10;
    for (std::size_t index = 0; index < std::min(warnings_.size(), most_shown); ++index) {
      std::cerr << "warning: " << warnings_[index] << '\n';
    }
    if (warnings_.size() > most_shown) {
      std::cerr << "summary.json lists all " << warnings_.size() << " warnings\n";
    }
    std::cout << outcome << "; see " << arguments_.output << '\n';
  }

 private:
  static bool simulates(const CLI::App& command) {
    return command.get_parent()->get_parent() != nullptr;
  }

  [[nodiscard]] Names with_report(Names files) const {
    if (reports_) files.emplace_back(report::file_name);
    return files;
  }

  const CommonArguments& arguments_;
  bool reports_;
  std::vector<Path> inputs_;
  ResultFolder folder_;
  ReadOnce read_once_;
  Json summary_;
  Names warnings_;
  Stopwatch stopwatch_;
};

}  // namespace factome::cli
