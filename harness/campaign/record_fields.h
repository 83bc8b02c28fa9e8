#pragma once

// The keys of the records in campaign.sqlite. Old folders must open: add to them, never rename one.

#include "core/json/result_fields.h"
#include "harness/campaign/records.h"

namespace lockstep::harness {

struct ReducedRecord : Reduced {
  /// A result's stored form leaves this out, and the script of a case that `raises` needs it.
  core::Failure raised;
};

}  // namespace lockstep::harness

namespace lockstep::core::json {

template <>
struct Fields<Failure> {
  static void list(auto& field, auto& failure) {
    field("end_line", failure.end_line);
    field("line", failure.line);
    field("type", failure.type);
  }
};

template <>
struct Fields<harness::Signature> {
  static void list(auto& field, auto& signature) {
    field("effect", signature.effect);
    field("features", signature.features);
    field("site", signature.site);
    field("step", signature.step);
    field("lines", signature.lines);
    field("suspects", signature.suspects);
    field("node", signature.node);
    field("severity", signature.severity);
    field("stage", signature.stage);
  }
};

template <>
struct Fields<harness::Hit> {
  static void list(auto& field, auto& hit) {
    field("case_yaml", hit.case_yaml);
    field("drawn", hit.drawn);
    field("program", hit.program);
    field("seconds", hit.seconds);
    field("signature", hit.signature);
  }
};

template <>
struct Fields<harness::ReducedRecord> {
  static void list(auto& field, auto& reduced) {
    field("hit", reduced.hit);
    field("not_shown_by", reduced.not_shown_by);
    field("origin", reduced.origin);
    field("raised", reduced.raised);
    field("finding", reduced.finding);
    field("shown_by", reduced.shown_by);
  }
};

template <>
struct Fields<harness::Tally> {
  static void list(auto& field, auto& tally) {
    field("budget_used", tally.budget_used);
    field("dropped", tally.dropped);
    field("families", tally.families);
    field("fault", tally.fault);
    field("flaky", tally.flaky);
    field("invalid", tally.invalid);
    field("is_copy", tally.is_copy);
    field("left_out", tally.left_out);
    field("next_program", tally.next_program);
    field("origin", tally.origin);
    field("pairs", tally.pairs);
    field("programs", tally.programs);
    field("progress", tally.progress);
    field("search_seconds", tally.search_seconds);
    field("seconds", tally.seconds);
    field("seed", tally.seed);
    field("target_seconds", tally.target_seconds);
    field("triage_seconds", tally.triage_seconds);
    field("blame_seconds", tally.blame_seconds);
    field("unfinished", tally.unfinished);
    field("unsupported", tally.unsupported);
  }
};

}  // namespace lockstep::core::json
