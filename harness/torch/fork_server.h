#pragma once

#include <sys/types.h>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "harness/torch/channel.h"

namespace lockstep::harness {

/// The next message; nothing if the channel closes or the time runs out. Throws core::Interrupted
/// if `interruptible`.
std::optional<std::string> await_reply(Channel& channel, double seconds, bool interruptible);

/// A Python process that has imported and warmed PyTorch, and forks on request (worker/server.py).
class ForkServer {
 public:
  /// Throws core::TargetError with the cause if Python does not come up.
  ForkServer(const std::string& python, const std::string& settings_json);
  ForkServer(const ForkServer&) = delete;
  ForkServer& operator=(const ForkServer&) = delete;
  ~ForkServer();

  /// What the server said of its installation, as JSON.
  [[nodiscard]] const std::string& description() const { return description_; }
  /// A folder that is removed with the server.
  [[nodiscard]] const std::string& scratch() const { return scratch_; }

  /// Nothing from either means that the server has died.
  std::optional<pid_t> fork(int channel, int output);
  /// Unless it `needs_status`, the server may answer 0 at once and reap the child later.
  std::optional<int> end(pid_t child, bool needs_status);

 private:
  void spawn(const std::string& python);
  std::optional<int> ask(const std::string& request, std::span<const int> descriptors);
  [[nodiscard]] std::string output() const;
  void stop();

  std::string scratch_;
  Descriptor log_;
  Channel control_;
  pid_t pid_ = 0;
  std::string description_;
  std::mutex mutex_;
};

/// One forked process, which is killed with all that it started when this is destroyed.
class Child {
 public:
  /// Null if the server has died.
  static std::unique_ptr<Child> fork(std::shared_ptr<ForkServer> server);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(false); }

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] const std::string& scratch() const { return server_->scratch(); }
  Channel& channel() { return channel_; }
  [[nodiscard]] int output_descriptor() const { return output_.get(); }

  /// Reads what the process has printed and keeps only the end of it.
  void drain_output();
  /// For the local log alone: it may hold secrets.
  [[nodiscard]] const std::string& last_output() const { return last_output_; }
  /// Once it has ended: Python's stack at the fatal signal, if there was one.
  [[nodiscard]] const std::string& crash_trace() const { return crash_trace_; }

  /// 0 once the process has died.
  [[nodiscard]] std::size_t resident_bytes() const;

  /// Its wait status; nothing if it was lost with its server.
  std::optional<int> end(bool needs_status = true);

 private:
  Child() = default;

  std::shared_ptr<ForkServer> server_;
  pid_t pid_ = 0;
  Channel channel_;
  Descriptor output_;
  std::string last_output_;
  std::string crash_trace_;
};

}  // namespace lockstep::harness
