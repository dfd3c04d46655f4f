#pragma once
#include <CLI/CLI.hpp>

namespace factome::cli {

// Each adds a command to `program`, and its simulator to `simulate`.
void add_dlmm(CLI::App& program, CLI::App& simulate);
void add_efa(CLI::App& program, CLI::App& simulate);

}  // namespace factome::cli
