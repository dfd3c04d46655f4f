#pragma once
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <factome/core/matrix.hpp>
#include <factome/core/text.hpp>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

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

inline PreparedJob& present_job() {
  static PreparedJob present;
  return present;
}

/// Times the job that `make` returns, and notes its peak memory with its input.
/// @param work Operations or bytes of one run, if their rate is wanted.
inline void add_prepared(const std::string& name, const std::function<Job()>& make,
                         double work = 0) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    PreparedJob& present = present_job();
    present.prepare(name, make);
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(present.job());
    state.counters["MB"] = process_megabytes("VmHWM:") - present.megabytes_before;
    if (work > 0) state.counters["rate"] = {work, benchmark::Counter::kIsIterationInvariantRate};
  })->Unit(benchmark::kMillisecond);
}

/// Times one call as a program's first: its input is not in the cache, and its memory is new.
/// Repeated calls spare a small job both, but not a large one, which overstates the growth.
inline void add_cold(const std::string& name, const std::function<Job()>& make) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [=](benchmark::State& state) {
                                 static const std::vector<double> flush(16'000'000, 1);
                                 present_job().prepare(name, make);
                                 malloc_trim(0);
                                 benchmark::DoNotOptimize(std::reduce(flush.begin(), flush.end()));
                                 for ([[maybe_unused]] auto iteration : state)
                                   benchmark::DoNotOptimize(present_job().job());
                               })
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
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

/// Times a job when it is tiny, when usual, and at ten times the usual features and samples. Cold
/// calls go "beyond" that, to a hundred times the features.
inline void survey(const std::string& name, Sizes sizes, const std::function<Job(Shape)>& make) {
  const auto [features, samples] = sizes.usual;
  const std::vector<std::pair<std::string, Shape>> shapes{{"tiny", sizes.tiny},
                                                          {"usual", sizes.usual},
                                                          {"features", {10 * features, samples}},
                                                          {"samples", {features, 10 * samples}},
                                                          {"beyond", {100 * features, samples}}};
  for (const auto& [size, shape] : shapes) {
    const std::string label = factome::text(size, ':', shape.features, 'x', shape.samples);
    const auto make_job = [make, chosen = shape] { return make(chosen); };
    if (size != "beyond") add_prepared(factome::text(name, '/', label), make_job);
    if (size != "tiny") add_cold(factome::text(name, "/cold ", label), make_job);
  }
}

template <std::floating_point Scalar>
inline constexpr const char* precision = std::same_as<Scalar, float> ? " in float" : "";

}  // namespace bench
