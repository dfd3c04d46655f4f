#include <factome/core/execution.hpp>
#include <latch>
#include <set>

#include "support/test.hpp"

TEST_CASE("parallel_for does every item once and reports on the calling thread", "[execution]") {
  const int threads = GENERATE(0, 1, 2, 7);
  std::vector<int> visits(1000);
  Indices reports;
  std::atomic<bool> strayed = false;
  const auto progress = [&, caller = std::this_thread::get_id()](Index done, Index total) {
    if (std::this_thread::get_id() != caller || total != 1000) strayed = true;
    reports.push_back(done);
    return true;
  };
  CHECK(parallel_for(1000, {threads, progress}, [&](Index item, Monitor&) { ++visits[item]; }));
  CHECK(visits == std::vector<int>(1000, 1));
  CHECK_FALSE(strayed);
  CHECK(std::is_sorted(reports.begin(), reports.end()));
  CHECK(reports.back() == 1000);
}

TEST_CASE("cancelling reaches items that are under way, also nested ones", "[execution]") {
  const int threads = GENERATE(1, 3);
  int calls = 0;
  std::atomic<int> begun = 0;
  const Execution execution{threads, [&](Index, Index) { return ++calls < 5; }};
  CHECK_FALSE(parallel_for(100, execution, [&](Index, Monitor& outer) {
    ++begun;
    parallel_for(1, outer.nested(), [](Index, Monitor& inner) {
      while (inner.proceed()) std::this_thread::yield();
    });
  }));
  CHECK(begun <= threads);
  CHECK(calls == 5);
}

TEST_CASE("the first item's exception is the one rethrown", "[execution]") {
  const int threads = GENERATE(1, 4);
  const auto work = [](Index item, Monitor&) {
    if (item == 3) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (item >= 3) throw InvalidInput(text("item ", item, '.'));
  };
  CHECK_REFUSED(parallel_for(50, {.threads = threads}, work), "item 3.");
}

TEST_CASE("an exception from the progress callback cancels all threads, and is passed on",
          "[execution]") {
  int calls = 0;
  const Execution execution{
      3, [&](Index, Index) { return ++calls < 5 ? true : throw InvalidInput("host's interrupt"); }};
  const auto wait = [](Index, Monitor& monitor) {
    while (monitor.proceed()) std::this_thread::yield();
  };
  CHECK_REFUSED(parallel_for(100, execution, wait), "host's interrupt");
}

TEST_CASE(
    "a crew does the steps of its owner, at any depth, on the same threads, and passes on a "
    "failure",
    "[execution]") {
  const factome::detail::Crew crew;
  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::vector<int> visits(40);
  for (int step = 0; step < 200; ++step) {
    parallel_each(20, 3, [&](Index item) {
      parallel_each(2, 2, [&](Index half) {
        ++visits[2 * item + half];
        const std::scoped_lock lock(mutex);
        threads.insert(std::this_thread::get_id());
      });
    });
  }
  CHECK(visits == std::vector<int>(40, 200));
  CHECK(threads.size() <= 3);
  const auto fail = [](Index item) { throw InvalidInput(text("item ", item, '.')); };
  CHECK_REFUSED(parallel_each(9, 3, fail), "item 0.");
}

TEST_CASE("a thread that runs out of items helps with the last one, and still reports",
          "[execution]") {
  const auto caller = std::this_thread::get_id();
  std::latch outer_items(2);
  std::atomic<bool> caller_helps = false;
  const Execution execution{2, [&](Index, Index) { return !caller_helps; }};
  CHECK_FALSE(parallel_for(2, execution, [&](Index, Monitor& outer) {
    outer_items.arrive_and_wait();
    if (std::this_thread::get_id() == caller) return;
    parallel_for(2, outer.nested(), [&](Index, Monitor& inner) {
      if (std::this_thread::get_id() == caller) caller_helps = true;
      while (inner.proceed()) std::this_thread::yield();
    });
  }));
  CHECK(caller_helps);
}
