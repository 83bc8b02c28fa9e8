#pragma once

// The keys of summary.json. They are promises: add to them, and never rename one.
// The comments below are the table in docs/reports.md: after a change, run `ci/manual --update`.

#include "core/json/result_fields.h"
#include "reports/campaign.h"

namespace lockstep::core::json {

/// An item of `findings`; its files are relative to the campaign's folder
template <>
struct Fields<reports::Finding> {
  static void list(auto& field, auto& finding) {
    field("id", finding.id);
    field("title", finding.title);
    field("file", finding.file, Presence::kRequired);
    field("script", finding.script_file);
    field("draft", finding.draft_file);
    field("severity", finding.severity, Presence::kRequired);
    field("facet", finding.facet, Presence::kRequired);
    field("stage", finding.stage);
    field("count", finding.count);  // of programs
    field("first_seen_seconds", finding.first_seen_seconds);
    field("shown_by", finding.shown_by);  // releases
    field("not_shown_by", finding.not_shown_by);
    field("features", finding.features);
    field("fault", finding.fault);  // if planted
    field("cause", finding.result.cause);
    field("result", finding.result);
  }
};

/// An item of `progress`
template <>
struct Fields<reports::Progress> {
  static void list(auto& field, auto& progress) {
    field("seconds", progress.seconds);
    field("programs", progress.programs);
    field("findings", progress.findings);
  }
};

/// An item of `families`
template <>
struct Fields<reports::FamilyYield> {
  static void list(auto& field, auto& family) {
    field("name", family.name);  // of a family, or `source:NAME`
    field("programs", family.programs);
    field("invalid", family.invalid);
    field("findings", family.findings);
  }
};

/// An item of `pairs`, for two features that met
template <>
struct Fields<reports::FeaturePair> {
  static void list(auto& field, auto& pair) {
    field("first", pair.first);
    field("second", pair.second);
    field("programs", pair.programs);
  }
};

/// A campaign
template <>
struct Fields<reports::CampaignSummary> {
  static void list(auto& field, auto& campaign) {
    field("programs", campaign.programs, Presence::kRequired);
    field("invalid", campaign.invalid);
    field("unsupported", campaign.unsupported);
    field("unreduced", campaign.unreduced);  // divergences that no finding explains
    field("seconds", campaign.seconds);
    field("target_seconds", campaign.target_seconds);
    field("seed", campaign.seed);
    field("target", campaign.target.name);
    field("target_info", campaign.target);
  }
};

}  // namespace lockstep::core::json
