#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <concepts>
#include <condition_variable>
#include <exception>
#include <factome/core/check.hpp>
#include <factome/core/crew.hpp>
#include <factome/core/matrix.hpp>
#include <functional>
#include <future>
#include <limits>
#include <mutex>
#include <thread>
#include <vector>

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
  Monitor(const Execution& execution, Index total) : execution_(execution), total_(total) {}

  /// False once the work is cancelled.
  [[nodiscard]] bool proceed() {
    if (cancelled_ || !execution_.progress || std::this_thread::get_id() != caller_)
      return !cancelled_;
    try {
      if (!execution_.progress(done_, total_)) cancel();
    } catch (...) {
      cancel();
      throw;
    }
    return !cancelled_;
  }

  /// For parallel work inside a work item, which is cancelled together with the outer work.
  [[nodiscard]] Execution nested(int threads = 1) {
    return {.threads = threads,
            .progress = [this](Index, Index) { return proceed(); },
            .memory = execution_.memory};
  }

  void cancel() { cancelled_ = true; }
  void finish_item() { ++done_; }

 private:
  const Execution& execution_;
  Index total_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Index> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

[[nodiscard]] inline Index thread_count(int threads) {
  Check{"Execution"}.at_least("threads", threads, 0);
  return threads > 0 ? threads : std::max(Index{1}, Index{std::thread::hardware_concurrency()});
}

[[nodiscard]] inline Index thread_count(const Execution& execution) {
  return thread_count(execution.threads);
}

/// As many of the threads as get a `grain` of the work each; less would not repay starting one.
[[nodiscard]] inline int threads_for(Index work, Index grain, int threads) {
  return static_cast<int>(std::clamp(work / grain, Index{1}, thread_count(threads)));
}

/// For work inside one of `count` equal items, of which at most `at_once` run together. The last
/// few share the threads that the items before them are about to leave idle.
[[nodiscard]] inline int threads_of_item(Index item, Index count, const Execution& execution,
                                         Index at_once = std::numeric_limits<Index>::max()) {
  const Index threads = thread_count(execution);
  const Index together = std::min(threads, at_once);
  const Index last = count % together;
  return static_cast<int>(threads / (item < count - last ? together : last));
}

/// Calls `work(item, monitor)` for each item from 0 to count - 1, and returns false if cancelled.
/// If items throw, the exception of the first of them is rethrown, as on one thread.
/// No thread outlives the library's call, so a process may fork between calls.
template <std::invocable<Index, Monitor&> Work>
bool parallel_for(Index count, const Execution& execution, const Work& work) {
  Monitor monitor(execution, count);
  std::atomic<Index> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  Index failed_item = count;

  const auto take_items = [&] {
    for (Index item = next++; item < count; item = next++) {
      try {
        if (!monitor.proceed()) return;
        work(item, monitor);
        monitor.finish_item();
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (item < failed_item) {
          failed_item = item;
          failure = std::current_exception();
        }
      }
    }
  };

  std::vector<std::future<void>> workers;
  const Index threads = std::min(count, thread_count(execution));
  if (threads < 2 || execution.progress || !detail::Crew::borrow(take_items, threads)) {
    for (Index worker = 1; worker < threads; ++worker)
      workers.push_back(std::async(std::launch::async, take_items));
    take_items();
  }
  for (const auto& worker : workers) {
    constexpr std::chrono::milliseconds patience{50};
    while (worker.wait_for(patience) == std::future_status::timeout && monitor.proceed()) {
    }
    worker.wait();
  }
  if (failure) std::rethrow_exception(failure);
  return monitor.proceed();
}

namespace detail {

/// Compiled once for all kinds of work.
inline void spread(Index count, int threads, const std::function<void(Index)>& work) {
  parallel_for(count, {.threads = threads}, [&](Index item, Monitor&) { work(item); });
}

}  // namespace detail

/// As `parallel_for`, for work that is too short to need cancelling.
template <std::invocable<Index> Work>
void parallel_each(Index count, int threads, const Work& work) {
  if (threads == 1) {
    for (Index item = 0; item < count; ++item) work(item);
  } else {
    detail::spread(count, threads, std::cref(work));
  }
}

/// Calls `work(item, slot)` in parallel, and then `finish(slot)` for one item at a time in their
/// order. No other item uses the slot, which is below `thread_count`, between the two calls.
/// Like the progress callback, `finish` cancels by returning false.
template <std::invocable<Index, Index> Work, std::predicate<Index> Finish>
bool parallel_in_order(Index count, const Execution& execution, const Work& work,
                       const Finish& finish) {
  const Index slots = thread_count(execution);
  std::mutex mutex;
  std::condition_variable turn_changed;
  std::atomic<Index> turn = 0;
  const auto pass_turn = [&](Index item) {
    const std::scoped_lock lock(mutex);
    turn = item;
    turn_changed.notify_all();
  };
  // Items are taken in order and leave in order, so those under way differ by under `slots`.
  return parallel_for(count, execution, [&](Index item, Monitor& monitor) {
    std::exception_ptr failure;  // It waits its turn too, since an earlier item may yet fail.
    try {
      work(item, item % slots);
    } catch (...) {
      failure = std::current_exception();
    }
    while (turn < item && monitor.proceed()) {
      std::unique_lock lock(mutex);
      turn_changed.wait_for(lock, std::chrono::milliseconds{20}, [&] { return turn >= item; });
    }
    if (turn != item) return;
    bool proceed = false;
    try {
      proceed = !failure && finish(item % slots);
    } catch (...) {
      failure = std::current_exception();
    }
    if (!proceed) monitor.cancel();
    pass_turn(proceed ? item + 1 : count);
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace factome
