#pragma once
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <factome/core/matrix.hpp>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

namespace factome::cli {

inline std::atomic<bool> interrupted = false;

/// The first Ctrl-C asks the work to end and tidy up; the second ends the program.
inline void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) {
      interrupted = true;
      std::signal(received, SIG_DFL);
    });
  }
}

inline void stop_if_interrupted() {
  if (interrupted) throw std::runtime_error("interrupted; nothing was written");
}

/// A progress callback that keeps one line up to date on a terminal.
class ProgressLine {
 public:
  ProgressLine(std::string label, bool quiet)
      : label_(std::move(label)), visible_(!quiet && isatty(STDERR_FILENO) != 0) {}

  bool operator()(Index done, Index total) {
    const Index percent = total == 0 ? 100 : 100 * done / total;
    if (visible_ && percent != std::exchange(shown_, percent)) {
      std::cerr << "\r\033[K";
      if (done < total) std::cerr << label_ << ": " << percent << '%';
    }
    return !interrupted;
  }

 private:
  std::string label_;
  bool visible_;
  Index shown_ = -1;
};

}  // namespace factome::cli
