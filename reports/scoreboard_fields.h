#pragma once

// The keys of a scoreboard. They are promises: add to them, and never rename one.

#include "core/json/result_fields.h"
#include "reports/scoreboard.h"

namespace lockstep::core::json {

template <>
inline reports::Outcome decode_enum<reports::Outcome>(const Json& json) {
  if (const auto outcome = reports::outcome_named(json.get<std::string>())) return *outcome;
  throw Mismatch("unknown outcome " + json.dump());
}

template <>
struct Fields<reports::Cell> {
  static void list(auto& field, auto& cell) {
    field("operator", cell.op, Presence::kRequired);
    field("dtype", cell.dtype, Presence::kRequired);
    field("target", cell.target, Presence::kRequired);
    field("outcome", cell.outcome, Presence::kRequired);
    field("reason", cell.reason);
    field("samples", cell.samples);
    field("case", cell.case_yaml);
    field("result", cell.result);
  }
};

template <>
struct Fields<reports::Column> {
  static void list(auto& field, auto& column) {
    field("target", column.target, Presence::kRequired);
    field("shards", column.shards);
    field("complete", column.is_complete);
  }
};

/// Without its cells, which are streamed.
template <>
struct Fields<reports::Scoreboard> {
  static void list(auto& field, auto& board) {
    field("seed", board.seed);
    field("samples", board.samples);
    field("strict", board.strict);
    field("columns", board.columns, Presence::kRequired);
  }
};

}  // namespace lockstep::core::json
