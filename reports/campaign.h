#pragma once

// What a fuzzing campaign has done so far, as its reports present it.

#include <cstdint>
#include <string>
#include <vector>

#include "core/result.h"

namespace lockstep::reports {

/// One group of programs that diverge for the same apparent cause.
struct Finding {
  std::string id;
  std::string title;
  std::string file;  // the reduced case; all three files are relative to the campaign's folder
  std::string script_file;
  std::string draft_file;
  core::Severity severity = core::Severity::kSilent;
  core::Facet facet = core::Facet::kValue;
  std::string stage;       // the first back end, or stage of our compiler, that shows it
  std::int64_t count = 0;  // programs in the group
  double first_seen_seconds = 0;
  std::vector<std::string> shown_by;  // releases
  std::vector<std::string> not_shown_by;
  std::vector<std::string> features;  // those that reduction could not remove
  std::string fault;                  // the planted fault behind it, if any
  core::Result result;                // of the reduced case; `known` is its known failure
};

/// Running totals at one moment.
struct Progress {
  double seconds = 0;
  std::int64_t programs = 0;
  std::int64_t findings = 0;  // distinct
};

/// What came of the programs that drew on one family of the generator.
struct FamilyYield {
  std::string name;
  std::int64_t programs = 0;
  std::int64_t invalid = 0;
  std::int64_t findings = 0;  // distinct
};

/// How many programs had both features. Each pair is listed once, in either order.
struct FeaturePair {
  std::string first;
  std::string second;
  std::int64_t programs = 0;
};

struct CampaignSummary {
  core::TargetInfo target;
  std::uint64_t seed = 0;
  std::int64_t programs = 0;
  std::int64_t invalid = 0;
  std::int64_t unsupported = 0;
  std::int64_t unreduced = 0;  // divergences that no finding explains
  double seconds = 0;
  double target_seconds = 0;  // the part of `seconds` spent inside the target
  std::vector<Progress> progress;
  std::vector<FamilyYield> families;
  std::vector<FeaturePair> pairs;
  std::vector<Finding> findings;  // most important first
};

}  // namespace lockstep::reports
