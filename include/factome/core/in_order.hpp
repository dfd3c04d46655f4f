#pragma once
#include <atomic>
#include <exception>
#include <factome/core/crew.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

// Parallel work whose results are taken up in order, such as the parts of a file.

namespace factome {

/// What is done to each item. From its first step to its last, an item has a slot to itself.
struct OrderedSteps {
  /// If given, for one item at a time in their order.
  std::function<void(Index slot)> begin = {};
  /// In parallel.
  std::function<void(Index item, Index slot)> work;
  /// For one item at a time in their order. Like the progress callback, it cancels with false.
  std::function<bool(Index slot)> finish;
};

/// There are more slots than threads, so that a fast thread need not keep step with a slow one.
[[nodiscard]] inline Index slot_count(int threads) { return 2 * thread_count(threads) - 1; }

namespace detail {

class OrderedRun {
 public:
  OrderedRun(const OrderedSteps& steps, Index slots) : steps_(steps), waiting_(slots) {
    for (Index slot = slots - 1; slot >= 0; --slot) free_slots_.push_back(slot);
  }

  void run(Index item, Monitor& monitor) {
    const auto may_begin = [&] {
      return begun_ == item && item < finished_ + std::ssize(waiting_);
    };
    Crew::help_until([&] { return may_begin() || !monitor.proceed(); });
    if (!may_begin()) return;
    Outcome outcome{take_slot(), {}};
    outcome.attempt([&] {
      if (steps_.begin) steps_.begin(outcome.slot);
    });
    ++begun_;
    Crew::announce();
    outcome.attempt([&] { steps_.work(item, outcome.slot); });

    for (auto next = hand_in(item, std::move(outcome)); next; next = after(*next)) {
      bool proceed = false;
      next->attempt([&] { proceed = steps_.finish(next->slot); });
      if (proceed) continue;
      monitor.cancel();
      Crew::announce();
      if (next->failure) std::rethrow_exception(next->failure);
      return;
    }
  }

 private:
  struct Outcome {
    Index slot;
    std::exception_ptr failure;  ///< It waits its turn too, since an earlier item may yet fail.

    void attempt(const std::function<void()>& step) {
      try {
        if (!failure) step();
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };

  /// The slot that was freed last is most likely in this thread's cache.
  Index take_slot() {
    const std::scoped_lock lock(mutex_);
    const Index slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  /// Returns the outcome if its turn has come. If not, whoever finishes the item before takes it.
  std::optional<Outcome> hand_in(Index item, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    if (item == finished_) return outcome;
    waiting_[item % waiting_.size()] = std::move(outcome);
    return std::nullopt;
  }

  /// The outcome that is next to finish, if it has been handed in.
  std::optional<Outcome> after(const Outcome& finished) {
    std::unique_lock lock(mutex_);
    free_slots_.push_back(finished.slot);
    std::optional<Outcome> next = std::exchange(waiting_[++finished_ % waiting_.size()], {});
    lock.unlock();
    Crew::announce();
    return next;
  }

  const OrderedSteps& steps_;
  std::mutex mutex_;
  std::vector<std::optional<Outcome>> waiting_;
  Indices free_slots_;
  std::atomic<Index> begun_ = 0;
  std::atomic<Index> finished_ = 0;
};

}  // namespace detail

/// Takes `count` items through the steps, with slots below `slot_count`. False if cancelled.
/// If steps throw, the exception of the first item is rethrown, as on one thread.
inline bool parallel_in_order(Index count, const Execution& execution, const OrderedSteps& steps) {
  detail::OrderedRun ordered(steps, slot_count(execution.threads));
  return parallel_for(count, execution,
                      [&](Index item, Monitor& monitor) { ordered.run(item, monitor); });
}

}  // namespace factome
