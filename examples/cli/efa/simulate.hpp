#pragma once
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <factome/efa/simulate.hpp>
#include <factome/io.hpp>
#include <memory>
#include <string>
#include <vector>

#include "common/numbered.hpp"
#include "common/run.hpp"
#include "efa/input.hpp"
#include "efa/tables.hpp"

namespace factome::cli {

struct SimulateEfaArguments {
  CommonArguments common;
  efa::SimulationOptions options{.features = 400, .samples = 60, .noise = 0.3};
  Index states = 3;
  Index sets = 10;
};

/// Half of the sets are drawn from the features that follow the factors, and half from the rest.
inline std::vector<genome::GeneSet> planted_sets(const SimulateEfaArguments& arguments,
                                                 const Names& ids) {
  const Index driven_features = arguments.options.features - arguments.options.null_features;
  Random random(arguments.common.seed, key_of("sets"));
  std::vector<genome::GeneSet> sets;
  for (Index set = 0; set < arguments.sets; ++set) {
    const bool driven = set % 2 == 0 || arguments.options.null_features == 0;
    Indices rows = random.permutation(driven ? driven_features : arguments.options.null_features);
    rows.resize(std::min(std::ssize(rows), 21 + random.below(40)));
    for (Index& row : rows) row += driven ? 0 : driven_features;
    sets.push_back({text(driven ? "driven" : "noise", set + 1), "simulated", pick(ids, rows)});
  }
  return sets;
}

inline void simulate_efa(const CLI::App& command, SimulateEfaArguments& arguments) {
  constexpr std::array<efa::States, 5> by_count{{{0, 1}, {-1, 1}, {-1, 2}, {-2, 2}, {-2, 3}}};
  efa::SimulationOptions& options = arguments.options;
  options.states = by_count.at(arguments.states - 2);
  options.null_features = arguments.sets > 1 ? options.features / 2 : 0;
  options.seed = arguments.common.seed;
  Names files;
  for (int call = options.states.lowest; call <= options.states.highest; ++call) {
    files.push_back(text(options.states.name(call), ".tsv"));
  }
  files.insert(files.end(),
               {"calls.tsv", "probes.tsv", "sets.gmt", "true_scores.tsv", "true_parameters.tsv"});
  Run run(command, arguments.common, files);

  const auto truth = efa::simulate(options);
  const Names ids = numbered("probe", options.features);
  const Names samples = numbered("sample", options.samples);
  for (std::size_t state = 0; state < truth.probabilities.size(); ++state) {
    io::write_matrix(run.file(files[state]), truth.probabilities[state], ids, samples);
  }
  io::write_matrix(run.file("calls.tsv"), truth.codes, ids, samples);
  io::write_gmt(run.file("sets.gmt"), planted_sets(arguments, ids));
  io::write_matrix(run.file("true_scores.tsv"), truth.scores, samples,
                   numbered("factor", options.factors));

  genome::Annotation probes{ids, {}, numbered("GENE", options.features)};
  Matrix<double> parameters(options.features, options.states.aberrant() * (options.factors + 1));
  for (Index row = 0; row < options.features; ++row) {
    probes.loci.push_back({text(1 + 22 * row / options.features), 1000 * row + 1, 1000 * row + 60});
    parameters.row(row) = parameter_row(truth.model, row, options.factors);
  }
  io::write_annotation(run.file("probes.tsv"), probes);
  io::write_matrix(run.file("true_parameters.tsv"), parameters, ids,
                   parameter_names(options.states, options.factors));
  run.finish(text("Simulated ", options.features, " features in ", options.samples, " samples"));
}

inline void add_simulate_efa(CLI::App& simulate) {
  const auto arguments = std::make_shared<SimulateEfaArguments>();
  efa::SimulationOptions& options = arguments->options;
  CLI::App& command = *simulate.add_subcommand("efa", "Calls that follow hidden factors");
  command.add_option("--features", options.features, "Probes or genes");
  command.add_option("--samples", options.samples, "Samples");
  command.add_option("--factors", options.factors, "Hidden factors");
  command.add_option("--states", arguments->states, "States, normal included")
      ->check(CLI::Range(2, 6));
  command
      .add_option("--sets", arguments->sets,
                  "Gene sets; with more than one, half of the sets and features are noise")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--noise", options.noise, "Of a measurement, where states are 1 apart");
  command.add_option("--missing", options.missing, "Share of missing cells");
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome simulate efa --features 1000 --samples 100 -o data");
  command.callback([&command, arguments] { simulate_efa(command, *arguments); });
}

}  // namespace factome::cli
