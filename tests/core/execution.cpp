#include <factome/core/execution.hpp>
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

TEST_CASE("a crew does the steps of its owner on the same threads, and passes on a failure",
          "[execution]") {
  const factome::detail::Crew crew(3);
  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::vector<int> visits(40);
  for (int step = 0; step < 200; ++step) {
    parallel_each(20, 3, [&](Index item) {
      parallel_each(2, 1, [&](Index half) { ++visits[2 * item + half]; });
      const std::scoped_lock lock(mutex);
      threads.insert(std::this_thread::get_id());
    });
  }
  CHECK(visits == std::vector<int>(40, 200));
  CHECK(threads.size() <= 3);
  const auto fail = [](Index item) { throw InvalidInput(text("item ", item, '.')); };
  CHECK_REFUSED(parallel_each(9, 3, fail), "item 0.");
}

TEST_CASE("items finish in their order, until one says stop", "[execution]") {
  const Execution execution{GENERATE(1, 4)};
  Indices slots(execution.threads);
  Indices finished;
  CHECK_FALSE(parallel_in_order(
      1000, execution, [&](Index item, Index slot) { slots[slot] = item; },
      [&](Index slot) {
        finished.push_back(slots[slot]);
        return finished.size() < 300;
      }));
  CHECK(finished == all_indices(300));
}

TEST_CASE("of items in order, the first to fail is reported", "[execution]") {
  const auto work = [](Index item, Index) {
    if (item == 2) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (item == 3) throw InvalidInput("work 3");
  };
  Index finished = 0;
  const auto finish = [&](Index) { return ++finished < 3 ? true : throw InvalidInput("finish 2"); };
  const Execution execution{GENERATE(1, 4)};
  CHECK_REFUSED(parallel_in_order(9, execution, work, finish), "finish 2");
}

TEST_CASE("the last items share the idle threads", "[execution]") {
  CHECK(threads_of_item(3, 5, {2}) == 1);
  CHECK(threads_of_item(4, 5, {2}) == 2);
  CHECK(threads_of_item(0, 5, {16}) == 3);
  CHECK(threads_of_item(3, 4, {2}) == 1);
  CHECK(threads_of_item(3, 5, {16}, 2) == 8);
  CHECK(threads_of_item(4, 5, {16}, 2) == 16);
}
