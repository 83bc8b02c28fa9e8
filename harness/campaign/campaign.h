#pragma once

#include <string>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/suite/shard.h"
#include "harness/system/terminal.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

struct CampaignSettings {
  std::string folder;
  TargetOptions targets;
  fuzz::Policy policy;
  Shard shard;
  std::vector<std::string> corpus;
  std::vector<std::string> seeds;
  std::string stage;  // the only one that is reduced and reported; empty for all
  std::string known_file;
  bool update_known = false;
  /// Each is 0 for no limit.
  double seconds = 0;
  std::uint64_t count = 0;
  int most_findings = 0;
  /// How many programs of a job may wait for Inductor's kernels. 0: as memory allows.
  int batch = 0;
};

/// Searches, triages and publishes until a limit or an interrupt, going on from what the folder
/// holds. Returns the exit status.
int run_campaign(const CampaignSettings& settings, Terminal& terminal);

}  // namespace lockstep::harness
