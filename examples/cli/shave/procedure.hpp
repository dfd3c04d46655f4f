#pragma once
#include <CLI/CLI.hpp>
#include <array>
#include <factome/shaving/options.hpp>
#include <optional>
#include <string>

#include "common/arguments.hpp"

// --method and --algorithm select a preset, and the other options change parts of it.

namespace factome::cli::shave {

struct ProcedureArguments {
  int algorithm = 0;
  std::optional<bool> refit;
  std::optional<shaving::Score> score;
  std::optional<double> keep;
  std::optional<Index> components;
  shaving::Procedure rest;  ///< The parts on which the presets of one method agree.
};

inline void add_procedure_arguments(CLI::App& command, ProcedureArguments& arguments) {
  using shaving::Angle, shaving::Choice, shaving::Method, shaving::Score;
  using stats::Contrast, stats::IcaSolver;
  shaving::Procedure& rest = arguments.rest;
  add_choice<Method>(command, "--method", rest.method,
                     {{"ica", Method::ica}, {"pca", Method::pca}, {"gsvd", Method::gsvd}},
                     "Where the direction across samples comes from");
  auto* algorithm =
      add_choice<int>(command, "--algorithm", arguments.algorithm, {{"1", 1}, {"2", 2}, {"3", 3}},
                      "The paper's loop, shaving by copy number (1), expression (2) or both (3)")
          ->default_str("");
  add_choice<std::optional<bool>>(command, "--refit", arguments.refit,
                                  {{"yes", true}, {"no", false}},
                                  "Find a new direction in each round")
      ->default_str("");
  add_choice<std::optional<Score>>(command, "--score", arguments.score,
                                   {{"joint", Score::joint},
                                    {"copy-number", Score::copy_number},
                                    {"expression", Score::expression},
                                    {"alternating", Score::alternating}},
                                   "The projection by which genes are shaved")
      ->default_str("")
      ->excludes(algorithm);
  command.add_option("--keep", arguments.keep,
                     "Share of genes that survives a round: 0.95, or 0.9 for pca");
  command.add_option("--components", arguments.components, "Of ICA: 10, or 20 with --algorithm");
  add_choice<Choice>(command, "--choice", rest.choice,
                     {{"coupling", Choice::coupling}, {"variance", Choice::variance}},
                     "Which independent component to follow");
  add_choice<IcaSolver>(command, "--solver", rest.solver,
                        {{"picard", IcaSolver::picard},
                         {"symmetric", IcaSolver::symmetric},
                         {"deflation", IcaSolver::deflation}},
                        "Of ICA; the last two are FastICA");
  add_choice<Contrast>(
      command, "--contrast", rest.contrast,
      {{"logcosh", Contrast::logcosh}, {"exp", Contrast::exp}, {"cube", Contrast::cube}},
      "Of FastICA");
  command.add_option("--tolerance", rest.tolerance, "Of ICA");
  command.add_option("--max-iterations", rest.max_iterations, "Of ICA, in each round");
  add_choice<Angle>(command, "--angle", rest.angle,
                    {{"copy-number", Angle::copy_number},
                     {"expression", Angle::expression},
                     {"shared", Angle::shared}},
                    "Which GSVD component to follow");
}

inline void refuse_foreign_options(const CLI::App& command, shaving::Method method) {
  for (const char* flag :
       {"--components", "--choice", "--solver", "--contrast", "--tolerance", "--max-iterations"}) {
    if (method != shaving::Method::ica && command.count(flag) > 0) {
      Check{flag}.fail("applies to --method ica only; leave it out");
    }
  }
  if (method != shaving::Method::gsvd && command.count("--angle") > 0) {
    Check{"--angle"}.fail("applies to the GSVD only; add --method gsvd");
  }
}

inline shaving::Procedure procedure_of(const CLI::App& command,
                                       const ProcedureArguments& arguments) {
  shaving::Procedure procedure = arguments.rest;
  refuse_foreign_options(command, procedure.method);
  shaving::Procedure preset =
      std::array{shaving::stable, shaving::algorithm_1, shaving::algorithm_2, shaving::algorithm_3}
          .at(arguments.algorithm);
  if (procedure.method != shaving::Method::ica && arguments.algorithm == 0) {
    preset =
        procedure.method == shaving::Method::pca ? shaving::pca : shaving::gsvd_at(procedure.angle);
  }
  procedure.refit = arguments.refit.value_or(preset.refit);
  procedure.score = arguments.score.value_or(preset.score);
  procedure.keep = arguments.keep.value_or(preset.keep);
  procedure.components = arguments.components.value_or(preset.components);
  return procedure;
}

}  // namespace factome::cli::shave
