#include "fuzz/libfuzzer/case_file_check.h"

#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "core/case_file.h"
#include "core/files.h"
#include "core/text.h"

namespace lockstep::fuzz {
namespace {

/// By way of a real file, so that the checks on encoding and line ends are part of the test.
std::vector<core::Case> load(const std::string& bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    throw std::runtime_error("cannot write a temporary file");
  }
  return core::load_cases(fmt::format("/proc/self/fd/{}", fileno(file.get())));
}

}  // namespace

std::string check_case_file(const std::string& yaml) {
  // An `include` would read whatever file of this machine the fuzzer happened to name.
  if (yaml.find("include") != std::string::npos) return {};
  std::vector<core::Case> cases;
  try {
    cases = load(yaml);
  } catch (const core::InputError& error) {
    return error.message().empty() ? "an error without words" : "";
  }
  if (cases.empty()) return "neither a case nor an error";
  const std::string written = core::to_yaml(cases[0]);
  try {
    if (core::trim(load(written).at(0).source()) == core::trim(cases[0].source())) return {};
    return "the program changed when it was written as\n" + written;
  } catch (const core::InputError& error) {
    return fmt::format("{}, after the case was written as\n{}", error.what(), written);
  }
}

}  // namespace lockstep::fuzz
