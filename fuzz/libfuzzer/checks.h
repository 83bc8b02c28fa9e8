#pragma once

// What the libFuzzer targets check. It is a library so that ctest can replay their corpus under any
// compiler.

#include <memory>
#include <string>

#include "core/result.h"

namespace lockstep::fuzz {

/// Runs programs on the reference and the compiled engine, and tolerates nothing but rounding.
class DifferentialCheck {
 public:
  /// Throws std::invalid_argument unless `fault` is empty or names a planted fault.
  explicit DifferentialCheck(const std::string& fault = "");

  core::Result judge(const core::Case& program);

 private:
  std::shared_ptr<core::Target> reference_;
  std::shared_ptr<core::Target> compiled_;
};

/// Empty unless the engines differ.
std::string complaint_about(const core::Result& result);

/// Empty if the text is refused with a clear error, or loads and survives being written and read.
std::string check_case_file(const std::string& yaml);

/// Prints the complaint, if any, and ends the process in a way that libFuzzer records.
void abort_unless_empty(const std::string& complaint);

}  // namespace lockstep::fuzz
