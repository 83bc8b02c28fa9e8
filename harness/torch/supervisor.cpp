#include "harness/torch/supervisor.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "harness/system/interrupt.h"
#include "harness/torch/messages.h"
#include "harness/torch/output_log.h"

namespace lockstep::harness {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using core::Ending;

constexpr int kCheckMilliseconds = 40;
/// After one rank fails, the others may be waiting for it in a collective.
constexpr double kGraceSeconds = 2;

constexpr double kObservingMultiple = 4;

std::string describe_death(std::optional<int> status) {
  if (!status) return "dies together with the process that it was forked from";
  if (WIFEXITED(*status)) return fmt::format("exits with status {}", WEXITSTATUS(*status));
  const char* name = sigabbrev_np(WTERMSIG(*status));
  return name != nullptr ? fmt::format("dies of SIG{}", name)
                         : fmt::format("dies of signal {}", WTERMSIG(*status));
}

class Rank {
 public:
  Rank(Child& child, const std::string& file)
      : child_(&child), name_(file.empty() ? "a program" : file) {}

  [[nodiscard]] bool is_running() const { return !was_ended_ && !reader.is_complete(); }

  /// Each test has the whole of `timeout`. Being observed counts only once it takes far longer.
  [[nodiscard]] double deadline(double timeout) const {
    return test_began_at_ + timeout +
           std::min(reader.observing_seconds, kObservingMultiple * timeout);
  }

  void note_tests(double now) {
    if (std::exchange(tests_seen_, reader.observation.tests.size()) ==
        reader.observation.tests.size())
      return;
    test_began_at_ = now;
    reader.observing_seconds = 0;
  }

  void add_descriptors(std::vector<pollfd>& descriptors) const {
    descriptors.push_back({child_->channel().descriptor(), POLLIN});
    descriptors.push_back({child_->output_descriptor(), POLLIN});
  }

  void read() {
    child_->drain_output();
    while (is_running() && !reader.paused_at) {
      auto frame = child_->channel().try_receive();
      if (!frame) break;
      if (!reader.add(std::move(*frame))) end(Ending::kCrashed, "breaks its worker's connection");
    }
    if (is_running() && child_->channel().is_closed()) end(Ending::kCrashed);
  }

  /// Returns the time for which other runs had the core.
  Clock::duration give_way_if_asked(const std::optional<core::Turn>& turn) {
    if (!std::exchange(reader.gives_way, false)) return {};
    const Clock::time_point asked_at = Clock::now();
    if (turn) turn->give_way();
    child_->channel().send("{}");
    return Clock::now() - asked_at;
  }

  /// Lets the request check the call or the graph at which the worker has paused. Returns the time
  /// taken.
  Clock::duration check_if_paused(const core::Request& request) {
    const std::optional<int> call = std::exchange(reader.paused_at, std::nullopt);
    if (!call) return {};
    const Clock::time_point paused_at = Clock::now();
    if (request.graph_checks) {
      request.graph_checks->check([this](const std::string& question) { return ask(question); });
    } else if (request.call_checks) {
      request.call_checks->check(*call, [this](core::Look side, const core::LookOptions& how) {
        return ask(encode_look(side, how)).snapshot;
      });
    }
    child_->channel().send("{}");
    return Clock::now() - paused_at;
  }

  /// A death does not close the channel while a process that the case started holds it open.
  void check_process(std::size_t memory_bytes) {
    const std::size_t resident = child_->resident_bytes();
    if (resident == 0) read();
    if (!is_running()) return;
    if (resident == 0) end(Ending::kCrashed);
    if (resident > memory_bytes) {
      end(Ending::kCrashed, fmt::format("uses over {} MiB of memory", memory_bytes >> 20));
    }
  }

