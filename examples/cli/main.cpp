#include <algorithm>
#include <exception>
#include <factome/core/check.hpp>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "commands.hpp"
#include "common/progress.hpp"

namespace {

constexpr int bad_input = 2;
constexpr int other_failure = 1;

int complain(const char* message, int status) {
  std::cerr << "factome: " << message << '\n';
  return status;
}

/// By default glibc returns each large buffer to the system, and the next must fault in anew.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

const CLI::App& last_command(const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  return *command;
}

/// What to say if a word stands where a command should; else empty.
std::string unknown_command(const CLI::App& program) {
  const CLI::App& command = last_command(program);
  const std::vector<std::string> words = command.remaining();
  if (command.get_require_subcommand_min() == 0 || words.empty() || words.front().starts_with('-'))
    return "";
  std::string known;
  for (const CLI::App* choice : command.get_subcommands({}))
    known += factome::text(known.empty() ? "" : ", ", choice->get_name());
  return factome::text('"', words.front(), "\" is not a command; give one of ", known);
}

/// Turns the library's "efa::fit: loading_sd is 0" into "--loading-sd is 0".
std::string with_flag_names(const std::string& message, const CLI::App& program) {
  const std::size_t begin = message.find(": ");
  const std::string place = message.substr(0, begin);
  if (begin == std::string::npos || place.find("::") == std::string::npos ||
      place.find_first_of("/. ") != std::string::npos)
    return message;
  const std::string rest = message.substr(begin + 2);
  const std::size_t end = std::min(rest.find(' '), rest.size());
  std::string flag = "--" + rest.substr(0, end);
  std::replace(flag.begin(), flag.end(), '_', '-');
  return last_command(program).get_option_no_throw(flag) == nullptr ? rest
                                                                    : flag + rest.substr(end);
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App program("Latent-variable models for genomics.", "factome");
  program.set_version_flag("--version", "factome " FACTOME_VERSION);
  program.require_subcommand(1);
  program.option_defaults()->always_capture_default();
  CLI::App& simulate =
      *program.add_subcommand("simulate", "Write simulated input files, and the truth");
  simulate.require_subcommand(1);
  for (const auto& [name, add] : factome::cli::commands()) add(program, simulate);
  program.footer(
      "Example:\n  factome simulate efa -o data\n  factome efa --calls data/calls.tsv --sets "
      "data/sets.gmt -o result");
  simulate.footer("Example:\n  factome simulate dosage -o data");

  factome::cli::catch_interrupts();
  keep_freed_memory();
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (const std::string advice = unknown_command(program); !advice.empty())
      return complain(advice.c_str(), bad_input);
    return program.exit(error) == 0 ? 0 : bad_input;
  } catch (const factome::InvalidInput& error) {
    return complain(with_flag_names(error.what(), program).c_str(), bad_input);
  }
} catch (const std::bad_alloc&) {
  return complain("out of memory; use fewer threads or smaller input", other_failure);
} catch (const std::exception& error) {
  return complain(error.what(), other_failure);
}
