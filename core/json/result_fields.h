#pragma once

// The keys of a stored result. They are promises: add to them, and never rename one.
// The comments below are the table in docs/reports.md: after a change, run `ci/manual --update`.

#include "core/json/codec.h"
#include "core/result.h"

namespace lockstep::core::json {

/// `target_info`, `baseline_info`
template <>
struct Fields<TargetInfo> {
  static void list(auto& field, auto& info) {
    field("name", info.name);
    field("version", info.version);
    field("device", info.device);
    field("python", info.python);
    field("instruction_set", info.instruction_set);  // or the GPU
    field("compiles", info.compiles);
    field("capabilities", info.capabilities);
    field("torch_version", info.torch_version);
    field("unpromised", info.unpromised);
    field("packages", info.packages);
    field("tracker", info.tracker);  // for its bugs
  }
};

/// `values`, for the heat map; NaN and the infinities are `"nan"`, `"inf"` and `"-inf"`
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

/// An item of `baseline_objects` or `target_objects`, for the drawing
template <>
struct Fields<Holding> {
  static void list(auto& field, auto& holding) {
    field("path", holding.path);
    field("object", holding.object);
    field("type", holding.type);
    field("storage", holding.storage);
    field("offset", holding.offset);  // in elements
  }
};

/// `call`
template <>
struct Fields<Call> {
  static void list(auto& field, auto& call) {
    field("callee", call.callee);
    field("ordinal", call.ordinal);  // among the callee's calls
    field("number", call.number);    // among all calls
    field("file", call.file);
    field("line", call.line);
    field("backward", call.backward);  // which pass, or 0
  }
};

/// A difference, in `divergences` or `tolerated`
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
    field("source_line", divergence.source_line);  // in the result's `source`
    field("source_end_line", divergence.source_end_line);
    field("statement", divergence.statement);
    field("rank", divergence.rank);
    field("kind", divergence.mismatch.kind);
    field("call", divergence.call);
    field("of_call", divergence.is_of_call);               // `path` is the call's, not a variable's
    field("on_equal_inputs", divergence.on_equal_inputs);  // a twin showed it
    field("known", divergence.is_known);                   // a known failure covers it
    field("severity", divergence.severity);
    field("statement_index", divergence.statement_index);
    field("check", divergence.check);  // the script's assertion
    field("check_setup", divergence.check_setup);
    field("trace", divergence.trace);  // the target's
    field("rule", divergence.rule);    // that tolerated it
    field("values", divergence.values);
    field("baseline_objects", divergence.baseline_objects);
    field("target_objects", divergence.target_objects);
  }
};

/// `known`
template <>
struct Fields<KnownAs> {
  static void list(auto& field, auto& known) {
    field("reason", known.reason);
    field("link", known.link);
    field("intended", known.intended);
  }
};

/// An item of `layers`
template <>
struct Fields<LayerError> {
  static void list(auto& field, auto& layer) {
    field("module", layer.module);
    field("error", layer.error);  // relative
  }
};

/// [`cause`](locating.md)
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

/// A result
template <>
struct Fields<Result> {
  static void list(auto& field, auto& result) {
    field("case", result.case_name, Presence::kRequired);
    field("target", result.target.name, Presence::kRequired);
    field("verdict", result.verdict, Presence::kRequired);
    field("severity", result.severity);  // null unless it diverges
    field("graphs", result.counts.graphs);
    field("breaks", result.counts.breaks);
    field("cache_hits", result.counts.cache_hits);
    field("calls", result.counts.calls);
    field("eager_calls", result.counts.eager_calls);   // that ran no graph
    field("unchecked_calls", result.unchecked_calls);  // not compared
    field("not_compared", result.not_compared);        // what the target does not promise
    field("tests", result.tests);                      // that pass on the baseline
    field("reason", result.reason);  // for a verdict other than `conforms` or `diverges`
    field("known", result.known);
    field("divergences", result.divergences);  // the headline first
    field("tolerated", result.tolerated);
    field("cause", result.cause);
    field("target_info", result.target);
    field("baseline_info", result.baseline);
    field("file", result.file);
    field("about", result.about);
    field("link", result.link);
    field("tags", result.tags);
    field("source", result.source);  // with the includes
    field("args", result.args);
    field("graph_texts", result.graphs);
    field("script", result.script);  // stand-alone
    field("replay", result.replay);  // the command
    field("seconds", result.seconds);
  }
};

/// An item of `errors`, for an unreadable case
template <>
struct Fields<CaseError> {
  static void list(auto& field, auto& error) {
    field("file", error.where.file);
    field("line", error.where.line);
    field("message", error.message);
  }
};

/// A run
template <>
struct Fields<SuiteResults> {
  static void list(auto& field, auto& suite) {
    field("strict", suite.strict);
    field("interrupted", suite.interrupted);
    field("target_errors", suite.target_errors);
    field("shards", suite.shards);  // like `["2/4"]`; empty for a whole run
  }
};

}  // namespace lockstep::core::json
