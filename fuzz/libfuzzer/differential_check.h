#pragma once

#include <memory>
#include <string>

#include "core/result.h"

namespace lockstep::fuzz {

/// Runs programs on the reference and the compiled engine, and tolerates nothing but rounding.
class DifferentialCheck {
 public:
  /// Throws std::invalid_argument unless `fault` is empty or names a planted fault. The compiled
  /// engine runs on the lazy device if it is asked to, or if the fault is there.
  explicit DifferentialCheck(const std::string& fault = "", bool on_lazy = false);

  core::Result judge(const core::Case& program);

 private:
  std::shared_ptr<core::Target> reference_;
  std::shared_ptr<core::Target> compiled_;
};

/// An input is only text, so it has as many ranks as its mesh needs.
core::Case case_of_input(std::string source);

/// Whether the difference is a subclass's own fault, as it may be after a blind edit.
bool breaks_subclass_contract(const core::Result& result);

/// Empty unless the engines differ.
std::string complaint_about(const core::Result& result);

}  // namespace lockstep::fuzz
