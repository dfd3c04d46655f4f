#pragma once
#include <cstdint>
#include <factome/core/matrix.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace factome {

enum class Stop : std::uint8_t {
  converged,
  iteration_limit,
  stalled,    ///< No step improves the objective, yet the tolerance is not met.
  skipped,    ///< One item among many could not be fitted; a warning gives the reason.
  cancelled,  ///< By the progress callback.
};

[[nodiscard]] constexpr std::string_view name(Stop stop) {
  switch (stop) {
    case Stop::converged: return "converged";
    case Stop::iteration_limit: return "iteration_limit";
    case Stop::stalled: return "stalled";
    case Stop::skipped: return "skipped";
    case Stop::cancelled: break;
  }
  return "cancelled";
}

/// How a fit ended. Bad input throws; everything else that a user should know is here.
struct Diagnostics {
  Stop stop = Stop::cancelled;  ///< Work that never began counts as cancelled.
  Index iterations = 0;
  std::vector<std::string> warnings = {};
};

}  // namespace factome
