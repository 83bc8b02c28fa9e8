#pragma once

#include <array>
#include <chrono>

#include "reference_engine/cuda/kernels/arguments.h"
#include "reference_engine/cuda/sources.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference::cuda {

/// One run's use of a Machine. The ranks of a run share it, as they take turns.
class Context final : public Accelerator {
 public:
  struct Usage {
    std::int64_t launches = 0;
    std::chrono::duration<double> launch_time{};
  };

  explicit Context(Machine& machine) : machine_(machine), lease_(machine.lease()) {}
  /// That of a run on `cuda`.
  static Context& of(const Runtime& runtime);

  std::unique_ptr<DeviceBuffer> allocate(std::int64_t size) override;
  void compute(const Call& call, const Layouts& layouts, const Tensors& results) override;

  /// Runs one of the reference's kernels, and says what it found wrong with its data.
  kernel::Problem launch(KernelId id, Grid grid, kernel::Arguments& arguments);
  void launch(Kernel kernel, Grid grid, const void* parameter);

  [[nodiscard]] Machine& machine() const { return machine_; }
  [[nodiscard]] const Usage& usage() const { return usage_; }

 private:
  Machine& machine_;
  Machine::Lease lease_;
  std::array<Kernel, kAllKernels.size()> kernels_{};
  std::unique_ptr<DeviceBuffer> problem_;
  Usage usage_;
};

}  // namespace lockstep::reference::cuda