  void end(Ending ending, const std::string& how = "") {
    child_->drain_output();
    const std::optional<int> status = child_->end();
    was_ended_ = true;
    lost_server = !status;
    reader.observation.ending = ending;
    reader.observation.failure.message = how.empty() ? describe_death(status) : how;
    reader.observation.failure.trace = child_->crash_trace();
    log_output(fmt::format("{}: the run {}", name_, reader.observation.failure.message),
               child_->last_output());
  }

  ObservationReader reader;
  bool lost_server = false;

 private:
  /// The worker itself gives up on a twin that hangs.
  core::Reply ask(const std::string& question) {
    Channel& channel = child_->channel();
    channel.send(question);
    ObservationReader reply;
    while (!reply.paused_at) {
      if (auto frame = channel.try_receive()) {
        if (!reply.add(std::move(*frame))) return {};
        continue;
      }
      if (channel.is_closed() || child_->resident_bytes() == 0) return {};
      if (is_interrupted()) throw core::Interrupted();
      std::vector<pollfd> descriptors;
      add_descriptors(descriptors);
      poll(descriptors.data(), descriptors.size(), kCheckMilliseconds);
      child_->drain_output();
    }
    if (reply.observation.calls.empty()) return {.note = std::move(reply.note)};
    return {std::move(reply.observation.calls[0])};
  }

  Child* child_;
  std::string name_;
  std::size_t tests_seen_ = 0;
  double test_began_at_ = 0;
  bool was_ended_ = false;
};

}  // namespace

SupervisedRun supervise(const std::vector<std::unique_ptr<Child>>& children,
                        const core::Request& request, std::size_t memory_bytes) {
  std::vector<Rank> ranks;
  for (const auto& child : children) ranks.emplace_back(*child, request.file);
  const auto has_failed = [&](const Rank& rank) {
    const Ending ending = rank.reader.observation.ending;
    return ending != Ending::kCompleted && !(ending == Ending::kRaised && request.may_raise);
  };
  Clock::time_point start = Clock::now();
  std::optional<double> failed_at;
  double checked_at = 0;
  while (true) {
    std::vector<pollfd> descriptors;
    for (const Rank& rank : ranks) {
      if (rank.is_running()) rank.add_descriptors(descriptors);
    }
    if (descriptors.empty()) break;
    poll(descriptors.data(), descriptors.size(), kCheckMilliseconds);
    if (is_interrupted()) throw core::Interrupted();

    const double now = Seconds(Clock::now() - start).count();
    const bool is_check_due = now - checked_at >= kCheckMilliseconds / 1000.0;
    if (is_check_due) checked_at = now;
    for (Rank& rank : ranks) {
      if (rank.is_running()) rank.read();
      if (rank.is_running()) start += rank.give_way_if_asked(request.turn);
      if (rank.is_running()) start += rank.check_if_paused(request);
      if (rank.is_running() && is_check_due) rank.check_process(memory_bytes);
      if (!rank.is_running()) continue;
      rank.note_tests(now);
      if (now > rank.deadline(request.timeout_seconds)) {
        rank.end(Ending::kTimedOut,
                 fmt::format("still runs after {:g} s", request.timeout_seconds));
      } else if (failed_at && now > *failed_at + kGraceSeconds) {
        rank.end(Ending::kAbandoned, "is stopped because another rank failed");
      }
    }
    if (!failed_at && std::any_of(ranks.begin(), ranks.end(), has_failed)) failed_at = now;
  }

  // A rank that stopped early may have left a collective for the next program to pair up with.
  SupervisedRun run{.is_process_reusable = std::ranges::all_of(ranks, [&](const Rank& rank) {
                      return rank.reader.is_process_reusable() &&
                             (ranks.size() == 1 ||
                              rank.reader.observation.ending == Ending::kCompleted);
                    })};
  for (Rank& rank : ranks) {
    run.observations.push_back(std::move(rank.reader.observation));
    run.lost_server |= rank.lost_server;
  }
  return run;
}

}  // namespace lockstep::harness
