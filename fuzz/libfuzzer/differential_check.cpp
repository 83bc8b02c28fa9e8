#include "fuzz/libfuzzer/differential_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiled_engine/engine.h"
#include "core/case_file.h"
#include "core/judge.h"
#include "reference_engine/target.h"

namespace lockstep::fuzz {
namespace {

compiled::Fault fault_for(const std::string& name) {
  if (name.empty()) return compiled::Fault::kNone;
  if (const auto fault = compiled::fault_named(name)) return *fault;
  throw std::invalid_argument("there is no planted fault " + name);
}

std::shared_ptr<core::Target> compiled_target(compiled::Fault fault, bool on_lazy) {
  using reference::Device;
  return compiled::make_target(
      fault, {on_lazy || needs_lazy_device(fault) ? Device::kLazy : Device::kCpu});
}

}  // namespace

DifferentialCheck::DifferentialCheck(const std::string& fault, bool on_lazy)
    : reference_(reference::make_target()), compiled_(compiled_target(fault_for(fault), on_lazy)) {}

core::Result DifferentialCheck::judge(const core::Case& program) {
  return core::judge(program, *reference_, *compiled_, {.strict = true, .confirm = false});
}

core::Case case_of_input(std::string source) {
  constexpr std::string_view kMesh = "init_device_mesh(DEVICE, (";
  core::Case input = {.name = "input", .program = {std::move(source)}};
  const std::string& text = input.program.text;
  const std::size_t mesh = text.find(kMesh);
  if (mesh == std::string::npos) return input;
  input.ranks = 1;
  for (std::size_t at = mesh + kMesh.size(); at < text.size() && text[at] != ')'; ++at) {
    if (text[at] >= '1' && text[at] <= '9')
      input.ranks = std::min(input.ranks * (text[at] - '0'), core::kMostRanks);
  }
  return input;
}

bool breaks_subclass_contract(const core::Result& result) {
  return !result.divergences.empty() &&
         result.divergences[0].message.find("raises SubclassContractError") != std::string::npos;
}

std::string complaint_about(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return {};
  const core::Divergence& first = result.divergences[0];
  return fmt::format("{}\nline {}: {}", result.source, first.source_line, first.message);
}

}  // namespace lockstep::fuzz
