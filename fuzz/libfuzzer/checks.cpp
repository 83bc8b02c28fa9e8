#include "fuzz/libfuzzer/checks.h"

#include <fmt/core.h>

#include <cstdlib>

#include "compiled_engine/engine.h"
#include "core/case_file.h"
#include "core/files.h"
#include "core/judge.h"
#include "core/text.h"
#include "reference_engine/target.h"

namespace lockstep::fuzz {
namespace {

compiled::Fault fault_for(const std::string& name) {
  if (name.empty()) return compiled::Fault::kNone;
  if (const auto fault = compiled::fault_named(name)) return *fault;
  throw std::invalid_argument("there is no planted fault " + name);
}

}  // namespace

DifferentialCheck::DifferentialCheck(const std::string& fault)
    : reference_(reference::make_target()), compiled_(compiled::make_target(fault_for(fault))) {}

core::Result DifferentialCheck::judge(const core::Case& program) {
  return core::judge(program, *reference_, *compiled_, {.strict = true, .confirm = false});
}

std::string complaint_about(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return {};
  const core::Divergence& first = result.divergences[0];
  return fmt::format("{}\nline {}: {}", result.source, first.source_line, first.message);
}

std::string check_case_file(const std::string& yaml) {
  // An `include` would read whatever file of this machine the fuzzer happened to name.
  if (yaml.find("include") != std::string::npos) return {};
  std::vector<core::Case> cases;
  try {
    cases = core::parse_cases(yaml, "input.yaml");
  } catch (const core::InputError& error) {
    return error.message().empty() ? "an error without words" : "";
  }
  if (cases.empty()) return "neither a case nor an error";
  const std::string written = core::to_yaml(cases[0]);
  try {
    const std::string source = core::parse_cases(written, "input.yaml").at(0).source();
    if (core::trim(source) == core::trim(cases[0].source())) return {};
    return "the program changed when it was written as\n" + written;
  } catch (const core::InputError& error) {
    return fmt::format("{}, after the case was written as\n{}", error.what(), written);
  }
}

void abort_unless_empty(const std::string& complaint) {
  if (complaint.empty()) return;
  fmt::print(stderr, "{}\n", complaint);
  std::abort();
}

}  // namespace lockstep::fuzz
