#pragma once
#include <benchmark/benchmark.h>

#include <exception>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace timing {

/// Returns any number from its result, so that the work is not optimised away.
using Job = std::function<double()>;

/// Times the job that `prepare` returns. Inputs are thus made only for the cases that run.
inline void add_prepared(const std::string& name, const std::function<Job()>& prepare) {
  benchmark::RegisterBenchmark(name.c_str(), [prepare](benchmark::State& state) {
    const Job job = prepare();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(job());
  })->Unit(benchmark::kMillisecond);
}

inline void add(const std::string& name, const Job& job) {
  add_prepared(name, [job] { return job; });
}

/// The body of `main`. `add_cases` gets the arguments that are not Google Benchmark's.
inline int run(int argc, char** argv, void (*add_cases)(const std::vector<std::string>&)) try {
  benchmark::Initialize(&argc, argv);
  add_cases({argv + 1, argv + argc});
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

}  // namespace timing
