#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/case.h"
#include "core/judge.h"
#include "core/target.h"
#include "harness/targets/declaration.h"
#include "harness/targets/whole_tensors.h"

namespace lockstep::harness {

/// The options that choose targets and say how to judge them, as the user gave them.
struct TargetOptions {
  std::vector<std::string> targets;
  std::vector<std::string> pythons;
  std::string against;
  std::string device;  // empty: the CPU, or the device that the fault is in
  std::string fault;
  int jobs = 0;  // 0: one for each core
  int memory_mib = 8192;
  core::JudgeOptions judge;

  [[nodiscard]] int job_count() const;
};

/// Names one target that can be started.
struct TargetSpec {
  std::string name;
  std::string python;  // empty for our engines
  std::string device;
  std::string fault;
  bool draws_on_cpu = false;  // because the other side does
  WholeCheck whole_check = WholeCheck::kNone;

  bool operator==(const TargetSpec&) const = default;
};

struct PairSpec {
  TargetSpec baseline;
  TargetSpec target;
};

/// Every target with every Python that it or its baseline uses. Throws core::InputError for a
/// name or device that does not exist.
std::vector<PairSpec> plan_pairs(const TargetOptions& options);

/// The options that choose this pair again on the command line.
std::string command_line_for(const PairSpec& pair, const TargetOptions& options);
/// Those, and the limits that were changed: a hang or a crash may show only under them.
std::string replay_options_for(const PairSpec& pair, const TargetOptions& options);

/// What the programs to come will need.
struct Workload {
  bool has_ranks = false;
  bool is_search = false;     // many programs, whose findings are confirmed afresh
  bool is_generated = false;  // no program comes from a user's text
  std::vector<std::string> modules;

  void add(const core::Case& test_case);
};

struct Pair {
  std::shared_ptr<core::Target> baseline;
  std::shared_ptr<core::Target> target;
};

/// Starts targets, and shares those that are still in use.
class TargetPool {
 public:
  TargetPool(const TargetOptions& options, Workload workload);

  /// Throws core::TargetError.
  Pair start(const PairSpec& pair);

 private:
  [[nodiscard]] std::shared_ptr<core::Target> find(const TargetSpec& spec) const;
  [[nodiscard]] std::shared_ptr<core::Target> launch(const TargetSpec& spec) const;

  int memory_mib_;
  Workload workload_;
  std::vector<std::pair<TargetSpec, std::weak_ptr<core::Target>>> started_;
};

}  // namespace lockstep::harness
