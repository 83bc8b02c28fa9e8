#pragma once

// The keys of the stored formats. They are promises: add to them, and never rename one.

#include "core/result.h"
#include "reports/campaign.h"
#include "reports/json_codec.h"

namespace lockstep::reports::codec {

template <>
struct Fields<core::TargetInfo> {
  static void list(auto& field, auto& info) {
    field("name", info.name);
    field("version", info.version);
    field("device", info.device);
    field("python", info.python);
    field("instruction_set", info.instruction_set);
    field("compiles", info.compiles);
    field("capabilities", info.capabilities);
  }
};

template <>
struct Fields<core::ValueDifference> {
  static void list(auto& field, auto& values) {
    field("shape", values.shape);
    field("first_index", values.first_index);
    field("count", values.count);
    field("largest_error", values.largest_error);
    field("first_row", values.first_row);
    field("first_column", values.first_column);
    field("columns", values.columns);
    field("baseline", values.baseline);
    field("target", values.target);
    field("differs", values.differs);
  }
};

template <>
struct Fields<core::Holding> {
  static void list(auto& field, auto& holding) {
    field("path", holding.path);
    field("object", holding.object);
    field("type", holding.type);
    field("storage", holding.storage);
    field("offset", holding.offset);
  }
};

template <>
struct Fields<core::Call> {
  static void list(auto& field, auto& call) {
    field("callee", call.callee);
    field("ordinal", call.ordinal);
    field("number", call.number);
    field("file", call.file);
    field("line", call.line);
    field("backward", call.backward);
  }
};

template <>
struct Fields<core::Divergence> {
  static void list(auto& field, auto& divergence) {
    field("line", divergence.where.line);
    field("path", divergence.path);
    field("facet", divergence.facet, Presence::kRequired);
    field("baseline", divergence.baseline);
    field("target", divergence.target);
    field("message", divergence.message);
    field("file", divergence.where.file);
    field("source_line", divergence.source_line);
    field("source_end_line", divergence.source_end_line);
    field("statement", divergence.statement);
    field("rank", divergence.rank);
    field("kind", divergence.mismatch.kind);
    field("call", divergence.call);
    field("of_call", divergence.is_of_call);
    field("on_equal_inputs", divergence.on_equal_inputs);
    field("known", divergence.is_known);
    field("severity", divergence.severity);
    field("statement_index", divergence.statement_index);
    field("check", divergence.check);
    field("check_setup", divergence.check_setup);
    field("trace", divergence.trace);
    field("rule", divergence.rule);
    field("values", divergence.values);
    field("baseline_objects", divergence.baseline_objects);
    field("target_objects", divergence.target_objects);
  }
};

template <>
struct Fields<core::KnownAs> {
  static void list(auto& field, auto& known) {
    field("reason", known.reason);
    field("link", known.link);
    field("intended", known.intended);
  }
};

template <>
struct Fields<core::LayerError> {
  static void list(auto& field, auto& layer) {
    field("module", layer.module);
    field("error", layer.error);
  }
};

template <>
struct Fields<core::Cause> {
  static void list(auto& field, auto& cause) {
    field("stage", cause.stage);
    field("operator", cause.op);
    field("module", cause.module);
    field("file", cause.file);
    field("line", cause.line);
    field("pass", cause.pass);
    field("functions", cause.functions);
    field("group", cause.group);
    field("backward", cause.is_backward);
    field("code", cause.code);
    field("case", cause.case_file);
    field("layers", cause.layers);
    field("search", cause.search);
  }
};

template <>
struct Fields<core::Result> {
  static void list(auto& field, auto& result) {
    field("case", result.case_name, Presence::kRequired);
    field("target", result.target.name, Presence::kRequired);
    field("verdict", result.verdict, Presence::kRequired);
    field("severity", result.severity);
    field("graphs", result.counts.graphs);
    field("breaks", result.counts.breaks);
    field("cache_hits", result.counts.cache_hits);
    field("calls", result.counts.calls);
    field("eager_calls", result.counts.eager_calls);
    field("unchecked_calls", result.unchecked_calls);
    field("tests", result.tests);
    field("reason", result.reason);
    field("known", result.known);
    field("divergences", result.divergences);
    field("tolerated", result.tolerated);
    field("cause", result.cause);
    field("target_info", result.target);
    field("baseline_info", result.baseline);
    field("file", result.file);
    field("about", result.about);
    field("link", result.link);
    field("tags", result.tags);
    field("source", result.source);
    field("args", result.args);
    field("graph_texts", result.graphs);
    field("script", result.script);
    field("replay", result.replay);
    field("seconds", result.seconds);
  }
};

template <>
struct Fields<core::CaseError> {
  static void list(auto& field, auto& error) {
    field("file", error.where.file);
    field("line", error.where.line);
    field("message", error.message);
  }
};

template <>
struct Fields<core::SuiteResults> {
  static void list(auto& field, auto& suite) {
    field("strict", suite.strict);
    field("interrupted", suite.interrupted);
    field("target_errors", suite.target_errors);
    field("shards", suite.shards);
  }
};

template <>
struct Fields<Finding> {
  static void list(auto& field, auto& finding) {
    field("id", finding.id);
    field("title", finding.title);
    field("file", finding.file, Presence::kRequired);
    field("script", finding.script_file);
    field("draft", finding.draft_file);
    field("severity", finding.severity, Presence::kRequired);
    field("facet", finding.facet, Presence::kRequired);
    field("stage", finding.stage);
    field("count", finding.count);
    field("first_seen_seconds", finding.first_seen_seconds);
    field("shown_by", finding.shown_by);
    field("not_shown_by", finding.not_shown_by);
    field("features", finding.features);
    field("fault", finding.fault);
    field("cause", finding.result.cause);
    field("result", finding.result);
  }
};

template <>
struct Fields<Progress> {
  static void list(auto& field, auto& progress) {
    field("seconds", progress.seconds);
    field("programs", progress.programs);
    field("findings", progress.findings);
  }
};

template <>
struct Fields<FamilyYield> {
  static void list(auto& field, auto& family) {
    field("name", family.name);
    field("programs", family.programs);
    field("invalid", family.invalid);
    field("findings", family.findings);
  }
};

template <>
struct Fields<FeaturePair> {
  static void list(auto& field, auto& pair) {
    field("first", pair.first);
    field("second", pair.second);
    field("programs", pair.programs);
  }
};

template <>
struct Fields<CampaignSummary> {
  static void list(auto& field, auto& campaign) {
    field("programs", campaign.programs, Presence::kRequired);
    field("invalid", campaign.invalid);
    field("unsupported", campaign.unsupported);
    field("unreduced", campaign.unreduced);
    field("seconds", campaign.seconds);
    field("target_seconds", campaign.target_seconds);
    field("seed", campaign.seed);
    field("target", campaign.target.name);
    field("target_info", campaign.target);
  }
};

}  // namespace lockstep::reports::codec
