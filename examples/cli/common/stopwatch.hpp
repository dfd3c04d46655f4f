#pragma once
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace factome::cli {

/// The time that each stage of a run takes. A stage lasts until the next begins.
class Stopwatch {
 public:
  void begin(const std::string& stage) {
    const auto now = Clock::now();
    stages_[present_].second +=
        std::chrono::duration<double>(now - std::exchange(began_, now)).count();
    present_ = std::find_if(stages_.begin(), stages_.end(),
                            [&](const auto& known) { return known.first == stage; }) -
               stages_.begin();
    if (present_ == stages_.size()) stages_.emplace_back(stage, 0);
  }

  void print(std::ostream& out) {
    begin(stages_.front().first);
    for (const auto& [stage, seconds] : stages_)
      out << std::fixed << std::setprecision(3) << seconds << " s\t" << stage << '\n';
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::vector<std::pair<std::string, double>> stages_{{"Starting", 0}};
  std::size_t present_ = 0;
  Clock::time_point began_ = Clock::now();
};

}  // namespace factome::cli
