#pragma once
#include <algorithm>
#include <atomic>
#include <concepts>
#include <exception>
#include <factome/core/crew.hpp>
#include <factome/core/execution.hpp>
#include <factome/core/matrix.hpp>
#include <functional>
#include <mutex>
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

/// The slots that so many items can fill, for estimates of their buffers.
[[nodiscard]] inline Index slots_in_use(Index items, int threads) {
  return std::min(items, slot_count(threads));
}

namespace detail {

class OrderedRun {
 public:
  OrderedRun(const OrderedSteps& steps, Index slots)
      : steps_(steps), failures_(slots), waiting_(slots, none) {
    for (Index slot = slots - 1; slot >= 0; --slot) free_slots_.push_back(slot);
  }

  void run(Index item, Monitor& monitor) {
    const auto may_begin = [&] {
      return begun_ == item && item < finished_ + std::ssize(waiting_);
    };
    Crew::help_until([&] { return may_begin() || !monitor.proceed(); });
    if (!may_begin()) return;
    const Index own = take_slot();
    if (steps_.begin) attempt(own, [&] { steps_.begin(own); });
    ++begun_;
    Crew::announce();
    attempt(own, [&] { steps_.work(item, own); });

    for (Index slot = hand_in(item, own); slot != none; slot = next_after(slot)) {
      bool proceed = false;
      attempt(slot, [&] { proceed = steps_.finish(slot); });
      if (proceed) continue;
      monitor.cancel();
      Crew::announce();
      if (failures_[slot]) std::rethrow_exception(failures_[slot]);
      return;
    }
  }

 private:
  static constexpr Index none = -1;

  /// A failure waits its turn too, since an earlier item may yet fail.
  template <std::invocable Step>
  void attempt(Index slot, const Step& step) {
    try {
      if (!failures_[slot]) step();
    } catch (...) {
      failures_[slot] = std::current_exception();
    }
  }

  /// The slot that was freed last is most likely in this thread's cache.
  Index take_slot() {
    const std::scoped_lock lock(mutex_);
    const Index slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  /// Returns the slot if its turn has come. If not, whoever finishes the item before takes it.
  Index hand_in(Index item, Index slot) {
    const std::scoped_lock lock(mutex_);
    if (item == finished_) return slot;
    waiting_[item % waiting_.size()] = slot;
    return none;
  }

  /// The slot that is next to finish, if it has been handed in.
  Index next_after(Index finished_slot) {
    std::unique_lock lock(mutex_);
    free_slots_.push_back(finished_slot);
    const Index next = std::exchange(waiting_[++finished_ % waiting_.size()], none);
    lock.unlock();
    Crew::announce();
    return next;
  }

  const OrderedSteps& steps_;
  std::vector<std::exception_ptr> failures_;  ///< For each slot.
  std::mutex mutex_;
  Indices waiting_;  ///< The slots of items that are handed in, in a ring.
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
