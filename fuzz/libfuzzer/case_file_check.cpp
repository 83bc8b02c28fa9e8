#include "fuzz/libfuzzer/case_file_check.h"

#include <fmt/core.h>

#include "core/case_file.h"
#include "core/files.h"
#include "core/text.h"

namespace lockstep::fuzz {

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

}  // namespace lockstep::fuzz
