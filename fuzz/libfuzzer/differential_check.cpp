#include "fuzz/libfuzzer/differential_check.h"

#include <fmt/core.h>

#include "compiled_engine/engine.h"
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

std::string complaint_about(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return {};
  const core::Divergence& first = result.divergences[0];
  return fmt::format("{}\nline {}: {}", result.source, first.source_line, first.message);
}

}  // namespace lockstep::fuzz
