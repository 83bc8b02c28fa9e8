#include "harness/torch/messages.h"

#include <array>
#include <map>

#include "core/json/codec.h"

namespace lockstep::harness {
namespace {

using core::json::dump;
using nlohmann::json;
using TensorData = std::vector<std::shared_ptr<const std::string>>;

constexpr std::array kWidenings = {"", "calls", "everything"};

template <typename T>
void read(const json& object, const char* key, T& into) {
  if (const auto found = object.find(key); found != object.end()) found->get_to(into);
}

core::TensorFacts decode_tensor(const json& facts, const TensorData& data) {
  core::TensorFacts tensor;
  read(facts, "dtype", tensor.dtype);
  read(facts, "device", tensor.device);
  read(facts, "shape", tensor.shape);
  if (facts.contains("strides")) read(facts, "strides", tensor.strides.emplace());
  read(facts, "storage", tensor.storage);
  read(facts, "byte_offset", tensor.byte_offset);
  read(facts, "is_view", tensor.is_view);
  read(facts, "is_parameter", tensor.is_parameter);
  read(facts, "requires_grad", tensor.requires_grad);
  read(facts, "is_leaf", tensor.is_leaf);
  read(facts, "has_grad_fn", tensor.has_grad_fn);
  if (facts.contains("mesh")) {
    read(facts, "mesh", tensor.mesh);
    for (const json& each : facts.at("placements"))
      tensor.placements.push_back({each.at(0), each.at(1)});
  }
  if (facts.contains("data")) tensor.data = data.at(facts["data"].get<std::size_t>());
  if (const auto summary = facts.find("summary"); summary != facts.end())
    tensor.summary = {summary->at(0), summary->at(1), data.at(summary->at(2).get<std::size_t>())};
  if (const auto precision = facts.find("precision"); precision != facts.end())
    tensor.precision = {precision->at(0), precision->at(1), precision->at(2)};
  return tensor;
}

void decode_failure(const json& fields, core::Failure& failure) {
  read(fields, "line", failure.line);
  read(fields, "line", failure.end_line);
  read(fields, "type", failure.type);
  read(fields, "bases", failure.bases);
  read(fields, "message", failure.message);
  read(fields, "cause", failure.cause);
  read(fields, "trace", failure.trace);
  read(fields, "refusal", failure.refusal);
  read(fields, "is_own_check", failure.is_own_check);
}

core::Call decode_call(const json& fields) {
  return {fields.at("number"),   fields.at("callee"),       fields.at("ordinal"),
          fields.at("file"),     fields.at("line"),         fields.at("source_line"),
          fields.at("backward"), fields.at("is_unreliable")};
}

core::Snapshot decode_snapshot(const json& message, const TensorData& data) {
  core::Snapshot snapshot{.statement = message.at("statement"),
                          .line = message.at("lines").at(0),
                          .end_line = message.at("lines").at(1),
                          .grad_enabled = message.at("modes").at(0),
                          .autocast_enabled = message.at("modes").at(1)};
  if (message.contains("call")) snapshot.call = decode_call(message["call"]);
  if (message.contains("raised")) decode_failure(message["raised"], snapshot.raised.emplace());
  read(message, "fingerprint", snapshot.fingerprint);
  const json& nodes = message.at("nodes");
  snapshot.nodes.reserve(nodes.size());
  for (const json& fields : nodes) {
    core::Node& node = snapshot.nodes.emplace_back();
    fields.at(0).get_to(node.id);
    fields.at(1).get_to(node.type);
    fields.at(2).get_to(node.text);
    for (const json& edge : fields.at(3)) {
      node.edges.push_back({static_cast<core::Slot>(edge.at(0).get<int>()), edge.at(1), edge.at(2),
                            edge.size() > 3});
    }
    if (!fields.at(4).is_null()) node.tensor = decode_tensor(fields[4], data);
    const int flags = fields.at(5);
    node.is_partial = (flags & 1) != 0;
    node.has_slots = (flags & 2) != 0;
  }
  return snapshot;
}

void decode_ending(const json& message, core::Observation& observation) {
  static const std::map<std::string, core::Ending> kEndings = {
      {"completed", core::Ending::kCompleted},
      {"raised", core::Ending::kRaised},
      {"syntax_error", core::Ending::kSyntaxError},
      {"unsupported", core::Ending::kUnsupported},
      {"misconfigured", core::Ending::kMisconfigured}};
  observation.ending = kEndings.at(message.at("ending"));
  decode_failure(message.value("failure", json::object()), observation.failure);
  for (const json& outcome : message.value("expects", json::array())) {
    observation.expects.push_back({outcome.at(0), outcome.at(1)});
  }
  read(message, "graphs", observation.counts.graphs);
  read(message, "breaks", observation.counts.breaks);
  read(message, "cache_hits", observation.counts.cache_hits);
  read(message, "graph_texts", observation.graphs);
  read(message, "compiler_lines", observation.compiler_lines);
  read(message, "calls", observation.counts.calls);
  read(message, "eager_calls", observation.counts.eager_calls);
  read(message, "not_compared", observation.not_compared);
  read(message, "fallbacks", observation.fallbacks);
}

}  // namespace

std::string encode_settings(const TorchOptions& options) {
  const Declaration& declared = options.declaration;
  return dump({{"backend", declared.kind == Declaration::Kind::kBackEnd ? declared.entry : ""},
               {"adapter", declared.kind == Declaration::Kind::kAdapter ? options.name : ""},
               {"stand_in", declared.stand_in},
               {"device", options.device},
               {"draw_on_cpu", options.draw_on_cpu},
               {"distributed", options.preload_distributed},
               {"modules", options.wanted_modules},
               {"reuse", options.reuse_processes}});
}

void decode_description(const std::string& text, core::TargetInfo& info) {
  const json message = json::parse(text);
  if (message.contains("error")) throw core::TargetError(message["error"].get<std::string>());
  read(message, "version", info.version);
  read(message, "instruction_set", info.instruction_set);
  read(message, "forks", info.forks);
  read(message, "capabilities", info.capabilities);
  read(message, "torch_version", info.torch_version);
  read(message, "unpromised", info.unpromised);
  read(message, "packages", info.packages);
  read(message, "tracker", info.tracker);
}

std::string encode_request(const core::Request& request, bool compiles, int rank,
                           const std::string& store) {
  json config = json::array();
  for (const auto& [name, value] : request.config) config.push_back(json::array({name, value}));
  // Ranks run in step, so one alone cannot wait.
  const bool may_give_way = request.turn && request.ranks == 0;
  return dump(
      {{"source", request.source},
       {"file", request.file},
       {"expect", request.expect},
       {"config", config},
       {"seed", core::kRandomSeed},
       {"ranks", request.ranks},
       {"rank", rank},
       {"store", store},
       {"watch",
        {{"first", request.watch.first},
         {"last", request.watch.last},
         {"step", request.watch.step},
         {"most", core::Watch::kMostSnapshots}}},
       {"job", may_give_way ? json(request.turn->job) : json()},
       {"compiles", compiles},
       {"is_script", request.is_script},
       {"args", request.args},
       {"timeout", request.timeout_seconds},
       {"wraps", request.wraps},
       {"records_calls", request.records_calls},
       {"first_checked_call", request.call_checks ? json(request.call_checks->first) : json()},
       {"widening", kWidenings.at(static_cast<std::size_t>(request.widening))},
       {"graph_level", request.graph_checks ? request.graph_checks->level : ""},
       {"graph_call", request.graph_checks ? request.graph_checks->first_call : 0},
       {"stage", request.stage},
       {"traces_compiler", request.traces_compiler},
       {"is_varied", request.is_varied},
       {"nudge", request.look.nudge},
       {"wanted", request.look.wanted},
       {"keep_graphs", request.keep_graphs},
       {"confirming", request.confirming}});
}

std::string encode_look(core::Look look, const core::LookOptions& options) {
  return dump({{"look", core::name_of(look)}, {"wanted", options.wanted}});
}

bool ObservationReader::add(Channel::Frame frame) {
  if (!frame.is_json) {
    tensor_data_.push_back(std::make_shared<const std::string>(std::move(frame.body)));
    return true;
  }
  try {
    const json message = json::parse(frame.body);
    if (message.contains("begin")) {
      message["begin"].at(0).get_to(observation.failure.line);
      message["begin"].at(1).get_to(observation.failure.end_line);
    } else if (message.contains("gives_way")) {
      gives_way = true;
    } else if (message.contains("nodes")) {
      core::Snapshot snapshot = decode_snapshot(message, tensor_data_);
      (snapshot.call ? observation.calls : observation.snapshots).push_back(std::move(snapshot));
      observing_seconds += message.value("seconds", 0.0);
    } else if (message.contains("pauses")) {
      paused_at = message["pauses"];
    } else if (message.contains("note")) {
      note = dump(message["note"]);
    } else if (message.contains("test")) {
      core::TestOutcome& test = observation.tests.emplace_back(core::TestOutcome{message["test"]});
      if (message.contains("failure")) decode_failure(message["failure"], test.failure.emplace());
    } else {
      decode_ending(message, observation);
      read(message, "reusable", is_process_reusable_);
      is_complete_ = true;
    }
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace lockstep::harness
