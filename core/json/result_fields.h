#pragma once

// The keys of a stored result. They are promises: add to them, and never rename one.

#include "core/json/codec.h"
#include "core/result.h"

namespace lockstep::core::json {

template <>
struct Fields<TargetInfo> {
  static void list(auto& field, auto& info) {
    field("name", info.name);
    field("version", info.version);
    field("device", info.device);
    field("python", info.python);
    field("instruction_set", info.instruction_set);
    field("compiles", info.compiles);
    field("capabilities", info.capabilities);
    field("torch_version", info.torch_version);
    field("unpromised", info.unpromised);
    field("packages", info.packages);
    field("tracker", info.tracker);
  }
};

template <>
struct Fields<ValueDifference> {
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
struct Fields<Holding> {
  static void list(auto& field, auto& holding) {
    field("path", holding.path);
    field("object", holding.object);
    field("type", holding.type);
    field("storage", holding.storage);
    field("offset", holding.offset);
  }
};

template <>
struct Fields<Call> {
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
struct Fields<Divergence> {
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
struct Fields<KnownAs> {
  static void list(auto& field, auto& known) {
    field("reason", known.reason);
    field("link", known.link);
    field("intended", known.intended);
  }
};

template <>
struct Fields<LayerError> {
  static void list(auto& field, auto& layer) {
    field("module", layer.module);
    field("error", layer.error);
  }
};

template <>
struct Fields<Cause> {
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
struct Fields<Result> {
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
    field("not_compared", result.not_compared);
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
struct Fields<CaseError> {
  static void list(auto& field, auto& error) {
    field("file", error.where.file);
    field("line", error.where.line);
    field("message", error.message);
  }
};

template <>
struct Fields<SuiteResults> {
  static void list(auto& field, auto& suite) {
    field("strict", suite.strict);
    field("interrupted", suite.interrupted);
    field("target_errors", suite.target_errors);
    field("shards", suite.shards);
  }
};

}  // namespace lockstep::core::json
