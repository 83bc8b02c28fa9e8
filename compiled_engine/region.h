#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiled_engine/faults/faults.h"
#include "compiled_engine/steps.h"
#include "reference_engine/autograd/program_node.h"
#include "reference_engine/dispatch/runtime.h"

/// The boundary between capture, which deals in Python objects, and the tensor compiler.
namespace lockstep::compiled {

using reference::Tensor;
using reference::Tensors;

using Nodes = std::vector<reference::Node*>;

/// One run of autograd nodes that follow each other in a backward pass.
struct BackwardStep {
  const Nodes& members;
  Tensors operands;  ///< A gradient for each slot of the first member, then all saved tensors.
  /// If not, it is left to the engine to undo the broadcasting of the gradients that leave.
  bool fits_exits = true;
  bool is_released = false;  ///< An earlier pass has freed what the members saved.

  [[nodiscard]] Tensors grads() const;
  /// Applies the members in order, as the engine would, and gives the gradients that leave them.
  /// Under a tracer this derives the graph.
  [[nodiscard]] Tensors derive(Tensors grads) const;
  [[nodiscard]] std::string name() const;
};

class CapturedBackward {
 public:
  virtual ~CapturedBackward() = default;
  /// As `derive`. Nothing, and no change, if its guards fail or an operator raises on its data.
  virtual std::optional<Tensors> run(const BackwardStep& step) = 0;
};

/// Compiles derivatives that meet Python objects: subclasses, DTensors and custom Functions.
class BackwardHost {
 public:
  virtual ~BackwardHost() = default;
  /// Null if the step raises, or does what capture cannot follow.
  virtual std::unique_ptr<CapturedBackward> capture(const BackwardStep& step) = 0;
  /// The step's gradients. Only a planted fault changes them.
  virtual Tensors receive(const BackwardStep& step) = 0;
  /// The last of the compiler's steps that it takes to compile this one.
  [[nodiscard]] virtual Step step_of(const BackwardStep& step, bool meets_objects) const = 0;
  /// Adds to what `lockstep explain` prints.
  virtual void note(const std::string& text) = 0;
};

struct CompileOptions {
  Faults faults = {};
  bool keep_stages = false;      ///< Fill `CompiledRegion::stages`.
  BackwardHost* host = nullptr;  ///< It may be null where there are no Python objects.
  Step last_step = Step::kAll;

  [[nodiscard]] bool does(Step step) const { return step <= last_step; }
};

/// The graph after one stage of the compiler, as text.
struct Stage {
  std::string name;
  std::string text;
};

/// Tensor hooks and custom Functions hold Python objects, of which each run needs its own.
class CallbackCopier {
 public:
  virtual ~CallbackCopier() = default;
  virtual reference::GradHook copy(const reference::GradHook& hook) = 0;
  virtual reference::Node* copy(const reference::ProgramNode& node) = 0;
};

/// What one captured stretch of a function does to tensors: their data, layouts, aliasing,
/// versions, gradients and autograd history.
class CompiledRegion {
 public:
  virtual ~CompiledRegion() = default;

  /// The tensor guards: whether `inputs` are like those that were traced, in layout, autograd
  /// state, and in what they share with each other.
  [[nodiscard]] virtual bool accepts(const Tensors& inputs) const = 0;
  /// Updates `inputs` and returns a tensor for each output, which has no Python object yet unless
  /// it is an input. If an operator raises on its data, it changes nothing and returns nothing:
  /// the caller then runs the function eagerly, to raise at the right place. `callbacks` may be
  /// null if the trace had none.
  virtual std::optional<Tensors> run(const Tensors& inputs, CallbackCopier* callbacks) = 0;

  /// How many operators were traced. A region without any is no graph.
  [[nodiscard]] virtual std::size_t operator_count() const = 0;
  /// The last of the steps that it cannot do without.
  [[nodiscard]] virtual Step last_step() const = 0;
  [[nodiscard]] virtual std::vector<Stage> stages() const = 0;
};

/// While it lives, and until `finish`, operators are recorded instead of run, and nothing that
/// existed before is changed. So a capture is abandoned by destroying it. Subclasses are lowered on
/// the way: `__torch_dispatch__` runs under capture, and its inner tensors become the inputs.
class RegionTracer {
 public:
  static std::unique_ptr<RegionTracer> start(reference::Runtime& runtime, CompileOptions options);
  virtual ~RegionTracer() = default;

  /// The operators that are called while it lives stay out of the graph.
  class Aside {
   public:
    explicit Aside(RegionTracer& tracer) : aside_(tracer.is_aside_, true) {}

   private:
    reference::ScopedValue<bool> aside_;
  };

  /// The older tensors that were used, in order. `accepts` and `run` take the tensors that stand
  /// where these stood.
  [[nodiscard]] virtual const Tensors& inputs() const = 0;
  /// Declares that the tensor of an object made during the capture outlives it. Returns its index
  /// among the outputs; the same tensor gets the same index.
  virtual std::size_t add_output(Tensor tensor) = 0;
  /// Tensors that outlive the capture only through another tensor (saved for backward, a base, a
  /// gradient) and whose Python objects were made during it. Capture must rebuild those objects
  /// too, with `add_output`. Call it after the last output, and again until it returns none.
  /// Then do the same with `is_special`, which adds those of the operators' saved tensors whose
  /// objects it accepts.
  virtual Tensors hidden_outputs(const std::function<bool(Tensor)>& is_special) = 0;
  /// Shows `callbacks` every hook and custom Function that outlives the capture.
  virtual void show_callbacks(CallbackCopier& callbacks) = 0;

  /// Stops tracing and compiles. `inputs` may have grown until now.
  virtual std::unique_ptr<CompiledRegion> finish() = 0;

 protected:
  bool is_aside_ = false;
};

}  // namespace lockstep::compiled
