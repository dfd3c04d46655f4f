#include <factome/core/in_order.hpp>
#include <latch>

#include "support/test.hpp"

TEST_CASE("items begin and finish in their order, until one says stop", "[execution]") {
  const Execution execution{GENERATE(1, 2, 4)};
  Indices tickets(slot_count(execution.threads));
  Index next_ticket = 0;
  Indices finished;
  const OrderedSteps steps{.begin = [&](Index slot) { tickets[slot] = next_ticket++; },
                           .work = [&](Index item, Index slot) { tickets[slot] += item; },
                           .finish =
                               [&](Index slot) {
                                 finished.push_back(tickets[slot] / 2);
                                 return finished.size() < 300;
                               }};
  CHECK_FALSE(parallel_in_order(1000, execution, steps));
  CHECK(finished == all_indices(300));
}

TEST_CASE("a thread goes on past a slow item", "[execution]") {
  std::latch later_items(2);
  const auto work = [&](Index item, Index) {
    if (item == 0) later_items.wait();
    if (item == 1 || item == 2) later_items.count_down();
  };
  Index finished = 0;
  CHECK(parallel_in_order(9, {2}, {.work = work, .finish = [&](Index) { return ++finished > 0; }}));
  CHECK(finished == 9);
}

TEST_CASE("of items in order, the first to fail is reported", "[execution]") {
  const Execution execution{GENERATE(1, 4)};
  Index begun = 0;
  Index finished = 0;
  const auto begin = [&](Index) {
    if (++begun == 5) throw InvalidInput("begin 4");
  };
  const auto work = [](Index item, Index) {
    if (item == 2) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (item == 3) throw InvalidInput("work 3");
  };
  const auto finish = [&](Index) {
    return ++finished != 3 ? true : throw InvalidInput("finish 2");
  };
  CHECK_REFUSED(parallel_in_order(9, execution, {begin, work, finish}), "finish 2");
  begun = 0;
  CHECK_REFUSED(parallel_in_order(9, execution, {begin, work, finish}), "work 3");
  begun = 3;
  CHECK_REFUSED(parallel_in_order(9, execution, {begin, work, finish}), "begin 4");
}
