#pragma once
#include <atomic>
#include <chrono>
#include <concepts>
#include <factome/core/matrix.hpp>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace factome::detail {

/// Threads that stay for a run of parallel steps, each too short to repay starting threads. While a
/// crew lives, parallel work on its owner's thread borrows it. It polls, so keep it only so long.
class Crew {
 public:
  /// @param threads With the owner's.
  explicit Crew(Index threads) : Crew() {
    for (Index helper = 1; helper < threads; ++helper)
      helpers_.push_back(std::async(std::launch::async, [this] { serve(); }));
  }

  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    idle() = outer_;
    task_ = nullptr;
    ++step_;
  }

  /// Runs `task`, which must not throw, on all threads of the caller's crew. False if it has none,
  /// or one of more than `most_threads`.
  static bool borrow(const std::function<void()>& task, Index most_threads) {
    if (idle() == nullptr || std::ssize(idle()->helpers_) >= most_threads) return false;
    Crew* const crew = std::exchange(idle(), nullptr);
    crew->task_ = &task;
    crew->busy_ = std::ssize(crew->helpers_);
    ++crew->step_;
    task();
    poll_until([&] { return crew->busy_ == 0; });
    idle() = crew;
    return true;
  }

 private:
  /// Once this has run, the destructor ends the helpers even if one of them cannot be started.
  Crew() : outer_(std::exchange(idle(), this)) {}

  static Crew*& idle() {
    thread_local Crew* crew = nullptr;
    return crew;
  }

  template <std::predicate Ready>
  static void poll_until(const Ready& ready) {
    for (Index polls = 0; !ready(); ++polls) {
      if (polls < 2000) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds{100});
      }
    }
  }

  void serve() {
    for (Index done = 0;; ++done) {
      poll_until([&] { return step_ > done; });
      if (task_ == nullptr) return;
      (*task_)();
      --busy_;
    }
  }

  Crew* outer_;
  const std::function<void()>* task_ = nullptr;
  std::atomic<Index> step_ = 0;
  std::atomic<Index> busy_ = 0;
  std::vector<std::future<void>> helpers_;  ///< Last, so that they end before the rest goes.
};

}  // namespace factome::detail
