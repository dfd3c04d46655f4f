#pragma once
#include <algorithm>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <exception>
#include <factome/core/check.hpp>
#include <factome/core/crew.hpp>
#include <factome/core/matrix.hpp>
#include <functional>
#include <limits>
#include <mutex>
#include <thread>

namespace factome {

struct Execution {
  int threads = 1;  ///< 0 for all cores. Results do not depend on it.

  /// Called often, and only on the calling thread, with the work items done and their total.
  /// Return false to cancel, or throw to cancel and have the exception reach the caller.
  /// Functions that only pass once or twice over their data do not call it.
  std::function<bool(Index done, Index total)> progress = {};

  /// The bytes that a call may take, its input included; 0 for all that the machine has.
  double memory = 0;
};

namespace detail {

/// Unwinds to the public function, which reports it in its result.
struct Cancelled : std::exception {};

}  // namespace detail

/// Lets a long work item report that it is alive, and learn that it should give up.
class Monitor {
 public:
  Monitor(const Execution& execution, Index total)
      : execution_(execution),
        total_(total),
        is_nested_(execution.progress.target<Relay>() != nullptr) {}

  /// False once the work is cancelled.
  [[nodiscard]] bool proceed() {
    // The caller of the outermost work may be helping with nested work, and must still report.
    const bool may_report = is_nested_ || std::this_thread::get_id() == caller_;
    if (cancelled_ || !execution_.progress || !may_report) return !cancelled_;
    try {
      if (!execution_.progress(done_, total_)) cancel();
    } catch (...) {
      cancel();
      throw;
    }
    return !cancelled_;
  }

  /// For parallel work inside a work item. It is cancelled together with the outer work, and gets
  /// the threads that the outer work leaves idle.
  [[nodiscard]] Execution nested() { return {execution_.threads, Relay{this}, execution_.memory}; }

  void cancel() { cancelled_ = true; }
  void finish_item() { ++done_; }

 private:
  struct Relay {
    Monitor* outer;

    bool operator()(Index /*done*/, Index /*total*/) const { return outer->proceed(); }
  };

  const Execution& execution_;
  Index total_;
  bool is_nested_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Index> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

[[nodiscard]] inline Index thread_count(int threads) {
  Check{"Execution"}.at_least("threads", threads, 0);
  static const Index cores = std::max(1U, std::thread::hardware_concurrency());
  return threads > 0 ? threads : cores;
}

[[nodiscard]] inline Index thread_count(const Execution& execution) {
  return thread_count(execution.threads);
}

/// The values that a plain pass must read to repay a thread.
inline constexpr Index pass_grain = 100'000;

/// As many of the threads as get a `grain` of the work each; less would not repay starting one.
[[nodiscard]] inline int threads_for(Index work, Index grain, int threads) {
  return static_cast<int>(std::clamp(work / grain, Index{1}, thread_count(threads)));
}

/// How many parts a sum is split into: a power of two, which threads share evenly. It does not
/// depend on the threads, and so neither does the sum's rounding.
[[nodiscard]] inline Index fixed_parts(Index worthwhile, Index most) {
  const Index parts = std::clamp(worthwhile, Index{1}, most);
  return static_cast<Index>(std::bit_floor(static_cast<std::size_t>(parts)));
}

namespace detail {

/// Of the exceptions that items throw, that of the first item.
class FirstFailure {
 public:
  /// Call it while the exception is being handled.
  void note(Index item) {
    const std::scoped_lock lock(mutex_);
    if (item >= item_) return;
    item_ = item;
    failure_ = std::current_exception();
  }

  void rethrow_if_any() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
  Index item_ = std::numeric_limits<Index>::max();
};

/// Compiled once for all kinds of work, which is passed by reference to spare an allocation.
inline bool spread(Index count, const Execution& execution,
                   const std::function<void(Index, Monitor&)>& work) {
  Monitor monitor(execution, count);
  std::atomic<Index> next = 0;
  FirstFailure failure;
  const auto take_items = [&] {
    for (Index item = next++; item < count; item = next++) {
      try {
        if (!monitor.proceed()) return;
        work(item, monitor);
        monitor.finish_item();
      } catch (...) {
        next = count;
        failure.note(item);
      }
    }
  };
  const auto report = [&] {
    try {
      static_cast<void>(monitor.proceed());
    } catch (...) {
      failure.note(count);
    }
  };
  if (const Index threads = std::min(count, thread_count(execution)); threads > 1) {
    Crew::share(std::cref(take_items), threads, std::cref(report));
  } else {
    take_items();
  }
  failure.rethrow_if_any();
  return monitor.proceed();
}

}  // namespace detail

/// Calls `work(item, monitor)` for each item from 0 to count - 1, and returns false if cancelled.
/// If items throw, the exception of the first of them is rethrown, as on one thread.
/// Parallel work inside an item starts no more threads than the most that any level asks for.
/// No thread outlives the library's call, so a process may fork between calls.
template <std::invocable<Index, Monitor&> Work>
bool parallel_for(Index count, const Execution& execution, const Work& work) {
  return detail::spread(count, execution, std::cref(work));
}

/// As `parallel_for`, for work that is too short to need cancelling.
template <std::invocable<Index> Work>
void parallel_each(Index count, int threads, const Work& work) {
  if (threads == 1 || count == 1) {
    for (Index item = 0; item < count; ++item) work(item);
  } else {
    detail::spread(count, {threads}, [&](Index item, Monitor&) { work(item); });
  }
}

}  // namespace factome
