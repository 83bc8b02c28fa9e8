#pragma once

#include <memory>
#include <string>

#include "compiled_engine/capture/stretch.h"

namespace lockstep::compiled {

/// Compiles the parts of a backward pass that run the program's code. Each is a stretch, with
/// guards on the classes, metadata and placements of its gradients and saved tensors, so a gradient
/// of another kind gets a graph of its own.
class BackwardCapture final : public BackwardHost {
 public:
  /// Graphs, and the nodes that run eagerly, are described in `log` if `options.keep_stages`.
  BackwardCapture(Run& run, const CompileOptions& options, std::vector<std::string>& log)
      : run_(run), options_(options), log_(log) {}

  std::unique_ptr<CapturedBackward> capture(const BackwardStep& step) override;
  Tensors receive(const BackwardStep& step) override;
  [[nodiscard]] Step step_of(const BackwardStep& step, bool meets_objects) const override;
  void note(const std::string& text) override;

 private:
  Run& run_;
  const CompileOptions& options_;
  std::vector<std::string>& log_;
};

}  // namespace lockstep::compiled
