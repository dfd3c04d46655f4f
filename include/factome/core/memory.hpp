#pragma once
#include <unistd.h>

#include <concepts>
#include <factome/core/check.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <string>
#include <string_view>

// Linux grants memory that it does not have, and ends the process when that is touched. So large
// jobs are weighed before they start.

namespace factome {

/// Of a matrix, as a `double`, which cannot overflow.
template <std::floating_point Scalar = double>
[[nodiscard]] double matrix_bytes(Index rows, Index columns) {
  return static_cast<double>(rows) * static_cast<double>(columns) * sizeof(Scalar);
}

/// The bytes that a call may take.
[[nodiscard]] inline double memory_limit(const Execution& execution) {
  if (execution.memory > 0) return execution.memory;
  static const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return physical;
}

/// @throws InvalidInput with the estimate, if a job of so many bytes cannot fit.
inline void check_memory(const Check& check, double bytes, const Execution& execution,
                         std::string_view remedy) {
  if (bytes <= memory_limit(execution)) return;
  const auto gigabytes = [](double amount) {
    std::string figure;
    append_number(figure, amount / 1e9, amount < 1e11 ? 3 : 6);
    return figure;
  };
  check.fail("this needs about ", gigabytes(bytes), " GB of memory, but there are ",
             gigabytes(memory_limit(execution)), " GB; ", remedy);
}

}  // namespace factome
