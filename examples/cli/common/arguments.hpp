#pragma once
#include <CLI/CLI.hpp>
#include <cstdint>
#include <factome/io/cells.hpp>
#include <string>
#include <utility>
#include <vector>

#include "common/result_folder.hpp"

namespace factome::cli {

/// What every command takes.
struct CommonArguments {
  std::string output;
  int threads = 0;
  std::uint64_t seed = 1;
  double max_memory = 0;
  bool timings = false;
  bool quiet = false;
  bool force = false;
  bool no_report = false;
  std::string id_map;
  std::string aliases;
  bool numbered_autosomes = false;
};

/// Options of this group cannot change a result, so summary.json leaves them out.
inline constexpr const char* running_group = "Running";

inline void add_common_arguments(CLI::App& command, CommonArguments& arguments) {
  command.add_option("--seed", arguments.seed, "Seed of all random numbers");
  command.add_option("-o,--output", arguments.output, "Folder for the result")
      ->required()
      ->type_name("DIR")
      ->group(running_group);
  command.add_option("--threads", arguments.threads, "Threads; 0 for all cores")
      ->check(CLI::Range(0, 4096).description(""))
      ->group(running_group);
  command
      .add_option("--max-memory", arguments.max_memory,
                  "Refuse a job that needs more; 0 for the machine's memory")
      ->type_name("GB")
      ->check(CLI::NonNegativeNumber.description(""))
      ->group(running_group);
  command.add_flag("--timings", arguments.timings, "Print how long each stage took")
      ->group(running_group);
  command.add_flag("--force", arguments.force, "Replace an earlier result")->group(running_group);
  command.add_flag("--quiet", arguments.quiet, "Print errors only")->group(running_group);
  command.add_flag("--no-report", arguments.no_report, "Write the tables only")
      ->group(running_group);
}

/// Inputs are known by their type name, so that no command can forget to protect one.
template <class Paths>
  requires std::same_as<Paths, std::string> || std::same_as<Paths, Names>
CLI::Option* add_input(CLI::App& command, const std::string& name, Paths& path,
                       const std::string& help) {
  const auto named = [](const std::string& value) {
    return std::string(value.empty() ? "the file name is empty" : "");
  };
  return command.add_option(name, path, help)->type_name("FILE")->check(named)->group("Input");
}

/// For commands that join files by the names of samples, genes and chromosomes.
inline void add_naming_arguments(CLI::App& command, CommonArguments& arguments) {
  add_input(command, "--id-map", arguments.id_map,
            "Two columns: a sample's name in a file, and the name to use");
  add_input(command, "--aliases", arguments.aliases,
            "Two columns: an old gene symbol, and the current one");
  command.add_flag("--numbered-autosomes", arguments.numbered_autosomes,
                   "Chromosomes 23 to 26 are not the human X, Y and MT");
}

/// An option for a whole number that is refused at once if it is below `least`.
inline CLI::Option* add_count(CLI::App& command, const std::string& name, Index& count, Index least,
                              const std::string& help) {
  const auto enough = [least](const std::string& word) {
    const double value = io::parse_number(word).value_or(infinity);
    return value < static_cast<double>(least) ? text("is ", word, ", but must be at least ", least)
                                              : "";
  };
  return command.add_option(name, count, help)->check(enough);
}

/// Refuses an option that was given although it would have no effect.
inline void refuse_if_idle(const CLI::App& command, const std::string& name, bool idle,
                           std::string_view circumstance) {
  if (idle && command.count(name) > 0)
    throw InvalidInput(text(name, " has no effect ", circumstance, "; leave it out"));
}

inline std::vector<Path> inputs_of(const CLI::App& command) {
  std::vector<Path> inputs;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_type_name() != "FILE") continue;
    inputs.insert(inputs.end(), option->results().begin(), option->results().end());
  }
  return inputs;
}

/// An option that takes one of several words; the first is the default.
template <std::semiregular Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  Names words;
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&value, choices](const std::string& word) {
    for (const auto& choice : choices) {
      if (choice.first == word) value = choice.second;
    }
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->default_str(words.front());
}

/// Every option that bears on the result, with the value given or its default.
inline Json options_of(const CLI::App& command) {
  Json options = Json::object();
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group() == running_group || option == command.get_help_ptr()) continue;
    const std::string value =
        option->empty() ? option->get_default_str() : option->results().back();
    Json& entry = options[option->get_single_name()];
    if (option->get_expected_min() == 0) {
      entry = option->count() > 0;
    } else if (option->get_items_expected_max() > 1) {
      entry = option->results();
    } else if (option->get_type_name() != "FILE" && io::is_number(value) && Json::accept(value)) {
      entry = Json::parse(value);
    } else if (!value.empty()) {
      entry = value;
    }
  }
  return options;
}

}  // namespace factome::cli
