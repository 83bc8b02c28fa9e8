#include "harness/campaign/operator_service.h"

#include <fmt/core.h>

#include <algorithm>
#include "core/json/codec.h"

#include "core/files.h"
#include "core/text.h"
#include "fuzz/generator/wrap.h"
#include "harness/torch/fork_server.h"

namespace lockstep::harness {
namespace {

using core::json::dump;
using Json = nlohmann::json;

constexpr int kMostAttempts = 10;
/// The process ends itself after a limit in CPU time, which a loaded machine does not change.
constexpr int kMostWaits = 600;
constexpr double kWaitSeconds = 1;
constexpr std::string_view kUnknownName = "LookupError: ";

Json settings_of(const fuzz::Policy& policy, int most_bodies) {
  Json features = Json::array();
  Json weights = Json::object();
  for (const std::string& name : policy.features) {
    if (is_of_operator_source(name)) features.push_back(name);
  }
  for (const auto& [name, weight] : policy.weights) {
    if (is_of_operator_source(name)) weights[name] = weight;
  }
  if (std::ranges::count(policy.features, "-dtensor") > 0 ||
      std::ranges::count(policy.ranks, 2) == 0)
    features.push_back("-around.dtensor");
  return {{"seed", policy.seed},
          {"features", features},
          {"weights", weights},
          {"most_bodies", most_bodies},
          {"wrap", fuzz::wrap_prelude(policy)}};
}

[[noreturn]] void fail(const std::string& python, const std::string& cause) {
  if (cause.starts_with(kUnknownName))
    throw core::InputError({}, cause.substr(kUnknownName.size()));
  throw core::TargetError(
      fmt::format("{0} cannot read PyTorch's operator and module databases: {1}\n"
                  "Besides torch, they need: {0} -m pip install expecttest numpy setuptools",
                  core::shell_quoted(python), cause));
}

}  // namespace

const std::vector<fuzz::FamilyInfo>& operator_families() {
  static const std::vector<fuzz::FamilyInfo> families = {
      {"operator", "each entry of PyTorch's operator database"},
      {"layer", "each entry of PyTorch's module database"},
      {"variation", "arguments, dtypes, values, sizes and layouts beyond the databases' samples"},
      {"graph", "producers, consumers, stacks of layers, and patterns that compilers rewrite"},
      {"transform", "autocast, checkpointing, torch.func, control-flow operators, NumPy"},
      {"setting", "dynamic shapes, compiler settings and warm caches"},
      {"around", "aliases, hooks, attributes, subclasses, DTensors and later calls"}};
  return families;
}

bool is_of_operator_source(std::string_view name) {
  const std::string_view family = fuzz::family_of(name.substr(name.starts_with('-') ? 1 : 0));
  return std::ranges::count(operator_families(), family, &fuzz::FamilyInfo::name) > 0;
}

OperatorService::OperatorService(const std::string& python, const fuzz::Policy& policy,
                                 int most_bodies) {
  try {
    server_ = std::make_shared<ForkServer>(python,
                                           dump({{"operators", settings_of(policy, most_bodies)}}));
  } catch (const core::TargetError& error) {
    fail(python, error.what());
  }
  const Json description = Json::parse(server_->description());
  if (description.contains("error")) fail(python, description["error"]);
  description["features"].get_to(features_);
  description["dtypes"].get_to(dtypes_);
}

OperatorService::~OperatorService() = default;

std::optional<std::string> OperatorService::ask(const std::string& request) {
  std::unique_ptr<Child> child;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    child = std::move(idle_.back());
    idle_.pop_back();
  }
  if (child == nullptr) child = Child::fork(server_);
  if (child == nullptr) throw core::TargetError("the process that writes operators' programs died");
  child->channel().send(request);
  for (int waits = 0; waits < kMostWaits && !child->channel().is_closed(); ++waits) {
    std::optional<std::string> reply = await_reply(child->channel(), kWaitSeconds, true);
    child->drain_output();
    if (!reply) continue;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(child));
    return reply;
  }
  return std::nullopt;
}

std::optional<fuzz::Generated> OperatorService::program(const fuzz::Policy& policy,
                                                        std::int64_t number, const Diet& diet) {
  std::map<std::string, int> avoided;
  for (const auto& [cause, repeats] : policy.known_causes) {
    for (const std::string& feature : cause) avoided[feature] += repeats;
  }
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const auto reply = ask(dump({{"index", number},
                                 {"attempt", attempt},
                                 {"avoided", avoided},
                                 {"shares", diet.shares},
                                 {"familiar", diet.familiar},
                                 {"is_steered", policy.is_steered}}));
    if (!reply) continue;
    const Json written = Json::parse(*reply);
    if (written.empty()) break;
    fuzz::Generated generated{.features = written["features"],
                              .first_watched = written["first_watched"]};
    core::Case& test_case = generated.test_case;
    test_case.name = fmt::format("operators-{}-{:06}", policy.seed, number);
    test_case.tags = fuzz::families_of(generated.features);
    test_case.program = {written["program"], {test_case.name, 1}};
    test_case.ranks = written["ranks"];
    for (const Json& setting : written["config"])
      test_case.config.push_back({setting[0], setting[1]});
    for (const Json& body : written["parts"]) {
      fuzz::Generated part{
          .test_case = test_case, .features = body["features"], .paths = body["paths"]};
      part.test_case.program.text = body["program"];
      generated.parts.push_back(std::move(part));
    }
    return generated;
  }
  return std::nullopt;
}

CellPrograms OperatorService::cell(const std::string& op, const std::string& dtype, int samples) {
  constexpr int kAttempts = 3;  // an operator that kills eager seldom does so only once
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const auto reply =
        ask(dump(Json{{"cell", op}, {"dtype", dtype}, {"samples", samples}, {"attempt", attempt}}));
    if (!reply) continue;
    const Json written = Json::parse(*reply);
    return {written["apart"], written["together"]};
  }
  return {};
}

bool OperatorService::runs(const std::string& source) {
  const auto reply = ask(dump({{"rehearse", source}}));
  return reply && Json::parse(*reply)["runs"].get<bool>();
}

}  // namespace lockstep::harness
