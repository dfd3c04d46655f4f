#pragma once
#include <atomic>
#include <chrono>
#include <concepts>
#include <condition_variable>
#include <factome/core/matrix.hpp>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace factome::detail {

/// The threads of one call. Parallel work at any depth is offered to those that have nothing to do,
/// so the last long item gets help with its own loops, and short steps start no threads.
///
/// Declare a crew around a run of steps to keep the threads between them. It has no effect inside
/// another, and grows to the most threads that any work asks for.
class Crew {
 public:
  Crew() {
    if (seat().crew == nullptr) seat().crew = this;
  }

  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    if (seat().crew != this) return;
    dismissed_ = true;
    announce();
    seat().crew = nullptr;
  }

  /// Runs `task` here, and on as many other threads as come free before it first returns.
  /// @param threads The most, with this one.
  /// @param meanwhile Called now and then while others finish. Like `task`, it must not throw.
  static void share(const std::function<void()>& task, Index threads,
                    const std::function<void()>& meanwhile) {
    const Crew unless_there_is_one;
    Crew& crew = *seat().crew;
    Job job{task, seat().job, threads};
    crew.offer(job);
    crew.work_on(job);
    crew.help_within(&job, [&] {
      if (job.workers > 0) meanwhile();
      return job.workers == 0;
    });
  }

  /// From within a shared task, helps with work that it has offered elsewhere until `ready()`.
  /// That is asked after each `announce`, and at least every 20 ms while there is nothing to do.
  static void help_until(const std::function<bool()>& ready) {
    if (!ready()) seat().crew->help_within(seat().job, ready);
  }

  /// Tells the crew's waiting threads that something has changed.
  static void announce() {
    Crew* const crew = seat().crew;
    if (crew == nullptr) return;
    ++crew->news_;
    if (crew->sleepers_ == 0) return;
    const std::scoped_lock lock(crew->mutex_);
    crew->alarm_.notify_all();
  }

 private:
  struct Job {
    const std::function<void()>& task;
    const Job* parent;
    Index most_workers;
    std::atomic<Index> workers = 1;

    [[nodiscard]] bool descends_from(const Job* other) const {
      const Job* ancestor = parent;
      while (ancestor != other && ancestor != nullptr) ancestor = ancestor->parent;
      return ancestor == other;
    }
  };

  /// Where a thread is.
  struct Seat {
    Crew* crew = nullptr;
    const Job* job = nullptr;
  };

  static Seat& seat() {
    thread_local Seat own;
    return own;
  }

  void offer(Job& job) {
    {
      const std::scoped_lock lock(mutex_);
      helpers_.reserve(job.most_workers - 1);
      while (std::ssize(helpers_) + 1 < job.most_workers) {
        helpers_.push_back(std::async(std::launch::async, [this] {
          seat().crew = this;
          help_within(nullptr, [this] { return dismissed_.load(); });
          seat().crew = nullptr;
        }));
      }
      open_.push_back(&job);
    }
    announce();
  }

  /// The oldest job has the largest items.
  Job* join_one_within(const Job* ancestor) {
    const std::scoped_lock lock(mutex_);
    for (Job* const job : open_) {
      if (job->workers == job->most_workers || !job->descends_from(ancestor)) continue;
      ++job->workers;
      return job;
    }
    return nullptr;
  }

  void work_on(Job& job) {
    const Job* const before = std::exchange(seat().job, &job);
    job.task();
    seat().job = before;
    {
      const std::scoped_lock lock(mutex_);
      std::erase(open_, &job);
    }
    if (--job.workers == 0) announce();
  }

  /// Other work than the job's own could keep this thread from those who wait for it.
  void help_within(const Job* ancestor, const std::function<bool()>& ready) {
    for (bool lively = true;;) {
      const Index seen = news_;
      if (ready()) return;
      if (Job* const job = join_one_within(ancestor)) {
        work_on(*job);
      } else {
        const auto has_news = [&] { return news_ != seen; };
        lively = (lively && poll(has_news)) || sleep(has_news);
      }
    }
  }

  /// Waking a thread takes longer than many a step.
  template <std::predicate Ready>
  static bool poll(const Ready& ready) {
    for (int polls = 0; polls < 2000 && !ready(); ++polls) std::this_thread::yield();
    return ready();
  }

  template <std::predicate Ready>
  bool sleep(const Ready& ready) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    const bool woken = alarm_.wait_for(lock, std::chrono::milliseconds{20}, ready);
    --sleepers_;
    return woken;
  }

  std::mutex mutex_;
  std::condition_variable alarm_;
  std::vector<Job*> open_;
  std::atomic<Index> news_ = 0;
  std::atomic<Index> sleepers_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::future<void>> helpers_;  ///< Last, so that they end before the rest goes.
};

}  // namespace factome::detail
