#include "report/commands/farms.hpp"

#include <algorithm>
#include <factome/farms.hpp>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "common/run.hpp"
#include "farms/frozen.hpp"
#include "farms/input.hpp"
#include "farms/processed.hpp"
#include "farms/simulate.hpp"
#include "farms/tables.hpp"

namespace factome::cli {
namespace {

constexpr const char* chain_group = "The chain";
constexpr const char* model_group = "FARMS";

struct FarmsArguments {
  CommonArguments common;
  ArrayFiles files;
  std::string model;
  std::string save_model;
  farms::Chain preset;
  farms::Options options;
  bool detection = false;
  bool no_calls = false;
  bool probe_table = false;
};

/// The preset, with the stages that the user has named in place of its own.
farms::Chain chosen_chain(const CLI::App& command, const FarmsArguments& arguments) {
  farms::Chain chain = arguments.preset;
  const auto replace = [&](const char* flag, auto stage) {
    if (command.count(flag) > 0) chain.*stage = arguments.options.chain.*stage;
  };
  replace("--background", &farms::Chain::background);
  replace("--normalisation", &farms::Chain::normalisation);
  replace("--pm-correction", &farms::Chain::pm_correction);
  replace("--summary", &farms::Chain::summary);
  replace("--floor", &farms::Chain::floor);
  replace("--scale-to", &farms::Chain::scale_to);
  return chain;
}

Processed train(Run& run, const CLI::App& command, FarmsArguments& arguments, Arrays& arrays) {
  farms::Options& options = arguments.options;
  options.chain = chosen_chain(command, arguments);
  options.calls = !arguments.no_calls;
  const bool detection = arguments.detection || options.chain.background == farms::Background::mas;
  Path model_file;
  if (!arguments.save_model.empty()) {
    farms::check_freezable(options);
    model_file = run.side_file(arguments.save_model, list_scans(arguments.files.scans).origins);
  }
  const ArrayFiles& files = arguments.files;
  if (files.intensities.empty() && files.cdf.empty())
    throw InvalidInput("farms: give the chip's CDF file or probe map with --cdf");
  arrays = files.intensities.empty()
               ? read_scans(run, files, detection || options.chain.uses_mismatches())
               : read_intensities(run, files);

  options.inspected_probes = probes_to_inspect(run, arrays);
  Processed processed;
  try {
    options.execution = run.execution("Processing");
    if (detection)
      processed.detection = detect(arrays.scans.intensities, arrays.chip, options.execution);
    processed.result = farms::process(std::move(arrays.scans.intensities), arrays.chip, options,
                                      arrays.scans.chip_means);
  } catch (const InvalidSample& fault) {
    locate(fault, arrays.origins[fault.sample()], arrays.chip);
  }
  stop_if_interrupted();
  if (!model_file.empty())
    io::write_file(model_file,
                   farms::to_bytes(farms::freeze(processed.result, arrays.chip, options)));
  if (arguments.probe_table && !processed.result.sets.empty())
    write_probes(run.file("probes.tsv"), arrays.chip, processed.result);
  return processed;
}

Processed reuse(Run& run, const FarmsArguments& arguments, Arrays& arrays) {
  const auto model = farms::model_from_bytes(
      io::InputFile(arguments.model).read_all(io::max_cdf_bytes), arguments.model);
  const bool detection = arguments.detection || model.chain.background == farms::Background::mas;
  if (model.chain.summary == farms::Summary::farms)
    run.warn("the calls are those of the training arrays, and sets that were flat there stay flat");
  return apply_model(run, arguments.files, model, arguments.model, detection, arrays);
}

void run_farms(const CLI::App& command, FarmsArguments& arguments) {
  if (arguments.files.scans.empty() && arguments.files.intensities.empty()) {
    throw InvalidInput("farms: give CEL files or their folder, or --intensities");
  }
  Run run(command, arguments.common, farms_files());
  Arrays arrays;
  const Processed processed = arguments.model.empty() ? train(run, command, arguments, arrays)
                                                      : reuse(run, arguments, arrays);
  const farms::Result& result = processed.result;
  stop_if_interrupted();
  for (const std::string& warning : result.diagnostics.warnings) run.warn(warning);
  write_farms_tables(run, arrays.chip, arrays.names, result, processed.detection);

  Index informative = 0;
  Index flat = 0;
  Index unconverged = 0;
  for (const farms::SetFit& set : result.sets) {
    informative += set.call == farms::Call::informative ? 1 : 0;
    flat += set.flat ? 1 : 0;
    unconverged += set.converged ? 0 : 1;
  }
  run.summary("read")["arrays"] = {{"count", arrays.names.size()},
                                   {"chip", arrays.chip.type},
                                   {"probe_sets", arrays.chip.sets.size()}};
  run.summary("convergence") = {{"stop", name(result.diagnostics.stop)},
                                {"sets_at_max_iterations", unconverged}};
  run.summary("calls") = {{"informative", informative}, {"flat", flat}};
  run.finish(text("Summarised ", arrays.chip.sets.size(), " probe sets on ",
                  counted(std::ssize(arrays.names), "array"),
                  result.sets.empty() ? "" : text(", ", informative, " of them informative")),
             [&](report::Page& page) { report::tell_farms(page, arrays, result); });
}

void add_chain_arguments(CLI::App& command, FarmsArguments& arguments) {
  using namespace farms;
  Chain& chain = arguments.options.chain;
  add_choice<Chain>(command, "--preset", arguments.preset,
                    {{"farms", presets::farms},
                     {"lfarms", presets::lfarms},
                     {"rma", presets::rma},
                     {"mas5", presets::mas5}},
                    "A whole chain; the next options replace its stages")
      ->group(chain_group);
  for (CLI::Option* stage :
       {add_choice<Background>(
            command, "--background", chain.background,
            {{"none", Background::none}, {"rma", Background::rma}, {"mas", Background::mas}},
            "Background correction"),
        add_choice<Normalisation>(command, "--normalisation", chain.normalisation,
                                  {{"quantile", Normalisation::quantile},
                                   {"loess", Normalisation::loess},
                                   {"constant", Normalisation::constant},
                                   {"vsn", Normalisation::vsn},
                                   {"none", Normalisation::none}},
                                  "Normalisation"),
        add_choice<PmCorrection>(command, "--pm-correction", chain.pm_correction,
                                 {{"pm-only", PmCorrection::pm_only},
                                  {"subtract-mm", PmCorrection::subtract_mm},
                                  {"ideal-mm", PmCorrection::ideal_mm}},
                                 "Use of the mismatch probes"),
        add_choice<Summary>(command, "--summary", chain.summary,
                            {{"farms", Summary::farms},
                             {"median-polish", Summary::median_polish},
                             {"biweight", Summary::biweight},
                             {"li-wong", Summary::li_wong},
                             {"average-difference", Summary::average_difference},
                             {"median", Summary::median}},
                            "One value from the probes of a set"),
        command.add_option("--floor", chain.floor, "Raise corrected intensities to this"),
        command.add_option("--scale-to", chain.scale_to,
                           "Trimmed mean of each array's signals; 0 for no scaling")}) {
    stage->default_str("")->group(chain_group);
  }
}

void add_model_arguments(CLI::App& command, FarmsArguments& arguments) {
  farms::Options& options = arguments.options;
  for (CLI::Option* option :
       {command.add_option("--weight", options.weight, "Of the prior on the loadings"),
        command.add_option("--mu", options.mu, "Mean of that prior"),
        add_choice<farms::Centre>(
            command, "--centre", options.centre,
            {{"median", farms::Centre::median}, {"mean", farms::Centre::mean}}, "Of each probe"),
        command.add_flag("--weighted-mean", options.weighted_mean,
                         "Weigh the loadings instead of taking their median"),
        command.add_flag("--laplacian", options.laplacian,
                         "For genes that change in few arrays; its calls are liberal"),
        command.add_flag("--robust", options.robust,
                         "Fill flat sets with a tiny pattern, as the R package does"),
        command.add_option("--max-iterations", options.max_iterations, "Of the EM algorithm"),
        command.add_option("--tolerance", options.tolerance, "On the relative change in the noise"),
        command.add_flag("--no-calls", arguments.no_calls, "No I/NI calls beside another summary"),
        command.add_flag("--probe-table", arguments.probe_table,
                         "Write each probe's loading and noise"),
        command.add_option("--save-model", arguments.save_model, "Freeze the fit in this file")
            ->type_name("MODEL")}) {
    option->group(model_group);
  }
}

void add_farms(CLI::App& program, CLI::App& simulate) {
  const auto arguments = std::make_shared<FarmsArguments>();
  ArrayFiles& files = arguments->files;
  CLI::App& command =
      *program.add_subcommand("farms", "Expression values and I/NI calls from Affymetrix arrays");
  auto* scans =
      add_input(command, "scans", files.scans, "CEL files, or folders of them")->default_str("");
  auto* cdf = add_input(command, "--cdf", files.cdf, "The chip's CDF file, or a probe map");
  auto* matrix = add_input(command, "--intensities", files.intensities,
                           "In their place: raw PM, with each probe's set as its id");
  matrix->excludes(scans)->excludes(cdf);
  add_input(command, "--mismatches", files.mismatches, "Raw MM, likewise")->needs(matrix);
  auto* model = add_input(command, "--model", arguments->model,
                          "Treat each array alone by this frozen model");
  command.add_flag("--mix-chip-types", files.mix_types,
                   "Accept scans of several types of one size");
  command.add_flag("--detection", arguments->detection,
                   "Present and absent calls; on with MAS 5's background");
  add_chain_arguments(command, *arguments);
  add_model_arguments(command, *arguments);
  for (CLI::Option* option : command.get_options()) {
    if (option->get_group() == chain_group || option->get_group() == model_group)
      option->excludes(model);
  }
  add_common_arguments(command, arguments->common);
  command.footer("Example:\n  factome farms --cdf HG-U133A.CDF scans/*.CEL.gz -o result");
  command.callback([&command, arguments] { run_farms(command, *arguments); });
  add_simulate_farms(simulate);
}

const Command farms_command("farms", add_farms);

}  // namespace
}  // namespace factome::cli
