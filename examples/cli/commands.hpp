#pragma once
#include <CLI/CLI.hpp>
#include <map>
#include <string>

namespace factome::cli {

/// Adds a command to `program`, and its simulator to `simulate`.
using AddCommand = void (*)(CLI::App& program, CLI::App& simulate);

inline std::map<std::string, AddCommand>& commands() {
  static std::map<std::string, AddCommand> by_name;
  return by_name;
}

/// Each command's file defines one of these, so that a new command needs no other change.
struct Command {
  Command(const char* name, AddCommand add) noexcept { commands()[name] = add; }
};

}  // namespace factome::cli
