#include "harness/torch/host.h"

#include <cstdlib>
#include <mutex>

#include "core/json/codec.h"
#include "core/target.h"
#include "harness/torch/fork_server.h"

namespace lockstep::harness {
namespace {

constexpr const char* kHostVariable = "LOCKSTEP_HOST_DESCRIPTOR";
constexpr double kMostForkSeconds = 120;

}  // namespace

bool has_host() { return std::getenv(kHostVariable) != nullptr; }

pid_t fork_host(const std::string& scratch, const std::vector<std::string>& settings, int control,
                int output) {
  static std::mutex mutex;
  static Channel host(Descriptor(std::stoi(std::getenv(kHostVariable))));
  const std::lock_guard lock(mutex);
  const int descriptors[] = {control, output};
  host.send(core::json::dump({{"scratch", scratch}, {"environment", settings}}), descriptors);
  const auto reply = await_reply(host, kMostForkSeconds, false);
  if (!reply) throw core::TargetError("the process that asked for the check does not answer");
  return std::stoi(*reply);
}

}  // namespace lockstep::harness
