// One libFuzzer target for each reader; the program's name, fuzz_PARSER, selects it.
// A reader may only return, or throw InvalidInput.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <factome/farms/model_file.hpp>
#include <factome/genome/segments_to_genes.hpp>
#include <factome/io.hpp>
#include <functional>
#include <map>

namespace {

using namespace factome;

using Parser = std::function<void(const io::Path&)>;

/// With the checksum mended, so that the fuzzer gets past it.
void read_model(const io::Path& path) {
  std::string bytes = io::InputFile(path).read_all(1 << 20);
  store(bytes, key_of(bytes));
  const farms::FrozenModel model = farms::model_from_bytes(bytes, "model");
  if (model.calibration.pm_target.size() == 0) return;
  static_cast<void>(
      farms::apply(model, Vector<double>::LinSpaced(model.calibration.pm_target.size(), 1, 99)));
}

void place_segments(const io::Path& path) {
  genome::Segments segments = io::read_segments(path);
  genome::centre(segments);
  static_cast<void>(genome::segments_to_genes(segments, {{"1", 5, 50}, {"X", 1, 9}}));
}

void read_samples(const io::Path& path) {
  static_cast<void>(io::read_targets(path));
  static_cast<void>(io::read_name_map(path));
}

const Parser* parser = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
  static const std::map<std::string, Parser> parsers{
      {"fuzz_annotation", [](const io::Path& path) { return io::read_annotation(path); }},
      {"fuzz_cel", io::read_cel},
      {"fuzz_chip", io::read_chip},
      {"fuzz_gal", io::read_gal},
      {"fuzz_gmt", io::read_gmt},
      {"fuzz_imagene", [](const io::Path& path) { return io::read_arrays({{path, path}}); }},
      {"fuzz_samples", read_samples},
      {"fuzz_scanners", [](const io::Path& path) { return io::read_arrays({{path}}); }},
      {"fuzz_matrix", [](const io::Path& path) { return io::read_matrix(path); }},
      {"fuzz_model", read_model},
      {"fuzz_segments", place_segments},
  };
  parser = &parsers.at(io::Path(**argv).filename());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) < 0) std::abort();
  try {
    (*parser)(text("/proc/self/fd/", file));
  } catch (const InvalidInput&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
