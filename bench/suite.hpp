#pragma once
#include <factome/core/labelled_matrix.hpp>
#include <map>
#include <string>

namespace bench {

/// Prints figures, or registers benchmarks. It gets the arguments that are not Google Benchmark's.
using Run = void (*)(const factome::Names& arguments);

inline std::map<std::string, Run>& suites() {
  static std::map<std::string, Run> by_name;
  return by_name;
}

/// Each file defines one of these, so that a new suite needs no other change.
struct Suite {
  Suite(const char* name, Run run) noexcept { suites()[name] = run; }
};

}  // namespace bench
