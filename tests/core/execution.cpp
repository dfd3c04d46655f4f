#include <factome/core/execution.hpp>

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
