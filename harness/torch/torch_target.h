#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/target.h"
#include "harness/targets/declaration.h"

namespace lockstep::harness {

struct TorchOptions {
  std::string python;
  std::string name = "torch";
  Declaration declaration = declaration_of(name);
  std::string device = "cpu";
  std::size_t memory_bytes = std::size_t{8} << 30;  // for each process
  bool draw_on_cpu = false;                         // for a device that is held against the CPU
  bool preload_distributed = false;
  /// Runs program after program in one process. That is faster, and safe only for a search
  /// whose findings are confirmed afresh. All of a search's programs count as made by Lockstep.
  bool reuse_processes = false;
  /// The generator writes no file operations, so its programs run even where no file is protected.
  bool only_generated = false;
  std::vector<std::string> wanted_modules;  // those that are installed become capabilities
};

/// Starts PyTorch and proves that it works. Throws core::TargetError with the cause and the cure.
std::unique_ptr<core::Target> start_torch(const TorchOptions& options);

/// The target `torch` without a second start of PyTorch. `compiler` is from `start_torch`.
std::unique_ptr<core::Target> eager_side_of(core::Target& compiler);

}  // namespace lockstep::harness
