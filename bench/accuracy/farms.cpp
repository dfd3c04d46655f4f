// Prints the spike-in study of docs/farms.md. Usage: bench/run accuracy/farms, with FACTOME_DATA
// set.
#include <cstdio>
#include <cstdlib>
#include <factome/farms.hpp>

#include "farms/spike_in.hpp"
#include "suite.hpp"

namespace bench::farms_accuracy {
namespace {

using namespace factome;

void print_all(const Names& /*arguments*/) {
  const char* folder = std::getenv("FACTOME_DATA");
  if (folder == nullptr) throw InvalidInput("set FACTOME_DATA to the folder of published data");
  const SpikeIn data(io::Path(folder) / "data/affy-spikein-u95");
  std::puts(
      "| preset | AUC, low | medium | high | weighted | log2 ratio (truth 1) | excluded by I/NI | "
      "spiked sets kept |");
  std::puts("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
  for (const auto& [preset, chain] : {std::pair{"farms", farms::presets::farms},
                                      {"lfarms", farms::presets::lfarms},
                                      {"rma", farms::presets::rma},
                                      {"mas5", farms::presets::mas5}}) {
    const farms::Result result =
        farms::process(data.scans.intensities, data.chip, {.chain = chain});
    const auto kept = [](const std::vector<farms::SetFit>& sets) {
      return static_cast<double>(std::count_if(sets.begin(), sets.end(), [](const auto& set) {
        return set.call == farms::Call::informative;
      }));
    };
    const SpikeIn::Score score = data.score(result.expression);
    std::printf("| %s | %.3f | %.3f | %.3f | %.3f | %.2f | %.1f%% | %.0f of 16 |\n", preset,
                score.by_level[0], score.by_level[1], score.by_level[2], score.weighted,
                score.mean_ratio,
                100 - 100 * kept(result.sets) / static_cast<double>(result.sets.size()),
                kept(pick(result.sets, data.spiked_sets())));
  }
}

const Suite suite("accuracy/farms", print_all);

}  // namespace
}  // namespace bench::farms_accuracy
