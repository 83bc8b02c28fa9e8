#pragma once

// What a campaign remembers.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/result.h"
#include "fuzz/features.h"
#include "harness/campaign/signature.h"

namespace lockstep::harness {

/// A program that diverged and waits to be reduced.
struct Hit {
  std::int64_t program = 0;  // its number, or a negative key for a bundle's further hits
  double seconds = 0;        // into the campaign
  Signature signature;
  fuzz::Features drawn;  // by the generator
  std::string case_yaml;
};

/// A hit after reduction. Its signature and case are those of the reduced program.
struct Reduced {
  Hit hit;
  std::string origin;      // the campaign that found it; see Tally
  std::int64_t count = 1;  // it, and the hits that were taken for repeats of it
  std::string finding;     // the name that it had in format 1, whose findings stay as they were
  core::Result result;
  std::vector<std::string> shown_by;
  std::vector<std::string> not_shown_by;
};

/// The running totals of one campaign. A merged folder has one for each that went into it.
struct Tally {
  std::string origin;  // the options that make the campaign what it is, as a command line
  core::TargetInfo target;
  std::uint64_t seed = 0;
  std::string fault;
  bool is_copy = false;  // made by a merge, so the campaign itself is elsewhere

  std::int64_t programs = 0;
  std::int64_t invalid = 0;
  std::int64_t unsupported = 0;
  std::map<std::string, std::string> left_out;  // the first few of those two, as YAML by name
  std::int64_t flaky = 0;
  std::int64_t dropped = 0;    // hits for which the queue had no room
  std::int64_t unreduced = 0;  // stored hits that no finding explains; counted anew, not stored
  double seconds = 0;
  double budget_used = 0;  // of --time, by runs that were cut short
  /// Summed over the jobs.
  double search_seconds = 0;
  double target_seconds = 0;  // the part of the search inside the two targets
  double triage_seconds = 0;
  double blame_seconds = 0;  // the part of that which went to stages and causes

  std::int64_t next_program = 0;
  std::set<std::int64_t> unfinished;  // begun and not yet counted
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> families;  // programs, invalid
  std::map<std::string, std::map<std::string, std::int64_t>> pairs;
  std::vector<std::pair<double, std::int64_t>> progress;  // seconds, programs
};

}  // namespace lockstep::harness
