#pragma once
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <factome/core/matrix.hpp>
#include <factome/core/text.hpp>
#include <fstream>
#include <functional>
#include <string>

#include "suite.hpp"

namespace bench {

/// Returns any number from its result, so that the work is not optimised away.
using Job = std::function<double()>;

/// A field of /proc/self/status, in megabytes.
inline double process_megabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word && word != field;) {
  }
  status >> kilobytes;
  return kilobytes / 1000;
}

/// The job that runs now. Google Benchmark calls a case several times, and inputs are slow to make.
struct PreparedJob {
  std::string name;
  Job job;
  double megabytes_before = 0;

  void prepare(const std::string& wanted, const std::function<Job()>& make) {
    if (wanted == name) return;
    job = {};
    malloc_trim(0);
    megabytes_before = process_megabytes("RssAnon:") + process_megabytes("RssFile:");
    job = make();
    name = wanted;
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  }
};

/// Times the job that `make` returns, and notes its peak memory with its input.
/// @param work Operations or bytes of one run, if their rate is wanted.
inline void add_prepared(const std::string& name, const std::function<Job()>& make,
                         double work = 0) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    static PreparedJob present;
    present.prepare(name, make);
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(present.job());
    state.counters["MB"] = process_megabytes("VmHWM:") - present.megabytes_before;
    if (work > 0) state.counters["rate"] = {work, benchmark::Counter::kIsIterationInvariantRate};
  })->Unit(benchmark::kMillisecond);
}

inline void add(const std::string& name, const Job& job) {
  add_prepared(name, [job] { return job; });
}

struct Shape {
  factome::Index features;
  factome::Index samples;
};

struct Sizes {
  Shape tiny;
  Shape usual;
};

/// Times a job when it is tiny, when usual, at ten times the usual features and samples, and
/// "beyond" at a hundred times the features.
inline void survey(const std::string& name, Sizes sizes, const std::function<Job(Shape)>& make) {
  const auto add_size = [&](const char* size, Shape shape) {
    add_prepared(factome::text(name, '/', size, ':', shape.features, 'x', shape.samples),
                 [=] { return make(shape); });
  };
  add_size("tiny", sizes.tiny);
  add_size("usual", sizes.usual);
  add_size("features", {10 * sizes.usual.features, sizes.usual.samples});
  add_size("beyond", {100 * sizes.usual.features, sizes.usual.samples});
  add_size("samples", {sizes.usual.features, 10 * sizes.usual.samples});
}

template <std::floating_point Scalar>
inline constexpr const char* precision = std::same_as<Scalar, float> ? " in float" : "";

}  // namespace bench
