#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>

#include "suite.hpp"

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc < 2 || !bench::suites().contains(argv[1])) {
    std::cerr << "Give one of:";
    for (const auto& suite : bench::suites()) std::cerr << ' ' << suite.first;
    std::cerr << '\n';
    return 2;
  }
  const std::string name = argv[1];
  bench::suites()[name]({argv + 2, argv + argc});
  if (name.starts_with("speed/")) benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
