#include "harness/system/parallel.h"

#include <gmock/gmock.h>

#include <array>
#include <stdexcept>
#include <string>

namespace lockstep::harness {
namespace {

TEST(Turns, EachJobRunsItsStepsInRotation) {
  std::array<std::string, 2> events;  // by job, and with no lock
  std::array<char, 2> next_name = {'a', 'a'};
  run_jobs_in_turns(2, 3, [&](const core::Turn& turn) {
    if (next_name[turn.job] > 'e') return false;
    const char name = next_name[turn.job]++;
    events[turn.job] += {'+', name};
    turn.give_way();
    events[turn.job] += {'-', name};
    return true;
  });
  EXPECT_THAT(events, testing::Each("+a+b+c-a+d-b+e-c-d-e"));
}

TEST(Turns, AStepThatThrowsLetsThoseThatWaitFinish) {
  int started = 0;
  int finished = 0;
  const auto step = [&](const core::Turn& turn) {
    if (++started == 3) throw std::runtime_error("the third");
    turn.give_way();
    ++finished;
    return true;
  };
  EXPECT_THROW(run_jobs_in_turns(1, 4, step), std::runtime_error);
  EXPECT_EQ(started, 3);
  EXPECT_EQ(finished, 2);
}

}  // namespace
}  // namespace lockstep::harness
